// What `init`, `uninstall` and `doctor` need of a host. It is apart from `Host`, so it stays out of the hook's bundle.
import type { Environment, Machine } from "../../model/files";
import type { Mode } from "../../model/verdict";

/** Whose settings: the team's, one person's in this project, one person's everywhere, or the organisation's. */
export type Scope = "project" | "local" | "user" | "managed";

export interface ProgramCall {
  readonly argv: readonly string[];
  readonly input?: string;
  /** Added to the machine's. */
  readonly env?: Environment;
  /** The project's root by default. */
  readonly cwd?: string;
}

export interface ProgramResult {
  /** `null` if it did not start, was killed or ran out of time. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** The project that is being set up, and the only ways in which a host's setup reaches the machine. */
export interface Site {
  readonly machine: Machine;
  readonly root: string;
  /** The text of a file that may be rewritten; empty if there is none. Throws if it cannot be read. */
  read(path: string): string;
  run(call: ProgramCall): ProgramResult;
  /** For a server: keeps its input open until `isAnswered` holds for its output, and then ends it. */
  converse(call: ProgramCall, isAnswered: (stdout: string) => boolean): Promise<ProgramResult>;
  /** Lends an empty folder, which is removed afterwards. */
  withScratch<Result>(work: (folder: string) => Result): Result;
  /** A path as the person would type it. */
  show(path: string): string;
}

/** What `init` was asked for. */
export interface RegisterRequest {
  readonly scope: Scope;
  readonly mode: Mode;
  /** As `process.platform` has it. */
  readonly platform: string;
  /** Absent: keep what is registered. */
  readonly resident?: boolean;
  readonly statusLine?: boolean;
  /** The command that starts this install's hook, by absolute paths. */
  readonly hook: readonly string[];
}

/** A file's next text. Its encoding, mode and symlink are kept. */
export interface FileEdit {
  readonly path: string;
  /** Absent: the file is removed. */
  readonly text?: string;
  /** Completes "Updated FILE: …". */
  readonly purpose: string;
}

export interface HostChange {
  /** The file that registers the hook comes first. It is written last, so what it starts is already there. */
  readonly edits: readonly FileEdit[];
  readonly warnings: readonly string[];
  /** What the person must still do before the hook holds. */
  readonly nextSteps?: readonly string[];
}

/** Something that keeps a rule from holding. docs/reference/doctor.md lists each kind. */
export interface SetupFinding {
  readonly kind: string;
  readonly message: string;
  readonly fix: string;
  readonly file?: string;
  readonly line?: number;
  readonly stage?: string;
  readonly rule?: string;
}

export interface Checked {
  readonly findings: readonly SetupFinding[];
  /** What was seen to be in order. */
  readonly notes: readonly string[];
}

export function combined(checks: readonly Checked[]): Checked {
  return {
    findings: checks.flatMap(({ findings }) => findings),
    notes: [...new Set(checks.flatMap(({ notes }) => notes))],
  };
}

/** A registered hook, started as the host would start it. */
export interface Trial extends ProgramCall {
  /** Whether the host would block the call on this result. */
  isRefusal(result: ProgramResult): boolean;
}

/** One entry in the host's settings that has calls judged. */
export interface RegisteredHook {
  readonly file: string;
  readonly scope: Scope;
  /** `audit` when it lets through a call that the hook cannot decide. */
  readonly mode: Mode;
  /** The stage that it passes with `--stage`. */
  readonly stage?: string;
  /** `STAGEFENCE_STAGE` does not choose its stage. */
  readonly ignoresVariables?: boolean;
  /** How to ask it about a shell command, which is never run. */
  trial(command: string): Trial;
}

export interface HostState {
  readonly hooks: readonly RegisteredHook[];
  /** The variables that the host's settings add to its hooks' environment. */
  readonly env: Environment;
  readonly hasStatusLine?: boolean;
  /** The types of agent that it has, where Claude Code's agent files do not tell. */
  readonly agents?: readonly string[];
}

export interface HostSetup {
  /** The value of `--host`. */
  readonly name: string;
  readonly title: string;
  readonly scopes: readonly Scope[];
  /** Whether it can answer from `stagefence serve`, and show `stagefence status`. */
  readonly offers?: { readonly resident?: boolean; readonly statusLine?: boolean };
  /** Plans and writes nothing. Throws a `SetupError` if the hook would not hold. */
  register(request: RegisterRequest, site: Site): HostChange;
  remove(scopes: readonly Scope[], site: Site): HostChange;
  registered(site: Site): HostState;
  /** What in its files keeps the hook from running as `mode` needs. `mode` is absent while the policy is broken. */
  examine(mode: Mode | undefined, site: Site): Checked;
  /** What only the client can say. With `starts` it may be started, though it must call no model. */
  examineClient(request: { readonly mode?: Mode; readonly starts: boolean }, site: Site): Promise<Checked>;
}

/** Why nothing was changed, and what to do about it. */
export class SetupError extends Error {
  constructor(cause: string, fix: string) {
    super(`${cause}\n${fix}`);
    this.name = "SetupError";
  }
}

export function scopeFlag(scope: Scope): string {
  return scope === "project" ? "" : ` --${scope}`;
}
