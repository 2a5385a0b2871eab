import fc from "fast-check";
import { expect, test } from "vitest";
import { hole, joinAll, literal } from "../../../src/model/word";
import { FAMILIES } from "../../../src/programs/catalogue";
import { invoke } from "../../../src/programs/invoke";
import { compiled } from "../../../src/programs/spec/compile";
import { fuzz } from "../../support/fuzz";
import { runContextIn } from "../outline";
import { sampleProject } from "../sample";

const SURROUNDINGS = runContextIn(sampleProject());

const RUNS = { seed: 3, numRuns: 1000 };
const HOLES = [hole("$x"), hole("$@", "any", true), hole("$n", "number"), hole("*", "name", true)];

const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
const run = (...texts) => invoke(texts.map(literal), SURROUNDINGS);
const isSafe = ({ role, actions }) => role === "reader" && actions.every(({ kind }) => kind === "read");

test("any arguments give every program a role and well-formed actions", () => {
  const piece = fc.oneof(fc.constantFrom(...HOLES, "-", "--", "=", "/", ";", "{}", "docs", ":::"), fc.string());
  const anyWord = fc.array(piece, { maxLength: 3 }).map((parts) => joinAll(parts));
  const lines = FAMILIES.flatMap(Object.entries).map(([names, spec]) => {
    const known = ["--", ...compiled(spec).options.keys(), ...Object.keys(spec.subcommands ?? {})].map(literal);
    const args = fc.array(fc.oneof(fc.constantFrom(...known), anyWord), { maxLength: 8 });
    return args.map((words) => [literal(names.split("|")[0]), ...words]);
  });
  const property = fc.property(fc.oneof(...lines), anyWord, (argv, text) => {
    const { role, actions } = invoke(argv, { ...SURROUNDINGS, input: { text } });
    expect(role).toMatch(/^(plumbing|reader|writer|foreign)$/);
    for (const action of actions) {
      const words = action.argv ?? [action.path ?? action.text ?? action.value ?? []];
      expect(words.length > 0 && words.every((word) => Array.isArray(word) && !word.includes(undefined))).toBe(true);
    }
  });
  fuzz(property, RUNS);
});

/** No generated start may hide the act after it. Enough of them must pass alone, or refusing everything would do. */
function expectNothingHidden(starts, alone, withAct) {
  let passed = 0;
  let tried = 0;
  const hidesNothing = (start) => {
    tried++;
    if (isSafe(alone(start))) passed++;
    return !isSafe(withAct(start));
  };
  fuzz(fc.property(starts, hidesNothing), RUNS);
  expect(passed / tried).toBeGreaterThan(0.2);
}

test("no sed script hides a write on a later line", () => {
  expectNothingHidden(
    textOf([..."sy/|\\[]^:;{}#!,$1abdgpw \n", "s/a/b/", "[:alpha:]"]),
    (text) => run("sed", text),
    (text) => run("sed", `${text}\n\nw out`),
  );
});

test("no awk program hides a command on a later line", () => {
  expectNothingHidden(
    textOf([...'/"\\[]^(){};#<>|$=,1a \n', "print ", "getline ", "if ", "++", "[:alpha:]"]),
    (text) => run("awk", text),
    (text) => run("awk", `${text}\n\nEND { system("id") }`),
  );
});

test("no find expression hides a later -delete", () => {
  const word = fc.constantFrom(..."( ) ! , ; + {} . x -o -name -type -print -exec -newer -fprintf -L".split(" "));
  expectNothingHidden(
    fc.array(word, { maxLength: 10 }),
    (words) => run("find", ...words),
    (words) => run("find", ...words, "-true", "-delete"),
  );
});

// Quadratic work on these would outlast the test runner.
test.each([
  ["sed", "s/[[:"],
  ["sed", "{"],
  ["sed", "a\\\n"],
  ["sed", "s/a/b/;"],
  ["awk", "("],
  ["awk", "a++ / 1\n"],
  ["awk", "/[["],
  ["awk", "getline("],
])("%s reads half a megabyte of %j to its end", (program, unit) => {
  const tail = program === "sed" ? "\n\nw out" : '\n\n{ print > "out" }';
  expect(isSafe(run(program, unit.repeat(500_000 / unit.length) + tail))).toBe(false);
});
