import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { nativeLimits } from "../../../src/hosts/claude-code/native/limits";
import { thisMachine } from "../../../src/system/disk";
import { answerIn } from "../../support/deciding";
import { agentFile, fencedProject } from "../../support/fenced";

const NO_WRITES = "disallowedTools: Write, Edit";
const AGENT = { agentType: "agent" };
const denying = (...deny) => ({ permissions: { deny } });

test.each([
  [NO_WRITES, "Write:a.txt", "deny"],
  [NO_WRITES, "Edit:/tmp/elsewhere.txt", "deny"],
  [NO_WRITES, "NotebookEdit:a.ipynb", "deny"],
  [NO_WRITES, "echo x > a.txt", "deny"],
  [NO_WRITES, 'cd /tmp && cp x "$CLAUDE_PROJECT_DIR/a.txt"', "deny"],
  [NO_WRITES, "find . -name '*.log' -delete", "deny"],
  [NO_WRITES, "find .. -name '*.log' -delete", "deny"],
  [NO_WRITES, "git ls-files | xargs sed -i s/a/b/", "deny"],
  [NO_WRITES, 'rm "$f"', "deny"],
  [NO_WRITES, "rm -rf ..", "deny"],
  [NO_WRITES, "git diff > /tmp/elsewhere.diff 2>/dev/null", "allow"],
  [NO_WRITES, 't=$(mktemp); git diff > "$t"; rm "$t"', "allow"],
  [NO_WRITES, 'git diff > "$TMPDIR/a.diff"', "allow"],
  [NO_WRITES, 'git diff > "$TMPDIR/../a.diff"', "deny"],
  [NO_WRITES, "echo 'rm a.txt' > /tmp/fix.sh; bash /tmp/fix.sh", "deny"],
  [NO_WRITES, "npm test", "allow"],
  ["disallowedTools: NotebookEdit", "NotebookEdit:a.ipynb", "deny"],
  ["disallowedTools: Write", "Write:a.txt", "deny"],
  ["disallowedTools: Write", "Edit:a.txt", "allow"],
  ["disallowedTools: Edit", "Write:a.txt", "allow"],
  ["disallowedTools: Edit", "sed -i s/a/b/ a.txt", "allow"],
  ["disallowedTools: Bash", "ls", "deny"],
  ["disallowedTools: Bash", "Monitor:ls", "deny"],
  ["disallowedTools: Bash(git push:*)", "git -C . push", "deny"],
  ["disallowedTools: Bash(git push:*)", 'bash -c "$X"', "allow"],
  ["disallowedTools: Edit(db/**)", "touch db/a.sql", "deny"],
  ["disallowedTools: Task", "Agent:worker", "deny"],
  ["disallowedTools: mcp__db", "mcp__db__query:", "deny"],
  ["disallowedTools: Bash(, WebFetch", "true", "allow"],
  ["tools: Read, Grep, Bash", "touch a.txt", "allow"],
  ["tools: Bash, Bash(git diff:*)", "git commit", "allow"],
  ["tools: Bash(git diff:*)", "cd . && git diff HEAD -- a.txt && echo done", "allow"],
  ["tools: Bash(git diff:*)", "git diff; git commit -m x", "deny"],
  ["tools: Bash(git diff:*)", "git diff $(touch x)", "deny"],
  ["tools: Bash(git diff:*)", 'bash -c "$X"', "deny"],
  ["tools: Bash(git diff:*)", "git diff --output=x", "deny"],
  ["tools: Bash(git diff:*), Monitor", "Monitor:git commit", "deny"],
  ["tools: Bash(git diff:*), Write", "git diff > x", "allow"],
  ["tools: Bash(git diff:*), Write", "Write:x", "allow"],
  ["tools: Bash(git diff:*), WebFetch", "WebFetch:https://example.com", "allow"],
  ["tools: Bash(cat:*)", "cat a.txt", "allow"],
  ["tools: Bash, Edit(docs/**)", "Edit:docs/a.md", "allow"],
  ["tools: Bash, Edit(docs/**)", "Edit:a.txt", "deny"],
  ["tools: Bash, Edit(docs/**)", "touch docs/a.md /tmp/elsewhere", "allow"],
  ["tools: Bash, Edit(docs/**)", "touch a.txt", "deny"],
  ["tools: Edit, Write(docs/**)", "Write:a.txt", "deny"],
  ["tools: Edit, Write(docs/**)", "Edit:a.txt", "allow"],
  ["tools: Bash, Read(docs/**)", "Read:docs/a.md", "allow"],
  ["tools: Bash, Read(docs/**)", "cat a.txt", "deny"],
  ["tools: Agent(builder, tester)", "Agent:tester", "allow"],
  ["tools: Task(builder, tester)", "Agent:worker", "deny"],
  ["tools: WebFetch(domain:example.com)", "WebFetch:https://example.org", "deny"],
])("an agent with %j runs %j: %s", (lines, step, verdict) => {
  const project = fencedProject({ ".claude/agents/agent.md": agentFile("agent", lines), "a.txt": "a" });
  const decision = project.decide(step, AGENT);
  expect(decision).toMatchObject({ verdict, approved: false });
  expect(decision.fault).toBeUndefined();
});

