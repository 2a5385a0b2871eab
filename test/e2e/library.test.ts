import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, scratchFolder, writeFiles } from "../support/scratch";
import { runClaude, subagent, supplies } from "./rig";

const SDK = join(supplies.sdk, "node_modules/@anthropic-ai");
const PACKAGE = join(supplies.installed, "node_modules/stagefence");

/** Both TypeScript and JavaScript. */
const ORCHESTRATOR = `
import { query } from "@anthropic-ai/claude-agent-sdk";
import { loadPolicy } from "stagefence";

const hooks = [{ hooks: [loadPolicy({ stage: "implement" }).hookCallback()] }];
for await (const message of query({
  prompt: "[[rig:main]]",
  options: {
    pathToClaudeCodeExecutable: "{{CLAUDE}}",
    permissionMode: "bypassPermissions",
    allowDangerouslySkipPermissions: true,
    hooks: { PreToolUse: hooks, PreSkillShellCommand: hooks },
  },
})) console.log(JSON.stringify(message));
`;

const CONSUMER = `
import { type Decision, type Effect, Fault, loadPolicy, type Verdict } from "stagefence";

const policy = loadPolicy({ cwd: ".", stage: "review" });
const decision: Decision = policy.decide({ tool: "Bash", input: { command: "git push" }, agent: "reviewer" });
export const verdict: Verdict = decision.verdict;
export const paths = policy.effects("rm x").flatMap((effect: Effect) => (effect.kind === "write" ? effect.path : []));
export const args: string[] = policy.launchArguments();
export const fixOf = (error: unknown): string => (error instanceof Fault ? error.fix : "");
// @ts-expect-error: the types are real, and not \`any\`.
policy.decide("git push");
`;

function compile(source: string, compilerOptions: object) {
  const folder = scratchFolder();
  writeFiles(folder, {
    "package.json": { type: "module" },
    "tsconfig.json": {
      compilerOptions: { strict: true, noEmit: true, types: [], lib: ["es2022"], ...compilerOptions },
    },
    "main.ts": source,
    "node_modules/.keep": "",
  });
  symlinkSync(PACKAGE, join(folder, "node_modules/stagefence"));
  symlinkSync(SDK, join(folder, "node_modules/@anthropic-ai"));
  return spawnSync(join(CHECKOUT, "node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" });
}

test("through the real SDK, the callback denies a subagent's push and a skill's", async () => {
  const report = await runClaude({
    fixture: true,
    files: {
      "{{RUN}}/app/main.mjs": ORCHESTRATOR,
      ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships\n---\n!`git -C . push`\n",
    },
    setup: `mkdir ../app/node_modules && ln -s ${SDK} ${PACKAGE} ../app/node_modules`,
    command: ["node", "../app/main.mjs"],
    agents: {
      main: [subagent("sub"), { tool: "Skill", input: { skill: "ship" } }],
      sub: ["git log -1", `echo main | xargs bash -c 'env git push origin "$0"'`],
    },
    after: "git -C ../remote.git log -1 --format=%s main; {{STAGEFENCE}} log --json --verdict deny",
  });
  const denied = { isError: true, result: expect.stringContaining('stage "implement"') };
  expect(report).toMatchObject({ exitCode: 0, permissionMode: "bypassPermissions" });
  expect(report.calls).toMatchObject([
    { isError: false },
    { agent: "sub", isError: false },
    { agent: "sub", ...denied },
    { tool: "Skill" },
  ]);
  const [remoteHead, ...denials] = (report.after ?? "").trim().split("\n");
  expect(remoteHead).toBe("Add changelog, explain when to git push");
  expect(denials).toEqual([expect.stringContaining("xargs"), expect.stringContaining("git -C . push")]);
});

test.each([
  { module: "nodenext" },
  { module: "preserve", moduleResolution: "bundler", exactOptionalPropertyTypes: true },
])("a TypeScript project with no other types compiles against the tarball: $module", (options) => {
  expect(compile(CONSUMER, options)).toMatchObject({ stdout: "", status: 0 });
});

test("the callback fits the SDK's own types", () => {
  const options = { module: "nodenext", lib: ["esnext", "dom"], skipLibCheck: true };
  expect(compile(ORCHESTRATOR, options)).toMatchObject({ stdout: "", status: 0 });
});
