import type { Mode } from "../../model/verdict";
import { EVENT } from "./host";

export const HEADER = "// Has stagefence judge each of OpenCode's tool calls.";

/** With this set, the plugin says on stderr that it was loaded, and from where. */
export const PROBE_VARIABLE = "STAGEFENCE_PROBE";
export const LOADED = "stagefence's plugin is loaded:";

/** The hook stops itself long before this. */
const TIMEOUT_MS = 30_000;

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

export const Stagefence = async ({ client, directory }) => {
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
    const payload = { hook: "${EVENT}", input, output, directory, session, ancestors, mcpServers, ...brief };
    const { NODE_OPTIONS, NODE_EXTRA_CA_CERTS, ...env } = process.env;
    return new Promise((resolve, reject) => {
      const options = { cwd: directory, env, timeout: ${TIMEOUT_MS}, killSignal: "SIGKILL" };
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 2 && stderr.startsWith("stagefence")) resolve(new Error(stderr.trim()));
        else reject(error);
      });
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
  }

  return {
    "${EVENT}": async (input, output) => {${standDown}
      const answer = await ask(input, output).catch((error) => {
        ${onFailure}
      });
      if (answer instanceof Error) throw answer;
      // OpenCode keeps its own reference to the arguments, so they are changed in place.
      if (answer) Object.assign(output.args, JSON.parse(answer).args);
    },
  };
};
`;
}
