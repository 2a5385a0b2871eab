import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { faultOf, loaded, POLICY, policyProject, texts } from "./project";

const CLEAN = `{
  "mode": "audit",
  "stages": { "café": { "extends": ["release"], "allow": ["Read", "Bash(git diff:*)"] } }
}`;

const utf16 = (text) => Buffer.from(text, "utf16le");

describe("a file as people write it", () => {
  test.each([
    ["clean", CLEAN],
    ["a BOM", `\uFEFF${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["tabs", CLEAN.replaceAll("  ", "\t")],
    ["UTF-16LE", utf16(`\uFEFF${CLEAN}`)],
    ["UTF-16LE with no BOM", utf16(CLEAN)],
    ["UTF-16BE", utf16(`\uFEFF${CLEAN}`).swap16()],
    ["comments", `// ours\n${CLEAN.replace('"mode"', '/* "mode": "enforce", */ "mode"')} // end`],
    ["line comments", `// say "hi"\n${CLEAN.replace('"mode"', '"description": "a // b\\\\", // c: d\n"mode"')}`],
    ["trailing commas", CLEAN.replace('"] } }', '",], }, },')],
    ["escapes", CLEAN.replace("diff:", "diff\\u003a")],
    ["lower-case tools", CLEAN.replace("Read", "read").replace("Bash", "bash")],
    ["stray spaces", CLEAN.replace("Bash(git diff:*)", " Bash( git  diff:* ) ").replace('"release"', '" release "')],
    ["spaces around a value", CLEAN.replace("audit", " audit ")],
    ["strings for lists", CLEAN.replace('Read", "', "Read,").replace(/[[\]]/g, "")],
    ["a version and a schema", CLEAN.replace("{", '{ "$schema": "x.json", "version": 1,')],
  ])("%s", (_, content) => {
    const policy = loaded(content);
    const stage = policy.stage("café");
    expect([policy.mode, texts(stage.allow), texts(stage.deny)]).toEqual([
      "audit",
      ["Read", "Bash(git diff:*)"],
      ["Bash(git push --force:*)"],
    ]);
  });
});

describe("a broken file blocks, with its line", () => {
  // biome-ignore format: a case is one line
  test.each([
    ["", ":1: the policy is empty"],
    ["// nothing\n", ":1: the policy is empty"],
    ["null", ":1: expected an object, but found null"],
    ["[]", ":1: expected an object, but found a list"],
    ['{\n"mode": "audit"\n"deny": []}', ":3: this is not valid JSON: a comma is missing"],
    ['{\r"deny": [\r', ":3: this is not valid JSON"],
    ["{\n'mode': 'audit'}", ":2: this is not valid JSON: a word here is no value (keys and strings need straight double quotes"],
    ['{"deny": ["Read(a\\d)"]}', "a backslash in a string must be doubled"],
    ['{\n"deny": ["Read"],\n"deny": []}', ':3: duplicate key "deny". Merge it into the first, at line 2.'],
    ['{"stages": {"a": {},\n"a": {}}}', ':2: duplicate key "a"'],
    ['{"mode": "audit", "mode": "audit", "description": "\\u003a"}', 'duplicate key "mode"'],
    ['{"mode": "audit", "\\u006dode": "enforce"}', 'duplicate key "mode"'],
    ['{"deny": [], // a: b\n"deny": []}', ':2: duplicate key "deny"'],
    ['{"stages": {"__proto__": {"deny": 1}}}', '"__proto__" is reserved'],
    ['{\n"stagse": {}}', ':2: stagse: unknown key "stagse". Did you mean "stages"?'],
    ['{"stages": {"a": {\n\n"alow": []}}}', ':3: stages.a.alow: unknown key "alow". Did you mean "allow"?'],
    ['{"stages": {"a": {"disallowedTools": []}}}', 'Did you mean "deny"?'],
    ['{"allow": []}', 'Move "allow" into a stage'],
    ['{"inherit": {"colour": true}}', "The keys here are settings, frontmatter."],
    ['{"deny": ["Read",\n{"rules": "Edit"}]}', ':2: deny[1].rules: unknown key "rules". Did you mean "rule"?'],
    ['{"deny": [{"reason": "x"}]}', "deny[0].rule: expected a string or a list, but it is missing"],
    ['{"deny": [\n"Read",\n5]}', ":3: deny[1]: expected a string or an object, but found 5"],
    ['{"mode": "Audit"}', 'mode: expected "enforce" or "audit", but found "Audit". Did you mean "audit"?'],
    ['{"stages": {"a": {"unattended": "yes"}}}', 'expected true or false, but found "yes"'],
    ['{"stages": []}', "stages: expected an object, but found a list"],
    ['{"log": {"maxMegabytes": 0}}', "expected a number above 0"],
    ['{\n"version": 2, "future": true}', ":2: version: the policy is of version 2, and this stagefence reads version 1. Upgrade"],
    ['{"version": "1"}', 'expected 1, but found "1". Correct the value.'],
    ['{"stages": {"a": {"ask": ["Read",\n"Bash(ls"]}}}', ':2: stages.a.ask[1]: malformed rule "Bash(ls". Mend the rule: the closing'],
    ['{"deny": "Read, git push"}', "did you mean Bash(git push:*)?"],
    ['{"deny": [" "]}', 'deny[0]: malformed rule ""'],
    ['{\n"defaultStage": "implemnt"}', ':2: defaultStage: no stage is named "implemnt". Did you mean "implement"?'],
    ['{"defaultStage": "toString"}', 'no stage is named "toString"'],
    ['{"agents": {\n"r": "reveiw"}}', ':2: agents.r: no stage is named "reveiw". Did you mean "review"?'],
    ['{"agents": {"r": {"stage": "review", "delegate": []}}}', 'Did you mean "delegates"?'],
    ['{"stages": {"a": {\n"extends": "readonly"}}}', ':2: stages.a.extends: no stage is named "readonly". Did you mean "read-only"?'],
    ['{"stages": {"a": {"extends": "b"}, "b": {"extends": "a"}}}', "in a cycle: a → b → a"],
    ['{"stages": {"a": {"extends": "a"}}}', "in a cycle: a → a"],
    ['{"stages": {"read-only": {"extends": "plan"}}}', "stages.read-only.extends: the stages extend each other in a cycle"],
    ['{"stages": {" ": {}}}', "a stage's name cannot be empty"],
    ['{"stages": {"a": {"examples": {"deny": [{"agent": "x"}]}}}}', "stages.a.examples.deny[0]: this example does not name one call"],
  ])("%j", (content, text) => {
    const project = policyProject({ [POLICY]: content });
    expect(project.fault()).toEqual({ kind: "policy", files: [join(project.root, POLICY)], text: expect.stringContaining(text) });
  });

  test("endless nesting", () => expect(faultOf("[".repeat(200_000)).text).toContain("nested too deeply"));
});

describe("a policy that cannot be read is never taken for none", () => {
  test.each([
    ["leads nowhere", (path) => symlinkSync("gone.json", path)],
    ["leads nowhere", (path) => symlinkSync("stagefence.json", path)],
    ["not a regular file", (path) => mkdirSync(path)],
    ["not a regular file", (path) => execFileSync("mkfifo", [path])],
  ])("%s", (text, make) => {
    const project = policyProject({ ".claude/keep": "" });
    make(join(project.root, POLICY));
    expect(project.fault().text).toContain(text);
  });

  test("over the size limit", () => expect(faultOf(`{}${" ".repeat(1 << 20)}`).text).toContain("over 1 MB"));
});

describe("programs", () => {
  test("a spec with every field loads as it is", () => {
    const spec = {
      is: "reader",
      ignore: "* -v|--verbose --format= --color=? -NUM",
      options: { "-o|--output= --log=": "write" },
      operands: "text read...",
      when: { "-n|--dry-run 2+": { is: "foreign", operands: "" } },
      subcommands: { "list|ls": { prints: "path", subcommands: { all: {} } } },
    };
    expect(loaded({ programs: { "acme|ac": spec } }).programs).toEqual({ "acme|ac": spec });
  });

  test.each([
    [{ git: {} }, '"git" has a built-in spec'],
    [{ "acme|cd": {} }, '"cd" has a built-in spec'],
    [{ "bin/acme": {} }, "a name with no folder"],
    [{ acme: { is: "raeder" } }, 'Did you mean "reader"?'],
    [{ acme: { recognise: "x" } }, 'unknown key "recognise"'],
    [{ acme: { ignore: "verbose" } }, 'programs.acme.ignore: "verbose" is malformed'],
    [{ acme: { options: { output: "write" } } }, "programs.acme.options.output: this key is malformed"],
    [{ acme: { options: { "-o=": "writes" } } }, 'Did you mean "write"?'],
    [{ acme: { operands: "files..." } }, "The meanings are text, read"],
    [{ acme: { operands: "read... write..." } }, "one may repeat"],
    [{ acme: { when: { list: {} } } }, "conditions apart by spaces"],
    [{ acme: { when: { "0": { ignore: "-v" } } } }, "The keys here are is, operands, prints"],
    [{ acme: { subcommands: { a: { operand: "text" } } } }, 'Did you mean "operands"?'],
  ])("refuses %j", (programs, text) => expect(faultOf({ programs }).text).toContain(text));
});