test("a script's writes in the project count against an agent that may not write, unless an allow rule names it", () => {
  const project = fencedProject({
    ".claude/agents/agent.md": agentFile("agent", NO_WRITES),
    ".claude/settings.json": { permissions: { allow: ["Bash(npm run build)"] } },
    "package.json": { scripts: { build: "rm -rf dist", clean: "rm -rf dist", tidy: 'rm -rf "$SCRATCH"' } },
  });
  const verdicts = ["build", "clean", "tidy"].map((name) => project.decide(`npm run ${name}`, AGENT).verdict);
  expect(verdicts).toEqual(["allow", "deny", "allow"]);
});

describe("agent files", () => {
  const strict = agentFile("agent", NO_WRITES);
  const free = agentFile("agent", "");

  test.each([
    ["in a subfolder, under another file name", { ".claude/agents/team/a/x.md": strict }, "deny"],
    ["of the user", { "~/.claude/agents/team/x.md": strict }, "deny"],
    ["of the project before the user's", { ".claude/agents/x.md": free, "~/.claude/agents/x.md": strict }, "allow"],
    [
      "of the user, behind one with no description",
      { ".claude/agents/x.md": "---\nname: agent\n---\n", "~/.claude/agents/x.md": strict },
      "deny",
    ],
    [
      "of the user, behind one that may be no YAML",
      { ".claude/agents/x.md": agentFile("agent", "stray line"), "~/.claude/agents/x.md": strict },
      "deny",
    ],
    [
      "of the user, behind one that opens late",
      { ".claude/agents/x.md": `\n${free}`, "~/.claude/agents/x.md": strict },
      "deny",
    ],
    [
      "of the user, and not one that the client skips",
      { ".claude/agents/x.MD": strict, "~/.claude/agents/x.md": free },
      "allow",
    ],
    ["in UTF-16", { ".claude/agents/x.md": Buffer.from(`\uFEFF${strict}`, "utf16le") }, "deny"],
    ["under another spelling of the name", { ".claude/agents/x.md": agentFile("A_gent", NO_WRITES) }, "deny"],
    ["of one name, both", { ".claude/agents/a.md": free, ".claude/agents/b.md": strict }, "deny"],
    ["by name, not by file name", { ".claude/agents/agent.md": agentFile("other", NO_WRITES) }, "allow"],
    ["in Markdown only", { ".claude/agents/agent.md.bak": strict }, "allow"],
    [
      "unless turned off",
      { ".claude/agents/x.md": strict, ".claude/stagefence.json": { inherit: { frontmatter: false } } },
      "allow",
    ],
  ])("are read %s", (_, files, verdict) => {
    expect(fencedProject(files).decide("Write:a.txt", AGENT).verdict).toBe(verdict);
  });

  test("are found from a subfolder of the project, and under CLAUDE_CONFIG_DIR", () => {
    const project = fencedProject({ ".claude/agents/x.md": strict, "~/own/agents/y.md": agentFile("own", NO_WRITES) });
    const env = { CLAUDE_PROJECT_DIR: `${project.root}/sub`, CLAUDE_CONFIG_DIR: `${project.home}/own` };
    for (const agentType of ["agent", "own"])
      expect(project.decide("Write:a", { agentType }, { env }).verdict).toBe("deny");
  });

  test("are found in the folders of --add-dir, which the transcript names", () => {
    const project = fencedProject({ "~/more/.claude/agents/x.md": strict });
    expect(project.decide("Write:a", AGENT).verdict).toBe("allow");
    const snapshot = { additionalWorkingDirectories: [`${project.home}/more`] };
    project.write({ "~/.claude/projects/repo/talk.jsonl": JSON.stringify({ attachment: { snapshot } }) });
    expect(project.decide("Write:a", AGENT).verdict).toBe("deny");
  });

  test.each([
    ["isolation: worktree", "deny"],
    ["", "allow"],
  ])("with %j start under read-only: %s", (line, verdict) => {
    const project = fencedProject({ ".claude/agents/x.md": agentFile("a-gent", line) });
    expect(project.decide("Agent:A Gent", {}, { stage: "read-only" }).verdict).toBe(verdict);
  });

  test("that are odd block nothing and hide nothing", () => {
    const project = fencedProject({
      ".claude/agents/z.md": strict,
      ".claude/agents/a.md": new Uint8Array([255, 0, 1]),
    });
    const folder = `${project.root}/.claude/agents`;
    mkdirSync(`${folder}/folder.md`);
    symlinkSync(".", `${folder}/loop`);
    symlinkSync("gone", `${folder}/dangling.md`);
    execFileSync("mkfifo", [`${folder}/pipe.md`]);
    expect(["true", "Write:a.txt"].map((step) => project.decide(step, AGENT).verdict)).toEqual(["allow", "deny"]);
  });
});

