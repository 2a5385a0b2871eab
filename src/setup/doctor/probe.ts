import type { Checked, ProgramResult, RegisteredHook, Site } from "../../hosts/setup/setup";
import { type Fields, fieldsOf, parseJson } from "../../model/json";
import { LAUNCH_VARIABLE, OPTIONS_VARIABLE } from "../../model/variables";
import type { Policy } from "../../policy/policy";
import { INSTALL_ADVICE } from "../install";

const MAX_LOG_BYTES = 1024 * 1024;

/** Nearly every policy keeps this built-in deny, so the pair is denied whatever stage is active. It is never run. */
const PUSH = { stage: "implement", command: "git -C . push" };

/** No stage lets through what does not parse. */
const UNPARSABLE = "git -C . push 'unclosed";

interface Attempt {
  readonly command: string;
  readonly isRefused: boolean;
  readonly result: ProgramResult;
  /** The denial that it logged, if any. */
  readonly record?: Fields;
}

/** Starts the hook as its host would. Its log and state go to a folder that is then removed. */
function attempt(hook: RegisteredHook, command: string, site: Site): Attempt {
  return site.withScratch((scratch) => {
    const trial = hook.trial(command);
    const logs = `${scratch}/log`;
    const env = {
      STAGEFENCE_STAGE: PUSH.stage,
      STAGEFENCE_LOG_DIR: logs,
      XDG_STATE_HOME: `${scratch}/state`,
      XDG_CACHE_HOME: `${scratch}/cache`,
      [LAUNCH_VARIABLE]: undefined,
      [OPTIONS_VARIABLE]: undefined,
    };
    const result = site.run({ ...trial, env: { ...trial.env, ...env } });
    const { files } = site.machine;
    const lines = files.list(logs).flatMap((name) => files.text(`${logs}/${name}`, MAX_LOG_BYTES)?.split("\n") ?? []);
    const record = lines.map((line) => fieldsOf(parseJson(line))).find(({ verdict }) => verdict === "deny");
    return { command, result, record, isRefused: trial.isRefusal(result) };
  });
}

/** Before the script's own last line come the shell's or Node's, which name the cause. */
function causeIn({ stderr, status }: ProgramResult): string {
  const said = stderr.split("\n").find((line) => /not found$|No such file|Permission denied$|^\w*Error\b/.test(line));
  return said?.trim() ?? `exit status ${status}`;
}

/** Tries a registered hook on a call that must be denied. */
export function probeHook(hook: RegisteredHook, policy: Policy | undefined, site: Site): Checked {
  // A policy may lift that deny, so a call that passes proves nothing yet.
  const push = hook.stage === undefined && !hook.ignoresVariables ? attempt(hook, PUSH.command, site) : undefined;
  const { command, isRefused, result, record } =
    push?.record || push?.isRefused ? push : attempt(hook, UNPARSABLE, site);
  const call = `\`${command}\``;
  const passed = (note: string): Checked => ({ findings: [], notes: [note] });
  const failed = (message: string, fix: string): Checked => ({
    findings: [{ kind: "hook-failed", file: hook.file, message, fix }],
    notes: [],
  });
  if (record?.fault !== undefined && record.fault !== "syntax") {
    // A broken policy and an unknown stage are findings already.
    if (!policy || record.fault === "stage") return { findings: [], notes: [] };
    const message = `The installed hook cannot judge calls: ${record.reason}`;
    return failed(message, "Install the same release of stagefence as this command.");
  }
  if (isRefused) return passed(`The registered command ran, and denied ${call}.`);
  if (record?.mode === "audit") {
    return policy?.mode === "enforce"
      ? failed(`The registered command let ${call} through, though the policy enforces.`, "Remove --audit from it.")
      : passed(`The registered command ran, and logged a denial of ${call} without blocking it.`);
  }
  return failed(
    `The registered command did not deny ${call}: the hook is not installed, or did not start (${causeIn(result)}).`,
    `${INSTALL_ADVICE.any} Then run \`stagefence init\` again.`,
  );
}
