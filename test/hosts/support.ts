import { readFileSync } from "node:fs";
import { codex } from "../../src/hosts/codex/host";
import { gemini } from "../../src/hosts/gemini/host";
import { openCode } from "../../src/hosts/opencode/host";
import { thisMachine } from "../../src/system/disk";
import { answerIn } from "../support/deciding";

/** How to speak to each host's hook, and what its client takes for a refusal. */
export const WIRES = {
  codex: {
    host: codex,
    payload: (tool_name, tool_input, more) => ({ hook_event_name: "PreToolUse", tool_name, tool_input, ...more }),
    shell: "Bash",
    refusal: ({ exitCode, stderr }) => (exitCode === 2 ? stderr : undefined),
  },
  gemini: {
    host: gemini,
    payload: (tool_name, tool_input, more) => ({ hook_event_name: "BeforeTool", tool_name, tool_input, ...more }),
    shell: "run_shell_command",
    refusal: ({ output }) => (output?.decision === "deny" ? output.reason : undefined),
  },
  opencode: {
    host: openCode,
    payload: (tool, args, more) => ({ hook: "tool.execute.before", input: { tool }, output: { args }, ...more }),
    shell: "bash",
    refusal: ({ exitCode, stderr }) => (exitCode === 2 ? stderr : undefined),
  },
};

export const HOST_NAMES = Object.keys(WIRES);

/** What the real client sent, as if it had run in the project. */
export function recordedPayloads(name, project) {
  const text = readFileSync(new URL(`payloads/${name}.jsonl`, import.meta.url), "utf8");
  const lines = text.replaceAll("{{RUN}}", project.folder).trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** The hook of one host in a project, in process. */
export function hookOf(name, project) {
  const { host, payload, shell, refusal } = WIRES[name];
  const answer = (given, flags) => answerIn(project, given, { host, ...flags });
  const event = (given) => {
    const request = { input: JSON.stringify(given), env: project.env, cwd: project.root, time: 0, flags: {} };
    return host.read(request, thisMachine(project.env));
  };
  return {
    payload,
    answer,
    event,
    shell: (command, more) => payload(shell, { command }, more),
    refusal: (given, flags) => refusal(answer(given, flags)),
    /** A call's intents, a few words for each. */
    meaning(given) {
      const { call, fault } = event(given);
      if (!call) return fault?.message;
      const place = call.cwd === project.root ? "" : ` in ${call.cwd}`;
      const words = call.intents.map((intent) =>
        intent.kind === "tool"
          ? `${intent.name}${intent.subject === undefined ? "" : `(${intent.subject})`}`
          : intent.kind === "shell"
            ? `$ ${intent.command}${place}`
            : `${intent.search ? "search" : intent.kind} ${intent.path}`,
      );
      return words.join("; ").replaceAll(`${project.root}/`, "").replaceAll(project.root, ".");
    },
  };
}

export function patch(...lines) {
  return ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
}
