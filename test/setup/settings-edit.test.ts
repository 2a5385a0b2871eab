import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readAsHost } from "../../src/hosts/claude-code/native/skipped-file";
import { hooksFor, portableCommand, registrationsIn } from "../../src/hosts/claude-code/registration/registration";
import { withHooks, withoutHooks } from "../../src/hosts/setup/hooks-block";
import { isMarked } from "../../src/hosts/setup/hooks-shape";
import { setValue } from "../../src/hosts/setup/json-edit";

const OTHER = { matcher: "Bash", hooks: [{ type: "command", command: "./lint.sh" }] };
const BLOCK = { PreToolUse: [OTHER] };
const SAMPLE = { permissions: { allow: ["Read"] }, hooks: { PreToolUse: [OTHER], Stop: [OTHER] }, model: "opus" };
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;
const parse = (text) => JSON.parse(text.replace(/^\uFEFF/, ""));
const events = (text) => registrationsIn(parse(text)).map(({ event }) => event);
const ALL = Object.keys(hooksFor("", "enforce"));
const withRegistration = (text, mode) => withHooks(text, hooksFor(portableCommand(mode), mode), isMarked);
const withoutRegistration = (text) => withoutHooks(text, isMarked);

describe.each([
  ["an empty object", "{}\n"],
  ["two spaces", pretty(SAMPLE)],
  ["four spaces", pretty(SAMPLE, 4)],
  ["tabs", pretty(SAMPLE, "\t")],
  ["CRLF", pretty(SAMPLE).replaceAll("\n", "\r\n")],
  ["a BOM", `\uFEFF${pretty(SAMPLE)}`],
  ["one line", JSON.stringify(SAMPLE)],
  ["a short list on the last line", '{\n  "permissions": { "allow": ["Read","Grep"] }\n\n}'],
  ["escapes and odd numbers", '{\n  "a": "\\u00e9\\/",\n  "b": 1.0e3\n}\n'],
  ["a repeated key", '{\n  "hooks": {"Stop": []},\n  "hooks": {"Setup": []}\n}\n'],
])("settings with %s", (_, text) => {
  const registered = withRegistration(text, "enforce");
  test("get the registration", () => expect(events(registered)).toEqual(ALL));
  test("are unchanged by a second init", () => expect(withRegistration(registered, "enforce")).toBe(registered));
  test("come back byte for byte", () => expect(withoutRegistration(registered)).toBe(text));
  test("switch mode and back", () => {
    const audit = withRegistration(registered, "audit");
    expect(audit).toBe(withRegistration(text, "audit"));
    expect(parse(withRegistration(audit, "enforce"))).toEqual(parse(registered));
  });
});

test.each([[2], [4], ["\t"]])("what is added follows an indentation of %j", (indent) => {
  const registered = withRegistration(pretty(SAMPLE, indent), "enforce");
  expect(registered).toBe(pretty(parse(registered), indent));
});

test("what is added follows CRLF", () => {
  expect(withRegistration(pretty(SAMPLE).replaceAll("\n", "\r\n"), "enforce")).not.toMatch(/[^\r]\n/);
});

test("any JSON object comes back byte for byte", () => {
  const settings = fc.dictionary(fc.string(), fc.jsonValue()).filter((value) => !("hooks" in value));
  fc.assert(
    fc.property(settings, fc.constantFrom(0, 1, 2, "\t"), (value, indent) => {
      const text = pretty(value, indent);
      const registered = withRegistration(text, "enforce");
      expect(events(registered)).toEqual(ALL);
      expect(withoutRegistration(registered)).toBe(text);
    }),
    { numRuns: 30 },
  );
});

