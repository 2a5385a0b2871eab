import type { Decision } from "../judge/decision";
import type { NativeSource } from "../judge/native";
import type { HostGuard } from "../judge/protection/guarded";
import type { Call, CallContext } from "../model/call";
import type { Fault } from "../model/fault";
import type { Environment, Machine, Reuse } from "../model/files";
import type { Fields } from "../model/json";
import type { Project } from "../model/project";
import type { Policy } from "../policy/policy";
import type { Rule } from "../rules/rule";

export interface HookFlags {
  readonly stage?: string;
  readonly audit?: boolean;
  /** Lets a call through when it cannot be decided. */
  readonly failOpen?: boolean;
  readonly enforce?: boolean;
  readonly sandbox?: boolean;
  readonly policy?: string;
  readonly policyRef?: string;
}

/** One message from a host, with all that its answer may depend on besides the disk. */
export interface Request {
  /** The payload's text. */
  readonly input: string;
  readonly env: Environment;
  /** The folder that the hook's process is in. */
  readonly cwd: string;
  /** In milliseconds since 1970. */
  readonly time: number;
  readonly flags: HookFlags;
  /** From a process that stays, and whose environment does not change. */
  readonly reuse?: Reuse<Policy>;
}

export interface Reply {
  readonly stdout: string;
  readonly stderr: string;
  /** Never 1, which a host takes for a crash and lets through. */
  readonly exitCode: 0 | 2;
}

/** What a request is about. `name` is the host's own word for it, which goes into the log and the reply. */
export type HostEvent = {
  readonly name: string;
} /** `input` is the tool's whole input, which tells two calls with one subject apart. */ & (
  | { readonly kind: "call"; readonly call: Call; readonly input?: Fields }
  /** An agent starts, or starts over with an empty context; the person sends a prompt. */
  | { readonly kind: "start" | "prompt"; readonly caller: CallContext }
  /** The person typed the host's `stageCommand`, and these words after it. */
  | { readonly kind: "command"; readonly caller: CallContext; readonly words: readonly string[] }
  /** The host is about to load changed settings. `objection` says why it must not. */
  | { readonly kind: "settings-change"; readonly objection?: string }
  | { readonly kind: "unreadable"; readonly fault: Fault }
  | { readonly kind: "other" }
);

/** What may go with any answer. */
export interface Remarks {
  /** For the person. */
  readonly notice?: string;
  /** For the model. */
  readonly briefing?: string;
}

/** What stagefence has to say to an event. */
export type Outcome =
  | ({ readonly kind: "decision"; readonly decision: Decision } & Remarks)
  | ({ readonly kind: "briefing" } & Remarks)
  /** For the person, in place of a turn of the model. */
  | { readonly kind: "answer"; readonly text: string }
  | { readonly kind: "objection"; readonly reason: string };

/** Leaves the event to the host's own rules and prompts. */
export const SILENCE: Reply = { stdout: "", stderr: "", exitCode: 0 };

/** A coding agent's client. Its wire format, variables and folders are known in its own folder and nowhere else. */
export interface Host extends NativeSource {
  /** As `--host` takes it. */
  readonly name: string;
  /** As a message calls it. */
  readonly title: string;
  readonly can: {
    /** Put a question to the user. Otherwise `ask` denies. */
    readonly ask: boolean;
    /** Run a changed command in place of the call's. */
    readonly rewrite: boolean;
    /** Tell a subagent's calls from the main agent's. */
    readonly nameCaller: boolean;
    /** Hand the hook the environment that the user started it with. Otherwise `STAGEFENCE_STAGE` is ignored. */
    readonly passVariables: boolean;
  };
  /** What the person types to reach stagefence from inside it: `/stage`. */
  readonly stageCommand?: string;
  readonly guard: HostGuard;
  /** Where the search for a policy starts. Nothing that the model controls may move it. The CLI has no `input`. */
  projectFolder(request: Pick<Request, "env" | "cwd"> & { readonly input?: string }): string;
  /** It never throws: a payload that cannot be used is an `unreadable` event. */
  read(request: Request, machine: Machine): HostEvent;
  /** Why a host that can ask would let this call through unasked, as a sentence for the model. */
  skipsQuestion?(call: Call, decision: Decision): string | undefined;
  /**
   * Why a changed command might not be the one that runs, as a clause. `trusted` holds parts of the commands of other
   * hooks that are known to change none.
   */
  obstacleToRewrite?(
    event: { readonly name: string; readonly call: Call },
    project: Project,
    trusted: readonly string[],
  ): string | undefined;
  /** Its own rules on commands and files, which it cannot apply once a command is wrapped. */
  rulesOnCommands?(project: Project, list: "deny" | "ask"): readonly Rule[];
  reply(event: HostEvent, outcome: Outcome, request: Request): Reply;
}
