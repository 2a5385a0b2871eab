import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { faultOf, loaded, POLICY, policyProject, texts } from "./project";

const ACME = "node_modules/@acme/policy";

function link(root, path, target) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  symlinkSync(join(root, target), join(root, path));
}

describe("what an entry names", () => {
  const files = {
    [`${ACME}/package.json`]: { exports: { ".": "./index.js" } },
    [`${ACME}/stagefence.json`]: { deny: "Skill(root)" },
    [`${ACME}/strict.json`]: { deny: "Skill(strict)" },
    [`${ACME}/web/stagefence.json`]: { deny: "Skill(web)" },
    "team/base.json": { deny: "Skill(team)" },
    "~/mine.json": { deny: "Skill(mine)" },
  };

  test.each([
    ["@acme/policy", "Skill(root)", true],
    ["@acme/policy/strict.json", "Skill(strict)", true],
    ["@acme/policy/strict", "Skill(strict)", true],
    ["@acme/policy/web", "Skill(web)", true],
    [`../${ACME}`, "Skill(root)", true],
    [" ../team/base.json ", "Skill(team)", false],
    ["..\\team\\base", "Skill(team)", false],
    ["~/mine.json", "Skill(mine)", false],
    ["stagefence/rules/secrets.json", "Read(.env)", true],
    ["stagefence/rules/git-safety", "Bash(git reset --hard:*)", true],
  ])("%j", (specifier, text, shared) => {
    expect(loaded({ extends: specifier }, files).deny[0]).toMatchObject({ text, source: { shared } });
  });

  test.each([
    ["@acme/other", 'extends[0]: the package "@acme/other" is not installed. Run npm install.'],
    ["@acme/policy/lax", "has no lax."],
    ["@acme/policy/../../../team/base.json", "has no ../"],
    ["./none.json", "there is no policy at .claude/none.json."],
    ["local.json", 'Did you mean "./local.json"?'],
    ["read-only", "That is a built-in stage."],
    ["secrets", 'Did you mean "stagefence/rules/secrets.json"?'],
    ["stagefence/rules/secret.json", 'Did you mean "stagefence/rules/secrets.json"?'],
    ["stagefence/rules/constructor", "ships no rule pack"],
    ["https://example.com/p.json", "names no package or file"],
    ["", "names no package or file"],
    ["./stagefence.json", "in a cycle: .claude/stagefence.json → .claude/stagefence.json"],
  ])("%j blocks", (specifier, text) => {
    expect(faultOf({ extends: [specifier] }, { ...files, ".claude/local.json": {} }).text).toContain(text);
  });

  test("a cycle names its files, each of which may be mended", () => {
    const { text, files } = faultOf(
      { extends: "../a" },
      { "a.json": { extends: "./b" }, "b.json": { extends: "./a" } },
    );
    expect(text).toMatch(/^b\.json:2: extends: .* cycle: a\.json → b\.json → a\.json/);
    expect(files).toHaveLength(3);
  });

  test("a fault inside a package names the package's file", () => {
    const { text } = faultOf({ extends: "@acme/policy" }, { [`${ACME}/stagefence.json`]: { dny: [] } });
    expect(text).toContain(`${ACME}/stagefence.json:2: dny`);
  });
});

