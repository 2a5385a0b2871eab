import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { LAUNCH_VARIABLE } from "../../hosts/claude-code/switches";
import type { Environment } from "../../model/files";
import { fieldsOf, parseJson } from "../../model/json";
import { DISK } from "../../system/disk";

const TIMEOUT_MS = 30_000;
const MAX_LOG_BYTES = 1024 * 1024;

/** No policy can lift a built-in stage's deny, so this pair is denied whatever stage is active. It is never run. */
const PROBE = { stage: "implement", command: "git -C . push" };

/** For a registration whose `--stage` overrides ours: no stage lets through what does not parse. */
const UNPARSABLE = "git -C . push 'unclosed";

export interface ProbeResult {
  /**
   * - `denied`: the hook refused the call.
   * - `logged`: it let the call through and logged a denial, as audit mode does.
   * - `faulty`: it ran, but could not judge the call.
   * - `silent`: it gave no answer and no record: it is missing, or did not start.
   */
  readonly outcome: "denied" | "logged" | "faulty" | "silent";
  readonly command: string;
  /** What it said was wrong. */
  readonly detail: string;
  /** The kind of fault, when it is `faulty`. */
  readonly fault?: string;
}

/** `npx` puts its own download on PATH, where Claude Code will not find it. */
function lastingPath(path = ""): string {
  return path
    .split(":")
    .filter((folder) => !folder.includes("/_npx/"))
    .join(":");
}

function resultOf(run: SpawnSyncReturns<string>, logs: string, command: string): ProbeResult {
  const lines = DISK.list(logs).flatMap((name) => DISK.text(`${logs}/${name}`, MAX_LOG_BYTES)?.split("\n") ?? []);
  const record = lines.map((line) => fieldsOf(parseJson(line))).find(({ verdict }) => verdict === "deny");
  const answer = fieldsOf(fieldsOf(parseJson(run.stdout ?? "")).hookSpecificOutput);
  if (record?.fault !== undefined && record.fault !== "syntax") {
    return { outcome: "faulty", command, detail: String(record.reason), fault: String(record.fault) };
  }
  if (answer.permissionDecision === "deny") return { outcome: "denied", command, detail: "" };
  if (record?.mode === "audit") return { outcome: "logged", command, detail: "" };
  // Before the registration's own last line come the shell's or Node's, which name the cause.
  const said = (run.stderr ?? "").split("\n").find((line) => /not found$|Permission denied$|^\w*Error\b/.test(line));
  return { outcome: "silent", command, detail: run.error?.message ?? said?.trim() ?? `exit status ${run.status}` };
}

/**
 * Runs a registered command line as Claude Code would in `projectFolder` (by default an empty one), on a call that
 * must be denied. Its log and state go to a folder that is then removed.
 */
export function probe(commandLine: string, projectFolder: string | undefined, env: Environment): ProbeResult {
  const scratch = mkdtempSync(`${tmpdir()}/stagefence-probe-`);
  const cwd = projectFolder ?? scratch;
  const command = /\s--stage\b/.test(commandLine) ? UNPARSABLE : PROBE.command;
  const payload = {
    session_id: "stagefence-doctor",
    transcript_path: `${scratch}/transcript.jsonl`,
    cwd,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  };
  try {
    const run = spawnSync("/bin/sh", ["-c", commandLine], {
      cwd,
      input: JSON.stringify(payload),
      encoding: "utf8",
      timeout: TIMEOUT_MS,
      env: {
        ...env,
        PATH: lastingPath(env.PATH),
        CLAUDE_PROJECT_DIR: cwd,
        STAGEFENCE_STAGE: PROBE.stage,
        STAGEFENCE_LOG_DIR: `${scratch}/log`,
        XDG_STATE_HOME: `${scratch}/state`,
        XDG_CACHE_HOME: `${scratch}/cache`,
        [LAUNCH_VARIABLE]: undefined,
      },
    });
    return resultOf(run, `${scratch}/log`, command);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
