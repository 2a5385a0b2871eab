/** Each client, by the name of its program. */
export type ClientName = "claude" | "codex" | "gemini" | "opencode";

export interface ToolStep {
  readonly tool: string;
  /** Text is for Codex's free-form tools, such as `apply_patch`. */
  readonly input: object | string;
  /** The group that Codex lists the tool in. */
  readonly namespace?: string;
}

/** A shell command, or a call of any tool. */
export type Step = string | ToolStep;

/**
 * One run of the real client. These expand in every string:
 * `{{PROJECT}}`, `{{HOME}}`, `{{RUN}}` (their parent; `{{RUN}}/bin` is first on PATH and holds the client),
 * `{{URL}}` (the mock), `{{CLAUDE}}`, and `{{STAGEFENCE}}` (the packed CLI, installed outside the project).
 */
export interface Scenario {
  /** Claude Code, unless another is named. */
  readonly client?: ClientName;
  /** For the other clients: the model's name, more keys of the user's configuration, and a project that is not trusted. */
  readonly model?: string;
  readonly config?: object;
  readonly untrusted?: boolean;
  /**
   * What each agent tries, in order. `main` goes first; a prompt that holds `[[rig:NAME]]` plays script NAME.
   * `{{RUN}}/finished-NAME` appears when it ends.
   */
  readonly agents?: Readonly<Record<string, readonly Step[]>>;
  /** The project is the repository of test/cases/fixture.sh, and `{{RUN}}/remote.git` is its origin. */
  readonly fixture?: boolean;
  /** Written into the project. Objects become JSON, `#!` makes a file executable, and `~/` is the throwaway HOME. */
  readonly files?: Readonly<Record<string, string | object>>;
  /** Bash to run in the project before the client starts. A failure fails the test. */
  readonly setup?: string;
  /** Where the client starts, relative to the project. */
  readonly cwd?: string;
  readonly prompt?: string;
  /** More arguments for the client. */
  readonly args?: readonly string[];
  /** What starts the client, in place of `claude`: the prompt and `args` still follow. */
  readonly launcher?: readonly string[];
  /** A whole command line, in place of `claude -p …`. */
  readonly command?: readonly string[];
  /** `null` unsets a variable. */
  readonly env?: Readonly<Record<string, string | null>>;
  /** Bash to run in the project afterwards; the report has its output. */
  readonly after?: string;
  readonly timeoutSeconds?: number;
  /** Keeps the run's folder, with the client's requests and output. */
  readonly keep?: boolean;
}

export interface CallReport {
  readonly id: string;
  readonly agent: string;
  readonly tool: string;
  readonly input: object | string;
  /** `null` when no result came back, or the API does not say. */
  isError: boolean | null;
  /** What the model saw. */
  result: string | null;
}

export interface Report {
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
  readonly permissionMode?: string;
  /** In the order in which they were made. */
  readonly calls: readonly CallReport[];
  /** The ids of the calls that the client reports as refused. */
  readonly denials: readonly string[];
  /** The tools that each agent was offered. */
  readonly tools: Readonly<Record<string, readonly string[]>>;
  readonly after?: string;
  /** The run's folder, under `keep`. */
  readonly run?: string;
}

/** What the global setup provides. Everyone may read these paths. */
export interface Supplies extends Readonly<Record<ClientName, string>> {
  /** A folder whose node_modules holds the Claude Agent SDK. */
  readonly sdk: string;
  readonly tarball: string;
  /** A project with the tarball installed, and nothing else. */
  readonly installed: string;
  /** The bundle of play.ts. */
  readonly player: string;
}

/** What the player reads on its standard input. */
export interface Job {
  readonly scenario: Scenario;
  readonly supplies: Supplies;
  readonly run: string;
  readonly fixtureScript: string;
  /** The caller's own id: inside a user namespace everyone looks like root. */
  readonly uid: number;
}
