import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch";
import { loaded, POLICY, policyProject, texts } from "./project";

const USER = `~/${POLICY}`;

describe("finding the policy", () => {
  test("with none, the built-in stages serve from the repository's root", () => {
    const { root, load } = policyProject({ "a/b/keep": "" });
    const policy = load(join(root, "a/b"));
    expect(policy).toMatchObject({ root, file: undefined, mode: "enforce", defaultStage: undefined, sources: [] });
    expect(policy.stageNames).toEqual(expect.arrayContaining(["read-only", "plan", "review", "implement", "release"]));
  });

  test("the nearest one above serves, and gives the root", () => {
    const { root, load } = policyProject({ [POLICY]: {}, [`a/${POLICY}`]: { mode: "audit" }, "a/b/keep": "" });
    expect(load(join(root, "a/b"))).toMatchObject({ root: join(root, "a"), mode: "audit" });
  });

  test("the search stops at the repository's root", () => {
    const { root, load } = policyProject({ [POLICY]: {}, "vendor/lib/.git": "gitdir: elsewhere" });
    expect(load(join(root, "vendor/lib"))).toMatchObject({ root: join(root, "vendor/lib"), file: undefined });
  });

  test("outside a repository it goes on upward", () => {
    const folder = scratchFolder();
    writeFiles(folder, { [POLICY]: {}, "a/keep": "" });
    expect(policyProject().load(join(folder, "a")).root).toBe(folder);
  });

  test("a link into a repository finds its policy", () => {
    const { root, folder, load } = policyProject({ [POLICY]: {}, "a/keep": "" });
    symlinkSync(join(root, "a"), join(folder, "link"));
    expect(load(join(folder, "link")).file).toBe(join(root, POLICY));
  });

  test("a given file replaces the project's, even a broken one, and keeps its root", () => {
    const { root, load } = policyProject({ [POLICY]: "{", "try/next.json": { mode: "audit" } });
    expect(load(root, "try/next.json")).toMatchObject({ root, mode: "audit", file: join(root, "try/next.json") });
    expect(() => load(root, "none.json")).toThrow("no such policy file");
  });
});

describe("the user's policy", () => {
  const mine = { mode: "audit", defaultStage: "plan", extends: "./more.json", deny: "WebSearch" };
  const files = { [USER]: mine, "~/.claude/more.json": { deny: "WebFetch" } };

  test("serves whole where the project has none", () => {
    const { root, home, load } = policyProject(files);
    expect(load()).toMatchObject({ root, file: join(home, POLICY), mode: "audit", defaultStage: "plan" });
    expect(load().user).toBeUndefined();
  });

  test("does not make the home folder a project's root", () => {
    const { home, load } = policyProject({ ...files, "~/notes/keep": "" });
    expect(load(join(home, "notes"))).toMatchObject({ root: join(home, "notes"), defaultStage: "plan" });
  });

  test("otherwise gives only its top-level deny, under its own mode", () => {
    const policy = loaded({}, files);
    expect(policy).toMatchObject({ mode: "enforce", defaultStage: undefined, deny: [], user: { mode: "audit" } });
    expect(policy.user.deny.map(({ text, source }) => [text, source.shared])).toEqual([
      ["WebFetch", true],
      ["WebSearch", true],
    ]);
  });

  test("blocks when it is broken", () => {
    const { home, fault } = policyProject({ [POLICY]: {}, [USER]: "{" });
    expect(fault().files).toEqual([join(home, POLICY)]);
  });
});

