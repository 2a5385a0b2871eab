import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { WORKFLOW_PATH, workflowText } from "../../src/ci/workflow";
import { scratchProject } from "../support/scratch";
import { runClaude } from "./rig";

test.each([undefined, "file:vendor/stagefence.tgz", 'git+https://example.com/s.git#"x: ${{ y }}'])(
  "actionlint passes the workflow for the source %s",
  (source) => {
    const { root } = scratchProject({ [WORKFLOW_PATH]: workflowText(source) });
    const { status, stdout, error } = spawnSync("actionlint", [WORKFLOW_PATH], { cwd: root, encoding: "utf8" });
    expect({ status, stdout, error }).toEqual({ status: 0, stdout: "" });
  },
);

/** A job's `run` steps as one script. Each has its own shell, as on GitHub, and says how it ended. */
function stepsOf(job: string): string {
  const text =
    workflowText("file:stagefence.tgz")
      .split(/^ {2}(?=\w+:\n {4}[#r])/m)
      .find((part) => part.startsWith(`${job}:`)) ?? "";
  const scripts = [...text.matchAll(/run: \|\n((?: {10}.*\n)+)/g)].map(([, script]) => script);
  return `#!/bin/bash\n${scripts.map((script) => `bash -eo pipefail >&2 <<'STEP'\n{\n${script}} </dev/null\nSTEP\necho $?`).join("\n")}\n`;
}

const logging = (name: string) => `#!/bin/sh\necho "${name} $*" >> {{RUN}}/ran\n`;

function play(job: string, branchPolicy: object, main: readonly string[] = []) {
  return runClaude({
    fixture: true,
    files: {
      ".claude/stagefence.json": { version: 1, deny: ["Bash(terraform:*)"] },
      "../branch.json": branchPolicy,
      "../steps": stepsOf(job),
      "../bin/gh": logging("gh"),
      "../bin/sudo": logging("sudo"),
      // The rig has installed both packages, and has no network.
      "../bin/npm": `#!/bin/sh\n[ "$2" = --global ] && exec ln -sf {{STAGEFENCE}} {{RUN}}/bin\nPATH=\${PATH#*:} exec npm "$@"\n`,
      "../client": '#!/bin/bash\nexec {{CLAUDE}} "${@/#Review pull request 7*/[[rig:main]]}"\n',
    },
    setup: `ln -sf ../client ../bin/claude; git add -A 2>/dev/null; git commit -qm policy; git push -q origin main
      git switch -qc change; cp ../branch.json .claude/stagefence.json; git commit -qam change
      git push -q origin HEAD:refs/pull/7/head; git rev-parse HEAD > ../head; git switch -q main; git branch -qD change`,
    env: {
      NUMBER: "7",
      BASE: "refs/remotes/origin/main",
      STAGEFENCE_SOURCE: "x",
      GITHUB_STEP_SUMMARY: "{{RUN}}/summary",
    },
    command: ["sh", "-c", "HEAD=$(cat ../head) ../steps"],
    agents: { main },
    after: "grep ^gh ../ran; cat ../summary",
  });
}

test("the review job tests and posts under the base branch's policy, and reports", async () => {
  const main = ["npm test", "gh pr merge 7", "gh pr review 7 --comment --body fine"];
  const report = await play("review", { version: 1, mode: "audit" }, main);
  expect(report.stdout, report.stderr).toBe("0\n0\n0\n0\n");
  expect(report.calls.map(({ isError }) => isError)).toEqual([false, true, false]);
  expect(report.stderr).toContain("stagefence: verified");
  expect(report.after).toMatch(/^gh pr review 7 --comment --body fine\n {4}.*\n {4}.*gh pr merge/s);
});

test.each([
  ["loosens", { version: 1 }, "0\n0\n1\n", "is looser"],
  ["tightens", { version: 1, deny: ["Bash(terraform:*)", "WebFetch"] }, "0\n0\n0\n", "no looser"],
])("the policy job on a branch that %s the policy", async (_, policy, endings, summary) => {
  const report = await play("policy", policy);
  expect(report.stdout, report.stderr).toBe(endings);
  expect(report.after).toContain(summary);
});
