import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseGitConfig } from "../../../src/git/config-file";
import { fuzz } from "../../support/fuzz";
import { scratchProject } from "../../support/scratch";

const numRuns = 300;
const project = scratchProject();

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));

const VALUE = ["push", "a b", " ", '"', '"x ;"', "\\\n", '\\"', "\\\\", "\\n", "\\q", "#", ";", "=", "!", "'", "[x]"];
const LINE = [
  "[alias]",
  "[Alias] ",
  '[a "B\\"c"]',
  "[a.B]",
  "[",
  "x",
  "Y-1",
  "x =",
  " y=",
  "\n",
  "\r\n",
  "\n\t",
  "# c",
];

const configs = fc
  .array(
    fc.oneof(
      textOf(VALUE, 4).map((value) => `\nk = ${value}\n`),
      textOf(LINE, 3),
    ),
    { maxLength: 4 },
  )
  .map((lines) => `[alias]\n${lines.join("")}`);

test("whatever configuration real git accepts, ours reads the same", () => {
  let accepted = 0;
  const agrees = (input) => {
    const ours = parseGitConfig(input);
    const git = spawnSync("git", ["config", "--file", "-", "--list", "-z"], {
      input,
      encoding: "utf8",
      env: project.env,
    });
    if (git.status !== 0) return;
    accepted++;
    const entries = git.stdout.split("\0").slice(0, -1);
    const theirs = entries.map((entry) => (entry.includes("\n") ? entry : `${entry}\ntrue`));
    expect(ours?.map(({ key, value }) => `${key}\n${value}`)).toEqual(theirs);
  };
  fuzz(fc.property(configs, agrees), { seed: 3, numRuns });
  expect(accepted).toBeGreaterThan(numRuns / 10);
});
