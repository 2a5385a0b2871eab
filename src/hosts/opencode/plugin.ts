import { LAUNCH_VARIABLE } from "../../model/variables";
import type { Mode } from "../../model/verdict";
import { EVENT } from "./host";

export const HEADER = "// Has stagefence judge each of OpenCode's tool calls.";

/** With this set, the plugin says on stderr that it was loaded, and from where. */
export const PROBE_VARIABLE = "STAGEFENCE_PROBE";
export const LOADED = "stagefence's plugin is loaded:";

/** The hook stops itself long before this. */
const TIMEOUT_MS = 30_000;

/** Long enough to copy a code from. */
const NOTICE_MS = 20_000;

/**
 * OpenCode drops a plugin that fails to load without a word, while any throw in a hook blocks the call. So all that
 * can fail is inside the hook. `command` is the source of a list of words, where `here` is the plugin's folder.
 */
export function pluginText(command: string, mode: Mode, kind: "registered" | "pinned"): string {
  const onFailure =
    mode === "enforce"
      ? "throw new Error(`stagefence could not judge this call, so it is blocked: ${error.message}`);"
      : "// The policy only audits, so the call runs.";
  // The plugin that `run` brings knows the stage, so the project's own leaves the calls to it.
  const [announce, standDown] =
    kind === "pinned"
      ? ["\n  globalThis.stagefenceIsPinned = true;", ""]
      : ["", "\n      if (globalThis.stagefenceIsPinned) return;"];
  return `${HEADER} Do not edit it: stagefence writes it.

export const Stagefence = async ({ client, directory, worktree }) => {
  if (process.env.${PROBE_VARIABLE}) console.error(${JSON.stringify(LOADED)}, import.meta.url);${announce}

  // The caller's session, then those of the agents above it.
  async function sessionsFrom(id) {
    const { data } = await client.session.get({ path: { id }, throwOnError: true });
    const session = { id, agent: data.agent ?? "", parentID: data.parentID };
    return [session, ...(data.parentID ? await sessionsFrom(data.parentID) : [])];
  }

  async function ask(input, output) {
    const { execFile } = await import("node:child_process");
    const here = import.meta.dirname;
    const [program, ...args] = ${command};
    const [session, ...ancestors] = await sessionsFrom(input.sessionID);
    const mcpServers = Object.keys((await client.mcp.status({ throwOnError: true })).data);
    // The start script reads these two while the package is missing.
    const brief = { tool_name: input.tool, tool_input: { command: output.args?.command } };
    const where = { directory, worktree, session, ancestors, mcpServers };
    const payload = { hook: "${EVENT}", input, output, ...where, ...brief };
    const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, ${LAUNCH_VARIABLE}, ...env } = process.env;
    const { error, stdout, stderr } = await new Promise((resolve) => {
      const options = { cwd: directory, env, timeout: ${TIMEOUT_MS}, killSignal: "SIGKILL" };
      const child = execFile(program, args, options, (error, stdout, stderr) => resolve({ error, stdout, stderr }));
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
    const isRefused = error?.code === 2 && stderr.startsWith("stagefence");
    if (error && !isRefused) throw error;
    return { ...JSON.parse(stdout || "{}"), refusal: isRefused && stderr.trim() };
  }

  // What the model is to be told with each call's result.
  const briefings = new Map();

  return {
    "${EVENT}": async (input, output) => {${standDown}
      const answer = await ask(input, output).catch((error) => {
        ${onFailure}
      });
      const toast = { message: answer?.notice, variant: "warning", duration: ${NOTICE_MS} };
      if (toast.message) client.tui.showToast({ body: toast }).catch(() => {});
      if (answer?.refusal) throw new Error(answer.refusal);
      if (answer?.briefing) briefings.set(input.callID, answer.briefing);
      // OpenCode keeps its own reference to the arguments, so they are changed in place.
      if (answer?.args) Object.assign(output.args, answer.args);
    },
    "tool.execute.after": async ({ callID }, result) => {
      if (briefings.has(callID)) result.output += "\\n" + briefings.get(callID);
      briefings.delete(callID);
    },
  };
};
`;
}
