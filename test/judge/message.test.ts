import { expect, test } from "vitest";
import { plain } from "../../src/cli/output";
import { faultMessage } from "../../src/judge/message";
import { Fault } from "../../src/model/fault";
import { printable } from "../../src/model/printable";
import { scratchProject } from "../support/scratch";

const CODES = "0007 001b 007f 009b 061c 200e 200f 2028 2029 202a 202e 2066 2069".split(" ");
const characterOf = (code: string): string => String.fromCharCode(Number.parseInt(code, 16));

test.each(CODES)("U+%s is spelled out, in a message as in the CLI", (code) => {
  const text = `a${characterOf(code)}b`;
  expect(plain(text)).toBe(`a\\u${code}b`);
  expect(faultMessage(new Fault("syntax", text, ""))).toContain(`a\\u${code}b`);
});

test("the hook's denial spells them out too", () => {
  const project = scratchProject();
  const command = `git push 'a${CODES.map(characterOf).join("")}b'`;
  const { stderr } = project.hook(project.payload("Bash", { command }), ["--stage", "implement"]);
  expect(stderr).toContain(`a${CODES.map((code) => `\\u${code}`).join("")}b`);
});

test("other scripts and joined emoji stay as they are", () => {
  const text = "café 日本 שלום 👩\u200d💻";
  expect(printable(text)).toBe(text);
});
