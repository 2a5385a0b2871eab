import { describe, expect, test } from "vitest";
import { FAMILIES } from "../../../src/programs/catalogue";
import { readingOf } from "../../../src/programs/invoke";
import { compiled } from "../../../src/programs/spec/compile";
import { cases, wordsOf } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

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
  cobra: { is: "reader", grammar: "pflag", ignore: "-v", options: { "-f|--file=": "read", "-w|--write": "foreign" } },
  loose: { is: "reader", ignore: "* -e=", options: { "--output=": "write" }, operands: "text..." },
  ship: {
    options: { "--help": "help" },
    subcommands: {
      it: { publishes: true, ignore: "-v -m=", options: { "-n|--dry-run": "dry-run" }, operands: "text..." },
    },
  },
  plugged: { is: "reader", loads: ["template/sub/two", "one"], options: { "-C=": "chdir", "-p=": "project" } },
  unplugged: { is: "reader", loads: ["one"], options: { "-C=": "chdir", "-p=": "project" } },
  idle: { is: "writer", operands: "write..." },
};

describe("a policy's own specs", () =>
  cases(
    project,
    `
    tool -v5 -kv --pair a b --colour p f → reader; read f
    tool p -vo out -C dir → reader; chdir dir; write out
    tool p -oout → reader; write out
    tool p --out=out → reader; write out
    tool p -o - → reader
    tool p -- -o → reader; read -o
    tool --fix → reader; write ./…
    tool --helper=cat → foreign; shell cat
    tool --verb → foreign
    tool -z → foreign
    tool p $X → reader; read $X; unknown
    tool p $SHA → reader; read $SHA
    tool -k $X → reader
    tool -k $MANY → reader; unknown
    closed $X → foreign
    open -z $MANY → reader
    modes → reader
    modes -l a → reader
    modes $MANY → foreign
    family -R $X ls $MANY → reader
    family -R $MANY ls → reader; unknown
    family other → foreign
    builds $X → foreign
    idle → foreign`,
    { specs: TEAM },
  ));

test.each([
  ["rm -- a", ["--"]],
  ["tar xf a", ["-x", "-f"]],
  ["find . -name -delete", ["-name"]],
])("deny rules see the options of %s", (line, expected) => {
  expect(readingOf(wordsOf(line)).options.map(({ names }) => names[0])).toEqual(expected);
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

describe("grammars, rehearsals and project files", () =>
  cases(
    project,
    `
    cobra -vf=a → reader; read a
    cobra --fi a → foreign
    cobra -w --write=false → reader
    cobra --write=false -w=true → foreign
    loose -e --output=a → reader
    loose -z -e --output=a → reader; unknown
    loose -e -q -e --output=a → reader; unknown
    loose -z -- --output=a → reader; unknown
    loose --output -q a → reader; write -q; unknown
    loose -z -e --other → reader
    ship it → foreign; publishes
    ship it -vn a → foreign; rehearses
    ship it --help → reader; rehearses
    ship it a --help → foreign; rehearses
    ship other --help → foreign
    ship it -m --dry-run → foreign; publishes
    ship it --unlisted --dry-run → foreign; publishes
    ship it --dry → foreign; publishes
    ship it -- --dry-run → foreign; publishes
    ship it --dry-run=false → foreign; publishes
    ship it --dry-run=$X → foreign; publishes
    ship it --dry-run false → foreign; publishes
    ship it -n --no-dry → foreign; publishes
    ship it -n --dryRun=false → foreign; publishes
    plugged → foreign
    unplugged → reader
    unplugged -C template/sub → foreign; chdir template/sub
    unplugged -p template/one → foreign
    unplugged -p docs → reader
    unplugged -C $X → foreign; chdir $X`,
    { specs: TEAM },
  ));
