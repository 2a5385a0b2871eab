import { expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects";
import { flatten, showWord, textOf } from "../../src/model/word";
import { callFor } from "../../src/rules/calls";
import { thisMachine } from "../../src/system/disk";
import { effectsIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({
  ".git/HEAD": "ref: refs/heads/main\n",
  ".git/refs/heads/main": `${"1".repeat(40)}\n`,
  ".git/refs/heads/old": `${"2".repeat(40)}\n`,
  ".git/config": '[remote "origin"]\nurl = https://git.example/a.git\n',
  "sub/.git/HEAD": "ref: refs/heads/inner\n",
  "src/a": "",
  "prod.sh": "export P=prod\n",
  "switch.sh": "#!/bin/sh\ngit switch old\n",
});
project.env.INHERITED = "yes";

const shown = (word) => (word === undefined ? "none" : flatten(word).replace(project.root, ".").replaceAll("\0", "?"));

/** What the states of the command `k` hold, sorted. */
function statesOf(command, read) {
  const runs = effectsIn(project, command).filter(({ argv }) => argv && textOf(argv[0]) === "k");
  return [...new Set(runs.flatMap(({ origin }) => origin.states.map((state) => shown(read(state)))))].sort();
}

test.each([
  ["k", "main"],
  ["git switch old && k", "old"],
  ["git switch old || k", "main"],
  ["git switch old; k", "main", "old"],
  ["git switch old || exit; k", "old"],
  ["git checkout -b a && git switch -c b && k", "b"],
  ["k; git switch old", "main"],
  ["(git switch old) && k", "old"],
  ["(git switch old && exit 0; false); k", "main", "old"],
  ["x=$(git switch old); k", "main", "old"],
  ["git switch old | cat && k", "main", "old"],
  ["git switch old & k", "main", "old"],
  ["bash -c 'git switch old' && k", "old"],
  ["env git switch old && bash -c k", "old"],
  ["./switch.sh && k", "old"],
  ["if j; then git switch old; else k; fi", "main"],
  ["while j; do k; git switch old; done", "main", "old"],
  ["for b in a b; do git switch -c $b || exit; k; done", "a", "b"],
  ['git switch "$b" && k', "?"],
  ["git switch --detach && k", "none"],
  ["git -C sub switch -c a && k", "main"],
  ["git -C sub switch -c a && cd sub && k", "a"],
  ["cd sub && k", "inner"],
  ['cd "$d" && k', "?"],
  ["ssh host k", "?"],
])("the branch in %j", (command, ...expected) =>
  expect(statesOf(command, (state) => state.branch())).toEqual(expected),
);

test.each([
  ["k", "P", "none"],
  ["k", "INHERITED", "yes"],
  ["P=a k", "P", "a"],
  ["P=a j; k", "P", "none"],
  ["P=a; k", "P", "none"],
  ["INHERITED=no; k", "INHERITED", "no"],
  ["export P=a; bash -c k", "P", "a"],
  ["env P=a k", "P", "a"],
  ["(export P=a); k", "P", "none"],
  ["j && export P=a; k", "P", "?"],
  ["for p in a b; do P=$p k; done", "P", "a", "b"],
  [". ./prod.sh; bash -c k", "P", "prod"],
  ["unset INHERITED; k", "INHERITED", "none"],
  ["env -i k", "INHERITED", "none"],
  ["ssh host k", "INHERITED", "?"],
])("in %j the variable %s", (command, name, ...expected) => {
  expect(statesOf(command, (state) => state.variable(name))).toEqual(expected);
});

test.each([
  ["cd src && k", "./src"],
  ["cd src; k", ".", "./src"],
  ["(cd src); k", "."],
  ["env -C src k", "./src"],
])("the folder in %j", (command, ...expected) => expect(statesOf(command, ({ cwd }) => cwd)).toEqual(expected));

test("a command that may run in two folders is listed once", () => {
  expect(effectsIn(project, "cd src; k").filter(({ kind }) => kind === "run")).toHaveLength(2);
});

test.each([
  ["j | X=1 k a >f; j", "X=1 k a >f"],
  ["j; env bash -c 'j; k' && j", "env bash -c 'j; k'"],
  ['if j; then echo "$(k)"; fi', 'echo "$(k)"'],
  ["k; j; k a; k", "k", "k a", "k"],
  ["for x in $(k); do j; done", undefined],
])("the span of k in %j", (command, ...expected) => {
  const runs = effectsIn(project, command).filter(({ argv }) => argv && textOf(argv[0]) === "k");
  expect(runs.map(({ origin: { span } }) => span && command.slice(span.start, span.end))).toEqual(expected);
});

test.each([
  ["git push origin HEAD", "main"],
  ["git switch old && git push origin HEAD", "old"],
  ["git switch old; git push origin HEAD", "old", "main"],
])("%j amounts to its push", (command, ...expected) => {
  const acts = effectsIn(project, command).flatMap(({ amountsTo }) => amountsTo ?? []);
  expect(acts.map(({ branch }) => showWord(branch)).sort()).toEqual(expected.sort());
});

const toolEffects = (call) => effectsOf(call, thisMachine(project.env));

test.each([
  ["https://Docs.Example./a", "docs.example"],
  ["https://docs.example@evil.example:8/a", "evil.example"],
  ["no address", "?"],
])("WebFetch(%s) reaches %s", (url, host) => {
  const [, network] = toolEffects(callFor("WebFetch", url, { cwd: project.root }));
  expect(shown(network.host)).toBe(host);
});

test.each([
  [undefined, [], []],
  ["*.{ts,js} docs/*,a", ["*.{ts,js}", "docs/*", "a"], []],
  ["*.md !a.md", ["*.md"], ["a.md"]],
  ["!.env *", ["*"], []],
])("the Grep tool's glob %j", (glob, include, exclude) => {
  const call = callFor("Grep", ".", { cwd: project.root });
  const [{ sweep }] = toolEffects({ ...call, intents: [{ ...call.intents[0], search: { glob } }] });
  expect(sweep).toMatchObject({ include, exclude: [".git/", ...exclude] });
});

test.each([
  ["echo > /dev/tcp/Files.example/80", "files.example"],
  ['exec 3<>"/dev/udp/$h/53"', "?"],
])("%j reaches %s", (command, host) => {
  expect(effectsIn(project, command).flatMap((effect) => (effect.host ? shown(effect.host) : []))).toEqual([host]);
});
