/** Where files under a `Read` deny may be. The layers have the last word on each one that is found. */
export interface Secret {
  /** Absolute, and free of wildcards. */
  readonly folder: string;
  /** Beneath the folder; empty for the folder itself. */
  readonly glob: string;
}

/** Every path is absolute, with its symlinks resolved. */
export interface Places {
  /** The checkout's top, then the main checkout if that is another. */
  readonly checkouts: readonly string[];
  readonly home: string;
  /** The system's temp folders. */
  readonly temporary: readonly string[];
  /** What scratch never covers, besides any repository. */
  readonly spared: readonly string[];
}

/** What a caller's layers ask of a sandbox, on any platform. */
export interface Plan extends Places {
  /** Writes in the temp folders last. */
  readonly scratch: boolean;
  readonly secrets: readonly Secret[];
  /** More to show, read-only. */
  readonly read: readonly string[];
  /** More folders in which writes last. */
  readonly write: readonly string[];
  /** More variables to keep; `*` is a wildcard. */
  readonly env: readonly string[];
}

/** A plan, with the layers' answers for paths that are only known once the disk is looked at. */
export interface Confinement {
  readonly plan: Plan;
  hides(path: string): boolean;
  /** Whether a change to the path reaches the real disk. */
  lasts(path: string): boolean;
}
