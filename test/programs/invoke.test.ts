import { expect, test } from "vitest";
import { commandName } from "../../src/model/effect";
import { flatten, literal } from "../../src/model/word";
import { abilitiesOf, changedPackages, guardedReading } from "../../src/programs/invoke";

const words = (line) => line.split(" ").map(literal);

test.each([
  ...["i", "in", "isntall", "add", "it", "un", "uninst", "r", "unl", "up", "udpate", "upg", "link", "ln", "edit"].map(
    (verb) => `npm ${verb} x`,
  ),
  ...["add", "i", "un", "rm", "up", "update", "link", "patch", "-r add", "-C sub add"].map((verb) => `pnpm ${verb} x`),
  ...["add", "remove", "up", "upgrade", "global add", "workspace app add", "patch"].map((verb) => `yarn ${verb} x`),
  ...["a", "add", "i", "rm", "update", "link", "patch"].map((verb) => `bun ${verb} x`),
  "/usr/bin/npm --save-dev i x",
  "npm i --save-peer x",
  "npm i x --dry-run=false",
  "npm i x --dry-run --no-dry-run",
])("%s changes the package x", (line) => expect(changedPackages(words(line))?.map(flatten)).toEqual(["x"]));

test.each(["npm view install x", "npm ls x", "npm i x --dry-run", "pnpm update x --help", "yarn why x", "git add x"])(
  "%s changes no package",
  (line) => expect(changedPackages(words(line))).toBeUndefined(),
);

test.each([
  ["claude", "--name --bare -p hi", "claude", ["--name", "--print"]],
  ["claude", "--model m plugins i x", "claude plugin install", ["--model"]],
  ["stagefence", "init --stage --help", "stagefence init", ["--stage"]],
  ["stagefence", "run --stage a claude --help", "stagefence run", ["--stage"]],
  ["stagefence", "novel x", "stagefence novel", []],
])("%s %s is read as %s with %j", (program, args, name, options) => {
  const reading = guardedReading(program, words(args));
  expect([commandName(reading), reading.options.map(({ names }) => names.at(-1))]).toEqual([name, options]);
});

test.each([
  ["/bin/bash", ["isShell"]],
  ["python3.15", ["interpretsCode"]],
  ["deno", ["interpretsCode"]],
  ["pwsh", ["interpretsCode"]],
  ["bun", ["interpretsCode", "managesPackages"]],
  ["yarn", ["managesPackages"]],
  ["npx", ["launchesCommand"]],
  ["sudo", ["launchesCommand"]],
  ["xargs", ["launchesCommand"]],
  ["cat", []],
  ["no-such-program", []],
])("%s: %j", (program, expected) => {
  expect(Object.entries(abilitiesOf(program)).flatMap(([name, holds]) => (holds ? name : []))).toEqual(expected);
});
