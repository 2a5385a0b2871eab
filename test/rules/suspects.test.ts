import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects";
import { thisMachine } from "../../src/io/disk";
import { gradeOf } from "../../src/policy/judge";
import { parseRule } from "../../src/policy/rule";
import { rulesFor } from "../../src/policy/rule-index";
import { suspectsFor } from "../../src/policy/rule-suspects";
import { callIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({}, { fixture: true });
symlinkSync("src", join(project.root, "alias"));
const machine = thisMachine(project.env);
const context = { root: project.root, machine, programs: {} };

const rules = [
  ...["git push:*", "git push", "git push * --force", "git stage:*", "git log -p:*", "git bisect:*", "git pu*"],
  ...["git -C * push", "git stash drop:*", "git frobnicate:*", "git push | sh", "/usr/bin/git commit:*", "git * main"],
  ...["npm i:*", "npm run:*", "cargo publish:*", "gh pr merge:*", "docker run:*", "rm src:*", "sudo git:*", "git:*"],
]
  .map((command) => `Bash(${command})`)
  .concat("Edit(src/**)", "Edit(alias/*.ts)", "Edit(*.md)", "Read(.env)", "Read(/src/[a-m]*)", "Edit(//etc)", "Edit")
  .map((text) => parseRule(text, { file: "test", shared: false }));

const effectsIn = (call) => effectsOf(callIn(project.root, call), machine);
const suspectsOf = (call, kind) =>
  effectsIn(call)
    .filter((effect) => effect.kind === kind)
    .flatMap((effect) => suspectsFor(effect, rules, context).map(({ text }) => text));

test("rules for another subcommand or another folder are passed over", () => {
  expect(suspectsOf("npm install", "run")).toEqual(["Bash(npm i:*)"]);
  expect(suspectsOf("touch other/a.md", "write")).toEqual(["Edit(*.md)", "Edit"]);
});

const TRICKY = [
  ...["git add .", "git -C $dir log", "git $opts log", 'git "push a" --force', "git bisect run git log", "npm test"],
  ...["git -c alias.x=push x", "git subtree push", "git-push", "cargo +nightly publish", "sudo git log", "$git log"],
  ...["git rebase -x 'git log' main", "docker container run x", "git stash", "git frobnicate", "npm exec git log"],
  ...[
    "touch alias/a.ts",
    "rm -r src",
    "rm -r .",
    "touch $x/a.md",
    "cat src/../.env",
    "Edit(.claude/worktrees/w/src/a)",
  ],
];

test("no rule that is passed over would have matched", () => {
  const cases = ["no-push", "read-only"].flatMap(rowsOf).map(({ command }) => command);
  const effects = [...TRICKY.map(effectsIn), ...cases.map(effectsIfParsed)].flat();
  const passedOver = effects.flatMap((effect) => {
    const suspects = suspectsFor(effect, rules, context);
    return rulesFor(effect, rules).flatMap((rule) => (suspects.includes(rule) ? [] : [{ effect, rule }]));
  });
  expect(passedOver.length).toBeGreaterThan(1000);
  const missed = passedOver.filter(({ effect, rule }) => gradeOf(rule, effect, context) !== "never");
  expect(missed.map(({ effect, rule }) => `${rule.text}: ${effect.origin.clause}`)).toEqual([]);
});

function effectsIfParsed(command) {
  try {
    return effectsIn(command);
  } catch (error) {
    if (error.kind !== "syntax") throw error;
    return [];
  }
}