describe("an earlier registration", () => {
  const old = { type: "command", command: ": stagefence; something older" };
  const [current] = hooksFor(portableCommand("enforce"), "enforce").PreToolUse;
  const [theirs] = OTHER.hooks;
  const byHand = { hooks: [{ type: "command", command: "stagefence hook --stage review" }] };
  const patient = { ...current, hooks: [{ ...current.hooks[0], timeout: 99 }] };
  // biome-ignore format: a case is one line
  test.each([
    ["is updated in its place", [{ matcher: "*", hooks: [old] }, OTHER], [current, OTHER], [OTHER]],
    ["is kept once", [current, OTHER, current], [current, OTHER], [OTHER]],
    ["leaves a group that a matcher narrows", [{ ...OTHER, hooks: [old, theirs] }], [OTHER, current], [OTHER]],
    ["keeps a timeout that the user set", [OTHER, patient], [OTHER, patient], [OTHER]],
    ["stays if a person wrote it", [byHand], [byHand, current], [byHand]],
  ])("%s", (_, before, registered, removed) => {
    const text = pretty({ hooks: { PreToolUse: before } });
    expect(parse(withRegistration(text, "enforce")).hooks.PreToolUse).toEqual(registered);
    expect(parse(withoutRegistration(text)).hooks.PreToolUse).toEqual(removed);
  });
});

test.each([
  ['{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "mode": "audit"\n}'],
  ['{\n  "a": 1, /* x, y */\n}', '{\n  "a": 1, /* x, y */\n  "mode": "audit",\n}'],
  ['{\n  "a": 1 /* x, y */\n}', '{\n  "a": 1, /* x, y */\n  "mode": "audit"\n}'],
  ["// top\n{\n  // nothing yet\n}", '// top\n{\n  // nothing yet\n  "mode": "audit"\n}'],
  ['{ "mode": /* was */ "enforce" }', '{ "mode": /* was */ "audit" }'],
  ['{ "a": { "mode": 1 } }', '{ "a": { "mode": 1 }, "mode": "audit" }'],
])("setting a key in %j keeps the comments", (before, after) => {
  expect(setValue(before, ["mode"], "audit")).toBe(after);
});

// Each expectation was seen in Claude Code 2.1.358.
// biome-ignore format: a case is one line
test.each([
  ['{\n"a": [1,\n]}', "2: it has a trailing comma"],
  ['{\n"a": 1,\n}', "2: it has a trailing comma"],
  ["{\n\n// note\n}", "3: it has a comment"],
  ['{"a": 1\n"b": 2}', "2: it is not valid JSON (comma expected)"],
  ["[]", "1: the whole file is not an object"],
  ['{\n"model": null}', '2: "model" is not a string'],
  ['{"disableAllHooks": "false"}', '1: "disableAllHooks" is not true or false'],
  ['{"cleanupPeriodDays": 0}', '1: "cleanupPeriodDays" is not a number above 0'],
  ['{"permissions": {\n"allow": "Bash"}}', '2: "permissions.allow" is not a list'],
  ['{"permissions": {"defaultMode": "yolo"}}', '1: "permissions.defaultMode" is not one of: acceptEdits, auto'],
  ['{"hooks": []}', '1: "hooks" is not an object'],
  ['{"hooks": {"PreToolUse": [\n{"type": "command", "command": "x"}]}}', '2: "hooks.PreToolUse[0].hooks" is not a list'],
  ['{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}', '1: "hooks.PreToolUse[0].hooks[0].command" is not a string'],
  ...[{ Hooks: BLOCK }, { hook: BLOCK }, BLOCK, { permissions: { hooks: BLOCK } }, { a: [{ b: BLOCK }] }, { PreToolUse: "x" }, { PermissionRequest: [OTHER] }, { mine: [OTHER] }, { Hooks: { pretooluse: [OTHER] } }, { hooks: { hooks: BLOCK } }, { hooks: { Stop: [BLOCK] } }, { hooks: OTHER }].map((value) => [JSON.stringify(value), "in the wrong place"]),
  ...[{ PostToolUse: [OTHER] }, { Hooks: { PostToolUse: [OTHER] } }, { ConfigChange: [OTHER] }, { PreToolUse: [] }, { PreToolUse: null }, { env: BLOCK }, { hooks: { preToolUse: [OTHER] } }].map((value) => [JSON.stringify(value), "loads"]),
  ["", "loads"],
  ["\uFEFF{}", "loads"],
  ['{"env": {"A": 1}, "permissions": {"deny": [1, "bash(x"]}, "unheardOf": 1}', "loads"],
  ['{"hooks": {"PostToolUse": "x", "Unheard": 1}}', "loads"],
])("%j: %s", (text, expected) => {
  const { problem } = readAsHost(text);
  expect(problem ? `${problem.line}: ${problem.cause}` : "loads").toContain(expected);
});
