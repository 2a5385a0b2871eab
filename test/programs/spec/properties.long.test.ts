import fc from "fast-check";
import { expect, test } from "vitest";
import { hole, joinAll, literal } from "../../../src/model/word";
import { FAMILIES } from "../../../src/programs/catalogue";
import { invoke } from "../../../src/programs/invoke";
import { compiled } from "../../../src/programs/spec/compile";
import { fuzz } from "../../support/fuzz";
import { SURROUNDINGS } from "../table";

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

test("no sed script hides a write on a later line", () => {
  const script = textOf([..."sy/|\\[]^:;{}#!,$1abdgpw \n", "s/a/b/", "[:alpha:]"]);
  fuzz(
    fc.property(script, (text) => !isSafe(run("sed", `${text}\n\nw out`))),
    RUNS,
  );
});

test("no awk program hides a command on a later line", () => {
  const program = textOf([...'/"\\[]^(){};#<>|$=,1a \n', "print ", "getline ", "if ", "++", "[:alpha:]"]);
  fuzz(
    fc.property(program, (text) => !isSafe(run("awk", `${text}\n\nEND { system("id") }`))),
    RUNS,
  );
});

test("no find expression hides a later -delete", () => {
  const word = fc.constantFrom(..."( ) ! , ; + {} . x -o -name -type -print -exec -newer -fprintf -L".split(" "));
  fuzz(
    fc.property(fc.array(word, { maxLength: 10 }), (words) => !isSafe(run("find", ...words, "-true", "-delete"))),
    RUNS,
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
