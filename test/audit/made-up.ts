import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { answerIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";
import { runInProcess } from "./in-process";

export const jsonl = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

export const parseLines = (text) =>
  text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A record of the audit log. */
export const record = (more = {}) => ({
  version: 1,
  time: "2026-03-01T09:00:00.000Z",
  mode: "audit",
  tool: "Bash",
  subject: "ls",
  verdict: "allow",
  ...more,
});

export const PUSH = {
  subject: "git push",
  verdict: "deny",
  rule: "Bash(git push:*)",
  layer: 'stage "implement"',
  action: "git push",
};

let nextId = 0;

/** A transcript's line with one call: a Bash command, or `[tool, input]`. */
export function use(step, { id = `toolu_${nextId++}`, ...more } = {}) {
  const [name, input] = typeof step === "string" ? ["Bash", { command: step }] : step;
  return {
    type: "assistant",
    sessionId: "talk",
    timestamp: "2026-03-01T09:00:00.000Z",
    cwd: "/Users/dev/old-shop",
    message: { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
    ...more,
  };
}

/** The line that ends the call which started a subagent. */
export const agentResult = (id, agentId, more = {}) => ({
  type: "user",
  sessionId: "talk",
  message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "Done." }] },
  toolUseResult: { agentId },
  ...more,
});

/** A project whose log is in `log/`, beside it. */
export function auditedProject(policy = {}, files = {}) {
  const project = scratchProject({ ".claude/stagefence.json": policy, ...files });
  const logFolder = join(project.folder, "log");
  Object.assign(project.env, { STAGEFENCE_LOG_DIR: logFolder, TZ: "UTC" });
  const logFiles = () => readdirSync(logFolder).map((name) => join(logFolder, name));
  return {
    ...project,
    logFolder,
    logFiles,
    logText: () =>
      logFiles()
        .map((file) => readFileSync(file, "utf8"))
        .join(""),
    writeLog: (text, name = "audit-000001.jsonl") => project.write({ [`../log/${name}`]: text }),
    bash: (command, flags = {}, more = {}) => answerIn(project, project.payload("Bash", { command }, more), flags),
    run: (args) => runInProcess(project, args),
    json: async (...args) => JSON.parse((await runInProcess(project, [...args, "--json"])).stdout),
  };
}
