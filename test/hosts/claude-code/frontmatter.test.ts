import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  frontmatterOf,
  listField,
  readFrontmatter,
  textField,
} from "../../../src/hosts/claude-code/native/frontmatter";
import { fuzz } from "../../support/fuzz";

const fenced = (lines) => `---\n${lines}\n---\nBody.\n`;
const toolsIn = (text) => listField(readFrontmatter(frontmatterOf(text) ?? ""), "tools");
const BOTH = ["Read", "Bash(git diff:*)"];

test.each([
  ["tools: Read, Bash(git diff:*)", BOTH],
  ["tools: Read,Bash(git diff:*),", BOTH],
  ["tools: Read Bash(git diff:*)", BOTH],
  ["tools:Read,\tBash(git diff:*)  ", BOTH],
  ["tools: 'Read, Bash(git diff:*)'", BOTH],
  ['"tools" : "Read, Bash(git diff:*)"', BOTH],
  ["tools: [Read, Bash(git diff:*)]", BOTH],
  [`tools: ["Read", 'Bash(git diff:*)'] # two`, BOTH],
  ['tools: [\n  "Read", # one\n  "Bash(git diff:*)",\n]', BOTH],
  ["tools:\n  - Read\n  - Bash(git diff:*)", BOTH],
  ["tools:\n- Read\n\n# the shell's\n- 'Bash(git diff:*)' # don't widen\nmodel: x", BOTH],
  ["tools:\n\t- Read\n\t- Bash(git diff:*)", BOTH],
  ["tools: Read,\n  Bash(git diff:*)", BOTH],
  ["tools: >-\n  Read, Bash(git\n  diff:*)", BOTH],
  ["tools: |\n  Read\n  Bash(git diff:*)", BOTH],
  ["tools: &mine !!seq [Read, Bash(git diff:*)]", BOTH],
  ["  name: a\n  tools: Read, Bash(git diff:*)", BOTH],
  ["tools: Write\ntools: Read, Bash(git diff:*)", BOTH],
  ["description: Use when: it's \"odd\nuser: hi\ntools: Read, Bash(git diff:*)", BOTH],
  ["tools: Read, Bash(git diff:*)\ndescription: |\n  tools: Write\n  ---\nhooks:\n  tools: Edit", BOTH],
  ["tools: Agent(a, b), Bash(echo # it's [x])", ["Agent(a, b)", "Bash(echo # it's [x])"]],
  ["tools: [\"Bash(echo \\\"a\\\")\", 'Bash(echo ''b'')']", ['Bash(echo "a")', "Bash(echo 'b')"]],
  ["tools: Bash(git diff:*, Read", ["Bash(git diff:*, Read"]],
  ["tools: []", []],
  ["tools:", undefined],
  ["tools: null", undefined],
  ["# tools: Read", undefined],
  ["allowed-tools: Read", undefined],
])("%j lists %j", (lines, tools) => expect(toolsIn(fenced(lines))).toEqual(tools));

test.each([
  ["a byte order mark", "\uFEFF---\ntools: Read\n---\n", ["Read"]],
  ["CRLF", "---\r\ntools:\r\n  - Read\r\n---\r\n", ["Read"]],
  ["spaces after the fences", "--- \ntools: Read\n---\t", ["Read"]],
  ["four dashes to close", "---\ntools: Read\n----\n", ["Read"]],
  ["an indented fence", "---\ntools: Read\n ---\n", ["Read"]],
  ["a fence glued to the last value", "---\ntools: Read---\ntools: Bash\n---\n", ["Read"]],
  ["dashes in the description", "---\ndescription: a --- b\ntools:\n  - Read\n---\n", ["Read"]],
  ["dashes in a comment", "---\n# --- limits ---\ntools: Read\n---\n", ["Read"]],
  ["a key in the body", "---\nname: a\n---\ntools: Read\n---\n", undefined],
  ["no frontmatter", "# Notes\n---\ntools: Read\n---\n", undefined],
  ["no closing fence", "---\ntools: Read\n", undefined],
  ["nothing", "", undefined],
])("a file with %s", (_, text, tools) => expect(toolsIn(text)).toEqual(tools));

test.each([
  ["name: lead", "lead"],
  ['name: "Team Lead" # shown', "Team Lead"],
  ["name: c#-expert", "c#-expert"],
  ["name: o'brien # shown", "o'brien"],
  ["name: >\n  lead", "lead"],
  ["name: lead\nwhen to use: often\n説明: x", "lead"],
  ["name:", undefined],
])("%j names %j", (lines, name) => expect(textField(readFrontmatter(lines), "name")).toBe(name));

describe("fuzzed", () => {
  const settings = { seed: 4, numRuns: 300 };
  const scope = fc.stringMatching(/^[a-z][a-z *:,#./[\]'"-]{0,12}$/);
  const rule = fc.oneof(
    fc.constantFrom("Read", "Edit", "mcp__db__*"),
    scope.map((text) => `Bash(${text})`),
  );
  const singleQuoted = (text) => `'${text.replaceAll("'", "''")}'`;
  const style = fc.constantFrom(
    (rules) => rules.join(", "),
    (rules) => singleQuoted(rules.join(",")),
    (rules) => JSON.stringify(rules.join(" ")),
    (rules) => JSON.stringify(rules, null, 2),
    (rules) => `[${rules.map(singleQuoted).join(", ")}] # note`,
    (rules) => rules.map((text) => `\n  - ${text}`).join(""),
    (rules) => `>\n  ${rules.join(",\n  ")}`,
  );

  test("a list reads back the same in every style, whatever the description holds", () => {
    const lists = fc.array(rule, { minLength: 1, maxLength: 5 });
    const property = fc.property(
      lists,
      style,
      fc.string(),
      fc.constantFrom("\n", "\r\n"),
      (rules, write, prose, end) => {
        const text = fenced(`description: ${prose}\ntools: ${write(rules)}\ncolor: ${prose}`).replaceAll("\n", end);
        expect(toolsIn(text)).toEqual(rules);
      },
    );
    fuzz(property, settings);
  });

  test("any text gives entries of one line that are not blank, and never an exception", () => {
    const piece = fc.constantFrom(..."\"'()[],#\\|>-: \t\r\n\0a", "---", "tools:", "\n  - ");
    const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      for (const entry of toolsIn(fenced(`tools: ${pieces.join("")}`)) ?? [])
        expect(entry).toMatch(/^[^\r\n]*\S[^\r\n]*$/);
    });
    fuzz(property, settings);
  });
});