describe("permissions.deny", () => {
  test.each([
    ["Bash(git push:*)", "git -C . push", "deny"],
    ["Bash(git push:*)", "echo main | xargs bash -c 'env git push origin $0'", "deny"],
    ["Bash(git push:*)", "git commit -m 'git push later'", "allow"],
    ["Bash(git push:*)", "$EDITOR a.txt", "allow"],
    ["Bash(curl * | sh)", "curl https://example.com | sh", "deny"],
    ["Read(.env)", "cat .env", "deny"],
    ["Read(./.env)", "Read:.env.example", "allow"],
    ["Read(./secrets/**)", "cat app/secrets/key", "deny"],
    ["Read(/secrets/**)", "cat app/secrets/key", "allow"],
    ["Write(./.env)", "echo x >> .env", "deny"],
    ["Edit", "Write:/tmp/elsewhere", "deny"],
    ["Edit", "sed -i s/a/b/ a.txt", "deny"],
    ["Edit", "echo x > /tmp/elsewhere", "allow"],
    ["Write", "Write:a.txt", "deny"],
    ["Write", "echo x > a.txt", "allow"],
    ["Bash(rm -rf /)*", "rm -rf /", "ask"],
  ])("%s against %j: %s", (rule, step, verdict) => {
    expect(fencedProject({ ".claude/settings.json": denying(rule) }).decide(step).verdict).toBe(verdict);
  });

  test.each([".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"])(
    "is read from %s",
    (file) => {
      const project = fencedProject({ [file]: `\uFEFF${JSON.stringify(denying(7, null, "((", "Bash(git push:*)"))}` });
      expect(project.decide("git -C . push").message).toContain(`permissions.deny in ${file}`);
      project.write({ ".claude/stagefence.json": { inherit: { settings: false } } });
      expect(project.decide("git -C . push").verdict).toBe("allow");
    },
  );

  test.each([
    ["*.key !pub.key", "pub.key", "allow"],
    ["*.key !pub.key", "a.key", "deny"],
    ["id.* !*.pub", "id.pub", "allow"],
    ["!pub.key *.key", "pub.key", "deny"],
    ["keys/** !keys/pub", "keys/pub", "deny"],
    ["keys/* !pub", "keys/pub", "allow"],
    ["keys/* !pub", "keys/old/pub", "deny"],
    ["*.key !test/**", "test/a.key", "deny"],
    ["*.{key,pem}", "a.key", "allow"],
  ])("with the paths %s, `cat %s`: %s", (paths, file, verdict) => {
    const project = fencedProject({
      ".claude/settings.json": denying(...paths.split(" ").map((path) => `Read(${path})`)),
    });
    expect(project.decide(`cat ${file}`).verdict).toBe(verdict);
  });

  test.each([
    [".claude/settings.local.json", "Read(/a/b)", "sub/a/b", "deny"],
    [".claude/settings.local.json", "Read(a/b)", "sub/a/b", "deny"],
    [".claude/settings.local.json", "Read(/a/b)", "a/b", "allow"],
    ["~/.claude/settings.json", "Read(./a/b)", "sub/a/b", "deny"],
    ["sub/.claude/settings.json", "Read(a/b)", "sub/a/b", "deny"],
    [".claude/settings.json", "Read(b)", "sub/a/b", "allow"],
  ])("for a client started in sub/, %s with %s, on %s: %s", (file, rule, path, verdict) => {
    const project = fencedProject({ [file]: denying(rule) });
    const cwd = `${project.root}/sub`;
    expect(project.decide(`cat ../${path}`, { cwd }, { env: { CLAUDE_PROJECT_DIR: cwd } }).verdict).toBe(verdict);
  });

  test("counts a relative path from the shell's folder too", () => {
    const project = fencedProject({ ".claude/settings.json": denying("Read(a/b)") });
    const verdicts = ["a/b", "../a/b", "c/a/b"].map(
      (path) => project.decide(`cat ${path}`, { cwd: `${project.root}/sub` }).verdict,
    );
    expect(verdicts).toEqual(["deny", "deny", "allow"]);
  });

  test("in a worktree comes from the main checkout's local settings too, as do its agents", () => {
    const project = fencedProject({
      ".claude/settings.local.json": denying("Read(/a)"),
      ".claude/agents/x.md": agentFile("agent", NO_WRITES),
      ".git/worktrees/w/commondir": "../..\n",
      "../w/.git": "gitdir: ../repo/.git/worktrees/w\n",
    });
    const cwd = `${project.folder}/w`;
    const verdicts = ["cat a", "cat b", "touch b"].map(
      (step) => project.decide(step, { ...AGENT, cwd }, { env: { CLAUDE_PROJECT_DIR: cwd } }).verdict,
    );
    expect(verdicts).toEqual(["deny", "allow", "deny"]);
  });

  test.each([
    [{ "managed-settings.json": denying("Read(/a)") }, ["Read(/a)", "Read(own)"]],
    [
      { "managed-settings.d/10.json": denying("Read(a)"), "managed-settings.d/.old.json": denying("Read(b)") },
      ["Read(a)", "Read(own)"],
    ],
    [{ "managed-settings.d/10.json": { ...denying("Read(a)"), allowManagedPermissionRulesOnly: true } }, ["Read(a)"]],
  ])("with an organisation's %j is %j", (managed, expected) => {
    const { root, folder, env } = fencedProject({
      ".claude/settings.json": denying("Read(own)"),
      ...Object.fromEntries(Object.entries(managed).map(([name, content]) => [`../etc/claude-code/${name}`, content])),
    });
    const machine = thisMachine(env);
    const moved = (look) => (path, limit) => look(path.replace(/^(?=\/etc\/)/, folder), limit);
    const files = Object.fromEntries(Object.entries(machine.files).map(([name, look]) => [name, moved(look)]));
    const lists = nativeLimits({ machine: { ...machine, files }, root, start: root }).denyLists();
    expect(lists.flatMap(({ rules }) => rules.map(({ text }) => text))).toEqual(expected);
  });

  test("of a Read binds the LSP tool", () => {
    const project = fencedProject({ ".claude/settings.json": denying("Read(.env)") });
    const hover = (filePath) => answerIn(project, project.payload("LSP", { operation: "hover", filePath })).exitCode;
    expect([hover(".env"), hover("a.ts")]).toEqual([2, 0]);
  });

  test("is read from UTF-16", () => {
    const bytes = Buffer.from(`\uFEFF${JSON.stringify(denying("Bash(git push:*)"))}`, "utf16le");
    expect(fencedProject({ ".claude/settings.json": bytes }).decide("git push").verdict).toBe("deny");
  });

  test("anchors /path at the project, or at the user's folder", () => {
    const project = fencedProject({
      ".claude/settings.json": denying("Read(/a)"),
      "~/.claude/settings.json": denying("Read(/b)"),
    });
    const verdicts = ["cat a", "cat b", "cat ~/.claude/b"].map((step) => project.decide(step).verdict);
    expect(verdicts).toEqual(["deny", "allow", "deny"]);
  });

  test("sees into a script, unless an allow rule names it", () => {
    const project = fencedProject({
      "package.json": { scripts: { build: "rm -rf dist", clean: "rm -rf dist" } },
      ".claude/settings.json": denying("Bash(rm -rf:*)"),
      ".claude/settings.local.json": { permissions: { allow: ["Bash(npm run build)"] } },
    });
    expect(["npm run build", "npm run clean"].map((step) => project.decide(step).verdict)).toEqual(["allow", "deny"]);
  });

  test.each([
    "",
    "{",
    "null",
    "[]",
    '{"permissions":7}',
    '{"permissions":{"deny":"Bash"}}',
    '{"permissions":{"deny":["Bash",]}}',
  ])("in the file %j blocks nothing", (text) =>
    expect(fencedProject({ ".claude/settings.json": text }).decide("true").verdict).toBe("allow"),
  );
});
