// Generated settings and agent files, judged by the real client with no hook, and by us.
import { rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { callFor } from "../../src/rules/calls";
import { BYPASS, runClaude, subagent, withStagefence } from "./rig";

const SEED = Number(process.env.SEED ?? 17);

/** The client's report, and our verdicts in the folders that it left behind. */
async function judgedByBoth(scenario, start = ".") {
  const report = await runClaude({ ...scenario, keep: true, args: [...(scenario.args ?? []), ...BYPASS] });
  onTestFinished(() => rmSync(report.run, { recursive: true, force: true }));
  const cwd = new URL(start, `file://${report.run}/repo/`).pathname.replace(/\/$/, "");
  const fence = openFence({ cwd, env: { HOME: `${report.run}/home`, CLAUDE_PROJECT_DIR: cwd } });
  const denies = (tool, subject, caller) => fence.decide(callFor(tool, subject, { cwd, ...caller })).verdict === "deny";
  return { report, denies };
}

describe("a deny of a path means the same to us as to the client", () => {
  // Each case has its own number in place of #, so that one run of the client judges many.
  const RULES = [
    ...["f#.e#", "./f#.e#", "/f#.e#", "F#.E#", "*.e#", "./*.e#", "/*.e#", "**/*.e#", "f#.*", "?#.e#", "[e-g]#.e#"],
    ...["d#", "d#/", "d#/**", "./d#/**", "/d#/**", "d#/*", "d#/*.e#", "d#/**/*.e#", "**/d#/**", "D#/**", "d#/f#.e#"],
    ...["d#/s#/**", "*/f#.e#", "d#/*/f#.e#", "*.{e#,x#}", "{d#,o#}/**", "~/d#/**", "/{{PROJECT}}/d#/**"],
  ];
  const NEGATIONS = ["!f#.e#", "!d#/f#.e#", "!*.e#", "!s#", "!d#/**"];
  const PATHS = ["f#.e#", "g#.e#", "d#/f#.e#", "d#/s#/f#.e#", "o#/d#/f#.e#", "o#/F#.E#"];
  const FILES = [".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"];
  const aCase = fc.record({
    file: fc.constantFrom(...FILES),
    rules: fc.tuple(fc.constantFrom(...RULES), fc.constantFrom(...NEGATIONS, ...NEGATIONS.map(() => undefined))),
  });

  test.each([
    ["at the root", ".", {}, 24],
    ["in a subfolder", "sub", { cwd: "sub" }, 8],
    ["under --worktree", ".claude/worktrees/w", { args: ["--worktree", "w"] }, 8],
  ])("started %s", async (name, start, how, numRuns) => {
    const numbered = (text, index) => text.replaceAll("#", `${index + 10}`);
    const cases = fc.sample(aCase, { seed: SEED + name.length, numRuns }).map(({ file, rules }, index) => ({
      file,
      rules: rules.filter(Boolean).map((rule) => `Read(${numbered(rule, index)})`),
      paths: PATHS.map((path) => numbered(path, index)),
    }));
    const reads = cases.flatMap(({ paths, ...rest }) => paths.map((path) => ({ ...rest, path })));
    const denyOf = (file) => cases.filter((one) => one.file === file).flatMap(({ rules }) => rules);
    const files = Object.fromEntries([
      ...FILES.map((file) => [file, { permissions: { deny: denyOf(file) } }]),
      ...reads.map(({ path }) => [`${how.cwd ?? "."}/${path}`, "text"]),
    ]);
    const main = reads.map(({ path }) => ({ tool: "Read", input: { file_path: `{{PROJECT}}/${start}/${path}` } }));
    const setup = "git init -q; echo settings.local.json > .gitignore; git add -A; git commit -qm files";
    const { report, denies } = await judgedByBoth({ ...how, files, setup, agents: { main } }, start);

    const table = (isDenied) => reads.filter(isDenied).map(({ file, rules, path }) => `${file} ${rules} ${path}`);
    const byClient = table((_, index) => /denied/.test(report.calls[index].result));
    expect(report.calls.filter(({ isError }) => isError)).toHaveLength(byClient.length);
    expect(byClient.length).toBeGreaterThan(0);
    expect(table((_, index) => denies("Read", report.calls[index].input.file_path))).toEqual(byClient);
  });
});

test("the agent file that the client loads is the one that binds the agent", async () => {
  const mostly = (usual, ...odd) => fc.oneof({ arbitrary: fc.constant(usual), weight: 2 }, fc.constantFrom(...odd));
  const aFile = fc.record({
    open: mostly("---\n", "\uFEFF---\n", "--- \n", "\n---\n", "----\n"),
    description: mostly(
      "description: Works\n",
      "",
      "description:\n",
      "description: 12\n",
      "description: a: b\n",
      "description: >\n  Works\n",
    ),
    list: fc.constantFrom(" Write", " Write, NotebookEdit", " [Write]", "\n  - Write", ' "Write"'),
    close: fc.constantFrom("\n---\n", "\n----\n", "\n ---\n", "---\n", "\n--- end\n", "\n---", "\n"),
    ending: fc.constantFrom("\n", "\r\n"),
    spell: fc.constantFrom("code-#", "Code #", "code_#", "CODE#"),
  });
  const cases = fc.sample(aFile, { seed: SEED, numRuns: 30 }).map((file, index) => ({
    name: `code-${index}`,
    asked: file.spell.replace("#", `${index}`),
    text: `${file.open}name: code-${index}\n${file.description}disallowedTools:${file.list}${file.close}`.replaceAll(
      "\n",
      file.ending,
    ),
  }));
  const files = cases.flatMap(({ name, text }) => [
    [`.claude/agents/${name}.md`, text],
    [`~/.claude/agents/${name}.md`, `---\nname: ${name}\ndescription: Mine\ndisallowedTools: Read\n---\n`],
  ]);
  const agents = {
    main: cases.map(({ name, asked }) => subagent(name, asked)),
    ...Object.fromEntries(cases.map(({ name }) => [name, []])),
  };
  const { report, denies } = await judgedByBoth({ files: Object.fromEntries(files), setup: "git init -q", agents });

  const table = (lacks) => cases.map((one) => [one.text, ...["Write", "Read"].filter((tool) => lacks(one, tool))]);
  const byClient = table(({ name }, tool) => !report.tools[name].includes(tool));
  expect(new Set(byClient.map(([, lacking]) => lacking))).toEqual(new Set(["Write", "Read"]));
  expect(table(({ asked }, tool) => denies(tool, "a.txt", { agentType: asked, ancestors: [] }))).toEqual(byClient);
});

describe("with the hook", () => {
  const agentFile = (name, line) => `---\nname: ${name}\ndescription: An agent\n${line}\n---\n`;

  test("an agent from --add-dir is bound by its file", async () => {
    const files = { "../more/.claude/agents/a.md": agentFile("visitor", "disallowedTools: Write, Edit") };
    const agents = { main: [subagent("visitor", "visitor")], visitor: ["touch made"] };
    const args = ["--add-dir", "../more", ...BYPASS];
    const report = await runClaude(withStagefence({ files, agents, args, after: "ls made" }));
    expect([report.calls[1].result, report.after]).toEqual([
      expect.stringContaining("disallowedTools"),
      expect.stringContaining("No such file"),
    ]);
  });

  test("an agent file's isolation makes no branch under read-only", async () => {
    const files = { ".claude/agents/a.md": agentFile("apart", "isolation: worktree") };
    const agents = { main: [subagent("apart", "apart"), subagent("plain", "Explore")], apart: [], plain: [] };
    const env = { STAGEFENCE_STAGE: "read-only" };
    const { calls } = await runClaude(withStagefence({ fixture: true, files, agents, env, args: BYPASS }));
    expect(calls).toMatchObject([
      { isError: true, result: expect.stringContaining('stage "read-only"') },
      { isError: false },
    ]);
  });
});
