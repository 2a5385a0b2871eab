import { describe, expect, test } from "vitest";
import { invoke } from "../../../src/programs/invoke";
import { scratchProject } from "../../support/scratch";
import { cases, outline, runContextIn, wordsOf } from "../outline";

const project = scratchProject({
  Makefile: ".PHONY: all\nall: one\n\t@-last\none:\n\tfirst $(ARG)\n\t+always\n",
  "sub/other.mk": "x:\n\tother\n",
  "binary/Makefile": "x:\n\tgit push\n\0",
  "shared.mk": "TOOL = included\n",
});

describe("goals and options", () => {
  const ONE = "shell first  @Makefile:5; shell always @Makefile:6";
  cases(
    project,
    `
    make → foreign; ${ONE}; shell last @Makefile:3
    make -j 4 → foreign; ${ONE}; shell last @Makefile:3
    make -s one one → foreign; ${ONE}
    make -l 2.5 → foreign; ${ONE}; shell last @Makefile:3
    make --assume-new x → foreign; ${ONE}; shell last @Makefile:3
    make one ARG=x → foreign; shell first x @Makefile:5; shell always @Makefile:6
    make -n → foreign; shell always @Makefile:6
    make -C sub -f other.mk → foreign; chdir sub; shell other @sub/other.mk:2
    make missing → foreign
    make -C binary → foreign; chdir binary
    make --version → reader`,
  );
});

/** The lines of shell that `make -f -` would start, where `?` is a hole. */
function linesOf(makefile, command = "make") {
  const { actions } = invoke(wordsOf(`${command} -f -`), runContextIn(project, { input: makefile, env: { CI: "1" } }));
  return actions.map(({ text }) => text[0].replaceAll("${1}", "?").trim());
}

test.each([
  ["A = $(B)\nB = late\nx:\n\t$(A) ${B} $$HOME", ["late late $HOME"]],
  ["B = early\nA := $(B)\nB = late\nx:\n\t$(A)", ["early"]],
  ["A ?= a\nA ?= b\nA += c # d\nx:\n\t$(A)", ["a c"]],
  ["Q = @\nx:\n\t$(Q)$(UNSET)$(MAKE) y\n\t$(RM) z", ["make y", "rm -f z"]],
  ["x: a | b\n\trun $@ $< $^", ["run x a a b"]],
  ["x: ; one # two\n\n# comment\n\tthree \\\n\tfour", ["one # two", "three \\\nfour"]],
  ["x y:: z\n\tone\nx::\n\ttwo", ["one", "two"]],
  ["x: y\n\tone\ny: x\n\ttwo", ["two", "one"]],
  [".DEFAULT_GOAL := y\nx:\n\tone\ny:\n\ttwo", ["two"]],
  ["x: push-main\npush-%:\n\tsend $*", ["send main"]],
  ["x: TOOL = own\nx: y\ny:\n\t$(TOOL)", ["own"]],
  ["include shared.mk\nx:\n\t$(TOOL)", ["included"]],
  ["-include absent.mk\nx:\n\tsend $(TOOL)", ["send ?"]],
  ["define SEND\n@one $(1)\n-two\nendef\nx:\n\t$(call SEND,a)", ["one a", "two"]],
  ["V := $(shell now)\nW = $(shell never)\nx:\n\tsend $(V)", ["now", "send ?"]],
  ["V != now\nx:", ["now"]],
  ["x:\n\tsend $(wildcard *.c) $(A:.c=.o)", ["send ? ?"]],
  ["x:\nifeq ($(CI),1)\n\tone\nelse\n\ttwo\nendif", ["one"]],
  ["x:\nifndef CI\n\tone\nelse ifdef UNSET\n\ttwo\nelse\n\tthree\nendif", ["three"]],
  ["x:\nifeq ($(wildcard a),)\n\tone\nelse\n\ttwo\nendif", ["one", "two"]],
  ["A = a\nifeq ($(wildcard a),)\nA = b\nendif\nx:\n\tsend $(A)", ["send ?"]],
  [".ONESHELL:\nx:\n\tcd a\n\tsend", ["cd a\nsend"]],
  ["A = $(A)\nx:\n\tsend $(A)", ["send ?"]],
  ["x:\r\n\tsend\r\n", ["send"]],
])("%j runs %j", (makefile, lines) => {
  expect(linesOf(makefile)).toEqual(lines);
});

test("the command line beats the Makefile, unless it says override", () => {
  expect(linesOf("A = a\noverride B = b\nx:\n\t$(A) $(B)", "make A=1 B=2")).toEqual(["1 b"]);
});

test("a dry run still runs $(shell …)", () => {
  expect(linesOf("x:\n\tsend $(shell now)", "make -n")).toEqual(["now"]);
});

test.each(["=", ":="])("variables that double forty times with %s stay small", (operator) => {
  const doubling = Array.from({ length: 40 }, (_, n) => `V${n + 1} ${operator} $(V${n})$(V${n})`).join("\n");
  const input = `V0 = xxxxxxxx\n${doubling}\nx:\n\tsend $(V40)`;
  expect(outline("make -f -", project, { input }).length).toBeLessThan(300_000);
});
