export type FaultKind = "payload" | "policy" | "stage" | "syntax" | "limit" | "internal";

/** A reason why a call cannot be decided. It always blocks, so it says how to get going again. */
export class Fault extends Error {
  readonly kind: FaultKind;
  readonly fix: string;
  /** For a broken policy: the files whose repair would end the fault. */
  readonly files: readonly string[];

  constructor(kind: FaultKind, cause: string, fix: string, files: readonly string[] = []) {
    super(cause);
    this.name = "Fault";
    this.kind = kind;
    this.fix = fix;
    this.files = files;
  }
}

export function asFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  const message = error instanceof Error ? error.message : String(error);
  if (message.includes("call stack")) {
    return new Fault("limit", "The call passes the nesting limit.", "Flatten it, or split it into several calls.");
  }
  return new Fault("internal", `stagefence failed: ${message}.`, "Try a simpler call, and tell the user of this bug.");
}

/** The work's result, or else why there is none. */
export function attempt<Result>(work: () => Result): Result | Fault {
  try {
    return work();
  } catch (error) {
    return asFault(error);
  }
}
