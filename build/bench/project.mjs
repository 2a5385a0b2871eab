import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CHECKOUT } from "../bundle.mjs";

const agentFile = (name, limit) =>
  `---\nname: ${name}\ndescription: Made up for the benchmark.\n${limit}\n---\n${"Do the work.\n".repeat(80)}`;

/** Removed when the process ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "stagefence-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Two thirds are command rules, and the rest path rules. None of them stops a benchmarked call. */
export function policyOf(ruleCount) {
  const kinds = [
    (n) => `Bash(git push origin release${n}:*)`,
    (n) => `Bash(tool${n} deploy --force:*)`,
    (n) => `Bash(npm run publish${n})`,
    (n) => `Bash(kubectl * delete thing${n})`,
    (n) => `Edit(generated${n}/**)`,
    (n) => `Read(*.secret${n})`,
  ];
  const deny = Array.from({ length: ruleCount }, (_, n) => kinds[n % kinds.length](n));
  return { version: 1, defaultStage: "work", stages: { work: { deny } } };
}

/** A project as a team has it: the hook installed and registered, a policy, agent files and native deny rules. */
export function makeProject(folder) {
  const [root, home] = [join(folder, "repo"), join(folder, "home")];
  const transcript = join(home, ".claude/projects/repo/conversation");
  const files = {
    "repo/src/index.ts": "export {};\n",
    "repo/.claude/stagefence.json": policyOf(60),
    "repo/.claude/settings.json": { permissions: { allow: ["Bash(npm test)"], deny: ["Bash(sudo:*)", "Read(.env)"] } },
    "repo/.claude/agents/lead.md": agentFile("lead", "disallowedTools: WebFetch"),
    "repo/.claude/agents/reviewer.md": agentFile("reviewer", "disallowedTools: Write, Edit"),
    "repo/.claude/agents/builder.md": agentFile("builder", "tools: Read, Edit, Bash"),
    "home/.claude/agents/helper.md": agentFile("helper", "tools: Read, Grep"),
    "home/.claude/settings.json": { permissions: { deny: ["Bash(rm -rf /:*)", "Read(~/.ssh/**)"] } },
    "home/.claude/projects/repo/conversation/subagents/agent-a1.meta.json": { agentType: "lead", spawnDepth: 1 },
    "home/.claude/projects/repo/conversation/subagents/agent-a2.meta.json": {
      agentType: "reviewer",
      spawnDepth: 2,
      parentAgentId: "a1",
    },
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }
  execFileSync("git", ["init", "--quiet", root]);
  const installed = join(root, "node_modules/stagefence");
  for (const name of ["dist", "package.json"]) cpSync(join(CHECKOUT, name), join(installed, name), { recursive: true });
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: home, CLAUDE_PROJECT_DIR: root };
  execFileSync(process.execPath, [join(installed, "dist/cli.cjs"), "init"], { cwd: root, env });
  const { hooks } = JSON.parse(readFileSync(join(root, ".claude/settings.json"), "utf8"));
  const payload = (tool_name, tool_input, more) =>
    JSON.stringify({
      session_id: "conversation",
      transcript_path: `${transcript}.jsonl`,
      cwd: root,
      permission_mode: "default",
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
      tool_use_id: "toolu_1",
      ...more,
    });
  return {
    root,
    env,
    payload,
    cli: join(installed, "dist/cli.cjs"),
    hook: join(installed, "dist/hook.cjs"),
    registered: hooks.PreToolUse[0].hooks[0].command,
  };
}

export function clauses(count) {
  const kinds = [
    (n) => `git log -${n + 1} --oneline`,
    (n) => `cat src/f${n}.ts`,
    (n) => `grep -n x${n} src/index.ts`,
    (n) => `echo ${n} > out${n}`,
  ];
  return Array.from({ length: count }, (_, n) => kinds[n % kinds.length](n)).join(" && ");
}

/** The `command` on each line of these JSONL files; with none, of the test cases. */
export function commandsIn(files) {
  const paths =
    files.length > 0 ? files : ["no-push", "read-only"].map((name) => join(CHECKOUT, `test/cases/${name}.jsonl`));
  const lines = paths.flatMap((path) => readFileSync(path, "utf8").trim().split("\n"));
  return lines.flatMap((line) => JSON.parse(line).command ?? []);
}
