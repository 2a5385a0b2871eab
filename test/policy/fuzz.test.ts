import fc from "fast-check";
import { expect, test } from "vitest";
import { Fault } from "../../src/model/fault";
import { loadPolicy } from "../../src/policy/file/load";
import { lintPolicy } from "../../src/policy/lint/lint";
import { NOWHERE } from "../../src/programs/spec/nowhere";
import { parseRule, splitRules } from "../../src/rules/parse";
import { fuzz } from "../support/fuzz";

const RUNS = { seed: 6, numRuns: 400 };
const FILE = "/repo/.claude/stagefence.json";
const SOURCE = { file: FILE, shared: false };

const SAMPLE = `{
  "version": 1, "extends": ["stagefence/rules/secrets"], "defaultStage": "docs",
  "agents": { "lead": { "stage": "read-only", "delegates": ["builder"] } },
  "stages": { "docs": { "extends": "read-only", "allow": "Edit(docs/**),Bash(make:*)",
    "deny": [{ "rule": "Edit(docs/legal/**)", "reason": "no" }], "examples": { "deny": [{ "command": "ls" }] } } },
  "programs": { "acme": { "options": { "-o=": "write" }, "subcommands": { "ls": { "operands": "read..." } } } },
  "log": { "maxMegabytes": 3 }
}`;

const token = fc.constantFrom(
  ..."()()(),,  :*\\\"'/$\n\t_-\u200b",
  "Bash",
  "read",
  "Task",
  "WebFetch",
  "mcp__",
  "git",
  "domain:",
);
const scramble = fc.array(token, { maxLength: 10 }).map((tokens) => tokens.join(""));
const ruleText = fc.oneof(
  scramble,
  fc
    .tuple(fc.constantFrom("Bash", "edit", "WebFetch", "SlashCommand"), scramble)
    .map(([tool, text]) => `${tool}(${text})`),
);

function pathsIn(value) {
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, child]) => [[key], ...pathsIn(child).map((path) => [key, ...path])]);
}

function replacedAt(path, value) {
  const policy = JSON.parse(SAMPLE);
  path.slice(0, -1).reduce((node, key) => node[key], policy)[path.at(-1)] = value;
  return JSON.stringify(policy, null, 1);
}

/** The fault that the text gives, if any. Anything else that is thrown fails the test. */
function faultIn(text) {
  const at = (value) => (path) => (path === FILE ? value : undefined);
  const files = { ...NOWHERE.files, kind: at("file"), text: at(text), bytes: at(Buffer.from(text)) };
  try {
    lintPolicy(loadPolicy("/repo", { files, env: {}, home: "/home" }));
    return undefined;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return `${error.kind} ${error.message} Fix: ${error.fix}`;
  }
}

function loadsOrSaysWhere(text) {
  expect(faultIn(text) ?? "loaded").toMatch(/^loaded$|^policy \/repo\/\.claude\/stagefence\.json:\d+: .+ Fix: ./s);
}

test("the sample loads", () => expect(faultIn(SAMPLE)).toBeUndefined());

test("a rule is refused with a reason, or reads the same once tidied", () => {
  const property = fc.property(ruleText, (text) => {
    const rule = parseRule(text, SOURCE);
    if ("problem" in rule) expect(rule.problem).toMatch(/\w+ \w+/);
    else expect(JSON.stringify(parseRule(rule.text, SOURCE))).toBe(JSON.stringify(rule));
  });
  fuzz(property, RUNS);
});

test("splitting loses nothing but separators", () => {
  const bare = (text) => text.replace(/[\s,]/g, "");
  const property = fc.property(fc.array(ruleText), (parts) => {
    expect(bare(splitRules(parts.join()).join())).toBe(bare(parts.join()));
  });
  fuzz(property, RUNS);
});

test("damaged text loads, or gives a fault with a line", () => {
  const insert = fc.constantFrom("", ...'{}[],:"\\\n\0', "//", "/*", "null", '"deny": 1,');
  const damaged = fc
    .tuple(fc.nat(SAMPLE.length), fc.nat(12), insert)
    .map(([at, length, text]) => SAMPLE.slice(0, at) + text + SAMPLE.slice(at + length));
  fuzz(fc.property(damaged, loadsOrSaysWhere), RUNS);
});

test("any value at any key loads, or gives a fault with a line", () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), ruleText, fc.constantFrom("docs", "constructor", "__proto__"));
  const changed = fc.tuple(fc.constantFrom(...pathsIn(JSON.parse(SAMPLE))), value).map((pair) => replacedAt(...pair));
  fuzz(fc.property(changed, loadsOrSaysWhere), RUNS);
});

test("a duplicate key always blocks, whatever its values", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 2 }), fc.string(), (lost, kept) => {
    const text = `{"description": ${JSON.stringify(lost)}, "description": ${JSON.stringify(kept)}}`;
    expect(faultIn(text)).toMatch(/duplicate key|is reserved/);
  });
  fuzz(property, RUNS);
});
