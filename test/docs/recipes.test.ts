import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runExamples } from "../../src/cli/test/examples";
import { lintPolicy } from "../../src/policy/lint/lint";
import { thisMachine } from "../../src/system/disk";
import { POLICY, policyProject } from "../policy/project";
import { blocksIn, page } from "./pages";

/** Each block is a whole file, named in its first line. */
const filesIn = (text) =>
  Object.fromEntries(blocksIn(text, "jsonc").map((block) => /^\/\/ (\S+)\n(.*)/s.exec(block).slice(1)));

const RECIPES = page("how-to/recipes.md")
  .split(/^## /m)
  .slice(1)
  .map((section) => [section.split("\n")[0], filesIn(section)]);

const REPOSITORY = { ".git/HEAD": "ref: refs/heads/main\n", ".git/refs/heads/main": `${"1".repeat(40)}\n` };

/** Runs `stagefence test`, which must pass, and gives how many examples came from files and not from the bundle. */
function examplesPassed(project, cwd = project.root) {
  const { status, stdout } = project.cli(["test", "--json"], { cwd });
  const { examples } = JSON.parse(stdout);
  expect(examples.filter((example) => example.status !== "passed")).toEqual([]);
  expect(status).toBe(0);
  return examples.filter(({ file }) => file.startsWith("/")).length;
}

/** The same in this process, for a policy that must also pass the lint. */
function ownExamplesPassed({ load, env }) {
  const policy = load();
  const outcomes = runExamples(policy, thisMachine(env));
  expect(outcomes.filter(({ status }) => status === "failed").map(({ example }) => example)).toEqual([]);
  expect(lintPolicy(policy)).toEqual([]);
  return outcomes.filter(({ example }) => example.file === policy.file).length;
}

test.each(RECIPES)("the recipe: %s", (_title, files) => {
  const project = policyProject({ ...files, ...REPOSITORY });
  expect(ownExamplesPassed(project)).toBeGreaterThan(4);
});

test.each(["reference/policy.md", "reference/stages.md", "how-to/describe-a-program.md"])(
  "the policy shown in %s",
  (name) => {
    const blocks = blocksIn(page(name), "jsonc");
    for (const policy of name.startsWith("reference/") ? blocks : blocks.slice(0, 1)) {
      ownExamplesPassed(policyProject({ [POLICY]: policy }));
    }
  },
);

describe("the recipe: a shared package, packed and installed in two repositories", () => {
  const { [POLICY]: adding, ...packageFiles } = filesIn(page("how-to/share-a-policy.md"));
  const lifting = {
    extends: "@acme/agent-policy",
    stages: {
      implement: { allow: "Bash, Bash(terraform apply:*), Bash(./apply.sh), Edit, Read(.env)", unattended: true },
    },
  };
  const author = policyProject(packageFiles);
  const repos = {
    adds: policyProject({ [POLICY]: adding, "package.json": {} }),
    lifts: policyProject({ [POLICY]: lifting, "package.json": {}, "apply.sh": "#!/bin/sh\nterraform apply\n" }),
  };
  const npm = ({ root, env }, ...args) =>
    execFileSync("npm", [...args, "--offline", "--silent"], { cwd: root, env, encoding: "utf8" }).trim();
  const run = (repo, command) => repos[repo].hook(repos[repo].payload("Bash", { command }));
  let uninstalled = {};

  beforeAll(() => {
    uninstalled = run("adds", "ls");
    const tarball = join(author.root, npm(author, "pack", "./agent-policy"));
    for (const repo of Object.values(repos)) npm(repo, "install", "--save-dev", "--no-audit", tarball);
  });

  test("its examples pass in its own folder", () => {
    expect(examplesPassed(author, join(author.root, "agent-policy"))).toBe(3);
  });

  test("its examples pass beside a repository's own", () => expect(examplesPassed(repos.adds)).toBe(5));

  test("before the install, calls are blocked with the fix", () => {
    expect(uninstalled).toMatchObject({ status: 2, stderr: expect.stringContaining("npm install") });
  });

  test.each([
    ["adds", "terraform apply", 2, "CI applies changes"],
    ["adds", "touch migrations/1.sql", 2, "The database team"],
    ["adds", "touch vendor/a", 2, "Edit(/vendor/**)"],
    ["adds", "terraform plan", 0, ""],
    ["lifts", "terraform apply", 2, "CI applies changes"],
    ["lifts", "./apply.sh", 2, "CI applies changes"],
    ["lifts", "touch migrations/1.sql", 2, "The database team"],
    ["lifts", "cat .env", 2, "holds secrets"],
    ["lifts", "git push", 2, "Bash(git push:*)"],
    ["lifts", "touch vendor/a", 0, ""],
  ])("in the one that %s a rule, %s exits %i", (repo, command, status, text) => {
    expect(run(repo, command)).toMatchObject({ status, stderr: expect.stringContaining(text) });
  });
});
