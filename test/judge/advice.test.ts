import { symlinkSync, unlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { callIn, decisionIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const stages = {
  tests: { extends: "read-only", allow: ["Bash(pytest:*)", "Edit(docs/**)", "WebFetch(domain:example.com)"] },
  scratch: { extends: "read-only", allow: ["Edit(//tmp/**)"] },
  bare: { allow: ["Bash(touch:*)"] },
  strict: { extends: "read-only", ask: ["Bash(deploy:*)"] },
};
const project = scratchProject({
  ".claude/stagefence.json": { stages, agents: { critic: "review" } },
  "docs/a": "",
  "src/a": "",
});

test.each([
  ["tests", "PYTHONPATH=src pytest", "allowed without setting `PYTHONPATH`"],
  ["tests", "echo x > /tmp/a.txt", "You may write to `docs/**`."],
  ["tests", "WebFetch(https://other.org)", "Allowed instead: WebFetch(domain:example.com)"],
  ["scratch", "touch /srv/a", "Scratch files go in /tmp."],
  ["bare", "touch /tmp/a.txt", "No scratch file can be written"],
  ["read-only", "rg --pre=cat x src", "allowed without `--pre=cat`"],
  ["review", "gh pr close 1", "`gh pr review`"],
  ["read-only", "ls && npm test", "Its other commands are allowed."],
  ["read-only", "npm test; ls; make", "Also refused: `make`."],
  ["release", "git push -f", "Go on without it."],
])("in %s, the refusal of %j says %j", (stage, call, words) => {
  const next = decisionIn(project, stage, call).message.split("\n").at(-1);
  expect(next).toContain("nothing in this call ran.");
  expect(next).toContain(words);
});

test("an ask is kept beside a default deny", () => {
  const hinted = decisionIn(project, "strict", "runner exec deploy now").rulings;
  expect(hinted.map(({ verdict, basis }) => `${verdict} ${basis}`)).toEqual(
    expect.arrayContaining(["ask rule", "deny default"]),
  );
});

test.each([
  ["implement", false],
  ["review", true],
])("in %s, a call of a subagent mapped to review is approved: %s", (stage, approved) => {
  const decision = decisionIn(project, stage, "git log", { agentType: "critic", ancestors: [] });
  expect(decision).toMatchObject({ verdict: "allow", approved });
});

test("a fence that stays open sees a symlink that was re-pointed", () => {
  const fence = openFence({ cwd: project.root, env: project.env, stage: "tests" });
  const write = () => fence.decide(callIn(project.root, "Write(docs/link/new)")).verdict;
  symlinkSync(".", `${project.root}/docs/link`);
  expect(write()).toBe("allow");
  unlinkSync(`${project.root}/docs/link`);
  symlinkSync("../src", `${project.root}/docs/link`);
  expect(write()).toBe("deny");
});