describe("layouts", () => {
  test("npm: a nested dependency beats the hoisted one", () => {
    const policy = loaded(
      { extends: "@acme/policy" },
      {
        [`${ACME}/stagefence.json`]: { extends: "base" },
        [`${ACME}/node_modules/base/stagefence.json`]: { deny: "Skill(nested)" },
        "node_modules/base/stagefence.json": { deny: "Skill(hoisted)" },
      },
    );
    expect(texts(policy.deny)).toEqual(["Skill(nested)"]);
  });

  test("pnpm: a package's dependencies lie beside its real folder", () => {
    const store = "node_modules/.pnpm";
    const { root, load } = policyProject({
      [POLICY]: { extends: "@acme/policy" },
      [`${store}/policy@1/${ACME}/stagefence.json`]: { extends: "base" },
      [`${store}/base@1/node_modules/base/stagefence.json`]: { deny: "Skill(base)" },
    });
    link(root, ACME, `${store}/policy@1/${ACME}`);
    link(root, `${store}/policy@1/node_modules/base`, `${store}/base@1/node_modules/base`);
    expect(texts(load().deny)).toEqual(["Skill(base)"]);
    expect(load().sources).toEqual(expect.arrayContaining([join(root, ACME), join(root, store, "policy@1", ACME)]));
  });

  test("a workspace: the package is a link at the top, and all that it extends is shared", () => {
    const { root, load } = policyProject({
      [`apps/web/${POLICY}`]: { extends: "@acme/policy" },
      "packages/policy/stagefence.json": { extends: "./more.json" },
      "packages/policy/more.json": { deny: "Edit(/db/**)" },
    });
    link(root, ACME, "packages/policy");
    const source = { file: join(root, "packages/policy/more.json"), shared: true };
    expect(load(join(root, "apps/web")).deny.map((rule) => rule.source)).toEqual([source]);
  });

  test("a linked git worktree uses the main checkout's packages", () => {
    const { root, folder, env, load } = policyProject({
      [`app/${POLICY}`]: { extends: "@acme/policy" },
      [`app/${ACME}/stagefence.json`]: { deny: "Skill(main)" },
    });
    rmSync(join(root, ".git"), { recursive: true });
    const commit = "git -c user.name=test -c user.email=test@example.com commit -qm start";
    const script = `git init -q && git add app/.claude && ${commit} && git worktree add -q ../linked`;
    execFileSync("bash", ["-c", script], { cwd: root, env });
    const policy = load(join(folder, "linked/app"));
    expect([policy.root, texts(policy.deny)]).toEqual([join(folder, "linked/app"), ["Skill(main)"]]);
  });
});

describe("combining", () => {
  const shared = (policy) => ({ [`${ACME}/stagefence.json`]: policy });

  test("a diamond is read once", () => {
    const files = {
      "a.json": { extends: "./d.json", deny: "Skill(a)" },
      "b.json": { extends: "./d.json", deny: "Skill(b)" },
      "d.json": { deny: "Skill(d)", stages: { own: { examples: { allow: "ls" } } } },
    };
    const policy = loaded({ extends: ["../a.json", "../b.json"] }, files);
    expect(texts(policy.deny)).toEqual(["Skill(d)", "Skill(a)", "Skill(b)"]);
    expect(policy.stage("own").examples).toHaveLength(1);
  });

  test.each([
    [{ extends: ["../plan", "../review"] }, "review"],
    [{ extends: ["../plan", "../via-review"] }, "plan"],
    [{ extends: ["../via-review", "../plan"] }, "plan"],
    [{ extends: ["../over-review", "../review"] }, "release"],
    [{ extends: "../plan", defaultStage: "implement" }, "implement"],
  ])("the nearest file sets a single value: %j", (policy, defaultStage) => {
    const files = {
      "plan.json": { defaultStage: "plan" },
      "review.json": { defaultStage: "review" },
      "via-review.json": { extends: "./review" },
      "over-review.json": { extends: "./review", defaultStage: "release" },
    };
    expect(loaded(policy, files).defaultStage).toBe(defaultStage);
  });

  test("stages, agents, programs and settings combine key by key", () => {
    const policy = loaded(
      {
        extends: "@acme/policy",
        stages: { ci: { allow: "Read" } },
        agents: { lead: { delegates: "tester" }, writer: "plan" },
        programs: { mine: {} },
        inherit: { frontmatter: false },
      },
      shared({
        mode: "audit",
        stages: { ci: { default: "ask", deny: "WebFetch" } },
        agents: { lead: { stage: "ci", delegates: ["builder"] }, writer: "review" },
        programs: { "acme|ac": { is: "reader" } },
        inherit: { settings: false },
      }),
    );
    expect(policy).toMatchObject({ mode: "audit", inherit: { settings: false, frontmatter: false } });
    expect(policy.stage("ci")).toMatchObject({
      default: "ask",
      allow: [{ text: "Read" }],
      deny: [{ text: "WebFetch" }],
    });
    expect(policy.programs).toEqual({ "acme|ac": { is: "reader" }, mine: {} });
    expect(Object.fromEntries(policy.agents)).toEqual({
      lead: { stage: "ci", delegates: ["builder", "tester"] },
      writer: { stage: "plan", delegates: [] },
    });
  });

  test("repeating a shared deny does not make it the repository's own", () => {
    const policy = loaded({ extends: "@acme/policy", deny: "WebFetch" }, shared({ deny: "WebFetch" }));
    expect(policy.deny.map(({ source }) => source.shared)).toEqual([true]);
  });

  test("a repository cannot replace a shared spec, by any of its names", () => {
    const { text } = faultOf(
      { extends: "@acme/policy", programs: { ac: {} } },
      shared({ programs: { "acme|ac": {} } }),
    );
    expect(text).toContain("a shared spec cannot be replaced");
  });
});