describe("a stage's single values", () => {
  const parents = { open: { deny: "WebFetch" }, asks: { default: "ask" }, reads: { readOnlyCommands: true } };

  test.each([
    [{}, "allow", "allow"],
    [{ allow: [], deny: "" }, "allow", "allow"],
    [{ deny: "Edit", ask: "Bash" }, "allow", "allow"],
    [{ allow: "Read" }, "deny", "deny"],
    [{ readOnlyCommands: true }, "deny", "deny"],
    [{ readOnlyCommands: false }, "allow", "allow"],
    [{ allow: "Read", default: "ask" }, "ask", "ask"],
    [{ opaque: "ask" }, "allow", "ask"],
    [{ extends: "implement", allow: "Read" }, "allow", "allow"],
    [{ extends: "open", allow: "Read" }, "deny", "deny"],
    [{ extends: "asks", allow: "Read" }, "ask", "ask"],
    [{ extends: "reads", readOnlyCommands: false }, "deny", "deny"],
    [{ extends: "read-only", default: "ask" }, "ask", "ask"],
    [{ extends: ["read-only", "implement"] }, "deny", "deny"],
    [{ extends: "implement, read-only" }, "deny", "deny"],
    [{ extends: ["implement", "review-posting"] }, "allow", "allow"],
  ])("%j has default %s and opaque %s", (own, fallback, opaque) => {
    expect(loaded({ stages: { ...parents, own } }).stage("own")).toMatchObject({ default: fallback, opaque });
  });

  test("flags are inherited until a stage sets them", () => {
    const policy = loaded({ stages: { a: { extends: "review" }, b: { extends: "a", unattended: false } } });
    expect(policy.stage("a")).toMatchObject({ unattended: true, readOnlyCommands: true, description: undefined });
    expect(policy.stage("b").unattended).toBe(false);
  });
});

describe("a stage's lists", () => {
  test("add up in order, once each, with the nearest reason", () => {
    const own = { extends: ["a", "b"], deny: [{ rule: ["WebFetch", "Agent"], reason: "near" }] };
    const stages = { root: { deny: "WebFetch" }, a: { extends: "root", deny: "Skill" }, b: { extends: "root" }, own };
    const { deny } = loaded({ stages }).stage("own");
    expect(deny.map(({ text, reason }) => `${text} ${reason}`)).toEqual([
      "WebFetch near",
      "Skill undefined",
      "Agent near",
    ]);
  });

  test("one with a built-in's name adds to it, and so to those that extend it", () => {
    const policy = loaded({ stages: { "read-only": { extends: "read-only", allow: "Skill" } } });
    expect(texts(policy.stage("review").allow)).toEqual(expect.arrayContaining(["Read", "Skill"]));
  });

  test("a name that every object has is a name like any other", () => {
    expect(texts(loaded({ stages: { constructor: { deny: "Edit" } } }).stage("constructor").deny)).toEqual(["Edit"]);
    for (const name of ["constructor", "__proto__"]) expect(() => loaded({}).stage(name)).toThrow("No stage is named");
  });

  test.each([
    ["ls", { tool: "Bash", subject: "ls" }],
    ["Edit(docs/a (1).md)", { tool: "Edit", subject: "docs/a (1).md" }],
    ["task(Explore)", { tool: "Agent", subject: "Explore" }],
    ["TodoWrite", { tool: "TodoWrite", subject: "" }],
    ["mcp__db__query", { tool: "mcp__db__query", subject: "" }],
    ["f() (ls)", { tool: "Bash", subject: "f() (ls)" }],
    ["Rscript a.R", { tool: "Bash", subject: "Rscript a.R" }],
    [
      { command: "git push", agent: "lead" },
      { tool: "Bash", subject: "git push", agent: "lead" },
    ],
    [
      { tool: "read", subject: ".env" },
      { tool: "Read", subject: ".env" },
    ],
  ])("the example %j", (entry, call) => {
    const policy = loaded({ stages: { own: { extends: "read-only", examples: { ask: entry } } } });
    expect(policy.stage("own").examples).toEqual([{ ...call, expect: "ask", file: policy.file }]);
  });
});

test.each([
  ["logs", ({ root }) => join(root, "logs")],
  ["~/logs", ({ home }) => join(home, "logs")],
  ["/var/logs/", () => "/var/logs"],
])("the log folder %s is made absolute", (folder, absolute) => {
  const project = policyProject({ [POLICY]: { log: { folder, maxMegabytes: 5 } } });
  expect(project.load().log).toEqual({ folder: absolute(project), maxMegabytes: 5 });
});
