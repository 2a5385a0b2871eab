// Each row lists the programs that real bash started. differential.long.test.ts runs the rows in bash again.
import { expect, test } from "vitest";
import { textOf } from "../../src/model/word";
import { effectsIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject();

/** bash runs these up to their syntax error. We refuse them whole. */
const UNPARSED = ["error-later", "error-in-backtick"];

/** These also give `unknown`: they evaluate a command's output as arithmetic or as a prompt, or export a variable. */
const UNKNOWN = [
  ...[
    "heredoc-param",
    "arith-sub",
    "arith-cmd",
    "arith-old",
    "arith-for",
    "arith-index",
    "arith-dquote",
    "arith-squote",
  ],
  ...["arith-junk", "arith-cmd-squote", "arith-var", "param-slice", "param-index", "param-index-squote", "array-index"],
  ...["array-index-squote", "array-keyed", "env-sub", "test-eq", "printf-v", "prompt"],
  ...[0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 17].map((number) => `parser-miss-${number}`),
  ...[22, 23, 24, 25, 26, 27, 28, 29, 30].map((number) => `parser-miss-${number}`),
];

const rows = rowsOf("bash-ran");

test.each(rows.filter(({ id }) => !UNPARSED.includes(id)))("$id: $command", ({ id, command, ran }) => {
  const effects = effectsIn(project, command);
  const found = effects.flatMap(({ kind, argv }) => (kind === "run" ? [textOf(argv[0])] : []));
  expect(ran.filter((program) => !found.includes(program))).toEqual([]);
  expect(effects.some(({ kind }) => kind === "unknown")).toBe(UNKNOWN.includes(id));
});

test.each(UNPARSED)("%s is refused", (id) => {
  const { command } = rows.find((row) => row.id === id);
  expect(() => effectsIn(project, command)).toThrow("does not parse as bash");
});
