import { describe, expect, test } from "vitest";
import { FAMILIES } from "../../../src/programs/catalogue";
import { invoke, readingOf } from "../../../src/programs/invoke";
import { compiled } from "../../../src/programs/spec/compile";
import { SURROUNDINGS, summary, words } from "../table";

const TEAM = {
  tool: {
    is: "reader",
    ignore: "-v|--verbose -NUM -k= --pair== --colour=?",
    options: { "-o|--output=": "output", "-C=": "chdir", "--fix": "write-inside", "--helper=": "command" },
    operands: "text read...",
  },
  closed: { is: "reader", ignore: "-v", operands: "text..." },
  open: { is: "reader", ignore: "*", operands: "text..." },
  modes: { ignore: "* -l", operands: "text...", when: { "-l": { is: "reader" }, "0": { is: "reader" } } },
  family: { ignore: "-R=", subcommands: { "list|ls": { is: "reader", ignore: "*", operands: "text..." } } },
  builds: { options: { "-C=": "chdir" }, operands: "text..." },
  idle: { is: "writer", operands: "write..." },
};

test.each([
  ["tool -v5 -kv --pair a b --colour p f", "reader; read f"],
  ["tool p -vo out -C dir", "reader; chdir dir; write out"],
  ["tool p -oout", "reader; write out"],
  ["tool p --out=out", "reader; write out"],
  ["tool p -o -", "reader"],
  ["tool p -- -o", "reader; read -o"],
  ["tool --fix", "reader; write ./…"],
  ["tool --helper=cat", "foreign; shell cat"],
  ["tool --verb", "foreign"],
  ["tool -z", "foreign"],
  ["tool p $x", "reader; read $x; unknown"],
  ["tool p $rev", "reader; read $rev"],
  ["tool -k $x", "reader"],
  ["tool -k $@", "reader; unknown"],
  ["closed $x", "foreign"],
  ["open -z $@", "reader"],
  ["modes", "reader"],
  ["modes -l a", "reader"],
  ["modes $@", "foreign"],
  ["family -R $x ls $@", "reader"],
  ["family -R $@ ls", "reader; unknown"],
  ["family other", "foreign"],
  ["builds $x", "foreign"],
  ["idle", "foreign"],
])("%s: %s", (line, expected) => {
  expect(summary(invoke(words(line), SURROUNDINGS, TEAM))).toBe(expected);
});

test.each([
  ["rm -- a", ["--"]],
  ["tar xf a", ["-x", "-f"]],
  ["find . -name -delete", ["-name"]],
])("deny rules see the options of %s", (line, expected) => {
  expect(readingOf(words(line)).options.map(({ names }) => names[0])).toEqual(expected);
});

describe("the built-in specs", () => {
  const entries = FAMILIES.flatMap(Object.entries);

  test("describe each program once", () => {
    const names = entries.flatMap(([key]) => key.split("|"));
    expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
  });

  const withSubcommands = (spec) => [spec, ...Object.values(spec.subcommands ?? {}).flatMap(withSubcommands)];
  const specs = [...new Set(entries.flatMap(([, spec]) => withSubcommands(spec)))];

  test("describe each subcommand once", () => {
    const lists = specs.map(({ subcommands = {} }) => Object.keys(subcommands).flatMap((key) => key.split("|")));
    expect(lists.flatMap((names) => names.filter((name, at) => names.indexOf(name) !== at))).toEqual([]);
  });

  test("spell every option with a dash", () => {
    const spellings = specs.flatMap((spec) => [...compiled(spec).options.keys()]);
    expect(spellings.filter((spelling) => !/^[-+]/.test(spelling))).toEqual([]);
  });
});
