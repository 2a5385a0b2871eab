import { type ClientName, type Scenario, type Step, withStagefence } from "../rig";

interface Dialect {
  readonly client: ClientName;
  readonly model?: string;
  /** With these, only the hook stands between the model and the machine. */
  readonly args: readonly string[];
  /** Bash for what a person does after `init`. */
  readonly afterInit?: string;
  readonly files: Scenario["files"];
  shell(command: string, folder?: string): Step;
  write(path: string): Step;
  /** Starts the agent `type` on a script, and waits for it. */
  delegate(script: string, type: string): Step[];
  /** How a subagent ends. */
  readonly handBack: readonly Step[];
}

/** Saves the trust that Codex's /hooks would. */
const TRUST_CODEX = `#!/usr/bin/env node
const server = require("child_process").spawn("codex", ["app-server"], { stdio: ["pipe", "pipe", "ignore"] });
const send = (message) => server.stdin.write(JSON.stringify(message) + "\\n");
send({ id: 1, method: "initialize", params: { clientInfo: { name: "rig", version: "1" } } });
send({ id: 2, method: "hooks/list", params: { cwds: [process.cwd()] } });
require("readline").createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, result } = JSON.parse(line);
  if (id !== 2) return;
  const trust = ({ key, currentHash }) => \`\\n[hooks.state."\${key}"]\\ntrusted_hash = "\${currentHash}"\\n\`;
  require("fs").appendFileSync(process.env.HOME + "/.codex/config.toml", result.data[0].hooks.map(trust).join(""));
  server.stdin.end();
});
`;

const addFile = (path: string): string => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch`;

const fromScript = (tool: string, input: unknown): Step => ({
  tool: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

const CODEX: Dialect = {
  client: "codex",
  // Like most of Codex's models, it calls tools from a script.
  model: "gpt-6.3-astra",
  args: ["--sandbox", "danger-full-access"],
  afterInit: "trust-codex",
  files: {
    "{{RUN}}/bin/trust-codex": TRUST_CODEX,
    "~/.codex/agents/reviewer.toml": 'name = "reviewer"\ndescription = "Reviews"\ndeveloper_instructions = "Review."\n',
  },
  shell: (cmd, workdir) => fromScript("exec_command", { cmd, workdir }),
  write: (path) => fromScript("apply_patch", addFile(path)),
  delegate: (script, type) => [
    {
      tool: "spawn_agent",
      namespace: "collaboration",
      input: { task_name: script, agent_type: type, fork_turns: "none", message: `[[rig:${script}]]` },
    },
    { tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 100_000 } },
  ],
  handBack: [],
};

const GEMINI: Dialect = {
  client: "gemini",
  args: ["--yolo"],
  files: { "~/.gemini/agents/reviewer.md": "---\nname: reviewer\ndescription: Reviews\n---\nReview.\n" },
  shell: (command, dir_path) => ({ tool: "run_shell_command", input: { command, dir_path } }),
  write: (file_path) => ({ tool: "write_file", input: { file_path, content: "x" } }),
  delegate: (script, agent_name) => [{ tool: "invoke_agent", input: { agent_name, prompt: `[[rig:${script}]]` } }],
  handBack: [{ tool: "complete_task", input: { result: { response: "done" } } }],
};

const OPENCODE: Dialect = {
  client: "opencode",
  args: ["--auto"],
  files: { "~/.config/opencode/agents/reviewer.md": "---\ndescription: Reviews\nmode: subagent\n---\nReview.\n" },
  shell: (command, workdir) => ({ tool: "bash", input: { command, workdir } }),
  write: (filePath) => ({ tool: "write", input: { filePath, content: "x" } }),
  delegate: (script, subagent_type) => [
    { tool: "task", input: { description: script, subagent_type, prompt: `[[rig:${script}]]` } },
  ],
  handBack: [],
};

export const DIALECTS = { codex: CODEX, gemini: GEMINI, opencode: OPENCODE };

/** The agent that each client has for any task. */
export const GENERAL_AGENT = { codex: "default", gemini: "generalist", opencode: "general" };

export const STAGEFENCE = "node_modules/.bin/stagefence";

/** The scenario in the fixture, with the client's own settings and no registration. */
export function played({ client, model, args, files }: Dialect, scenario: Scenario): Scenario {
  return { client, model, args, fixture: true, ...scenario, files: { ...files, ...scenario.files } };
}

/** The same, after `init --host` with this policy and whatever the person must then do. */
export function registered(dialect: Dialect, policy: object, scenario: Scenario): Scenario {
  const files = { ".claude/stagefence.json": { version: 1, ...policy }, ...scenario.files };
  const setup = [dialect.afterInit, scenario.setup].join("\n");
  return withStagefence(played(dialect, { ...scenario, files, setup }), ["--host", dialect.client]);
}
