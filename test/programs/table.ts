// A case is one line: `command => role; action; action`. `«input» | command` gives the command known text on stdin.
import { expect, test } from "vitest";
import { hole, joinAll, showWord } from "../../src/model/word";
import { invoke } from "../../src/programs/invoke";
import { NOWHERE } from "../../src/programs/spec/nowhere";
import { DISK } from "../../src/system/disk";
import { scratchFolder, writeFiles } from "../support/scratch";

const HOLES = {
  $x: hole("$x"),
  "$@": hole("$@", "any", true),
  $n: hole("$n", "number"),
  $rev: hole("$rev", "operand"),
  "<glob>": hole("<glob>", "name", true),
};

const cwd = scratchFolder();
writeFiles(cwd, {
  "a.txt": "a",
  "docs/guide.md": "guide",
  "template/one": "1",
  "template/sub/two": "2",
  "package.json": { scripts: { ship: "git push", preship: "true" } },
  "edit.sed": "w out.txt\n",
  "run.awk": 'BEGIN { system("git push") }',
  "fix.patch": "--- a/src/old.ts\n+++ b/src/new.ts\n@@ -1 +1 @@\n--- text\n+more\n",
});

export const SURROUNDINGS = { ...NOWHERE, files: DISK, cwd };

function word(text) {
  const parts = text.replaceAll("⏎", "\n").split(/(\$x|\$@|\$n|\$rev|<glob>)/);
  return joinAll(parts.map((part) => (Object.hasOwn(HOLES, part) ? HOLES[part] : part)));
}

/** Single quotes group, and holes count inside them too. */
export function words(line) {
  return (line.match(/('[^']*'|[^\s'])+/g) ?? []).map((text) => word(text.replaceAll("'", "")));
}

const shown = (value) => showWord(value).replaceAll("\n", "⏎");
const quoted = (value) => (/^$|\s/.test(showWord(value)) ? `'${shown(value)}'` : shown(value));

function describeAction(action) {
  const where = `${action.remote ? "remote " : ""}${action.cwd ? `in ${shown(action.cwd).replace(cwd, ".")} ` : ""}`;
  switch (action.kind) {
    case "write":
      return `write${action.tree ? "-tree" : ""} ${shown(action.path)}`;
    case "read":
    case "chdir":
    case "script":
      return `${where}${action.unsure ? "may-" : ""}${action.kind} ${shown(action.path)}`;
    case "command":
      return `${where}run ${action.argv.map(quoted).join(" ")}`;
    case "shell":
    case "code":
      return `${where}${action.kind} ${shown(action.text)}`;
    case "env":
      return `env ${action.name}=${shown(action.value)}`;
    case "unset":
      return `unset ${action.name}`;
    default:
      return action.kind;
  }
}

export function invoked(line, surroundings = {}) {
  const [, input, command] = /^(?:«(.*)» \| )?(.*)$/.exec(line);
  const given = input === undefined ? {} : { input: { text: word(input) } };
  return invoke(words(command), { ...SURROUNDINGS, ...given, ...surroundings });
}

export function summary({ role, actions, prints, equivalents = [] }) {
  const acts = new Set(actions.filter(({ kind }) => kind !== "note").map(describeAction));
  const forms = equivalents.map((argv) => `like ${argv.map(quoted).join(" ")}`);
  return [role, ...acts, ...forms, ...(prints ? [`prints ${prints}`] : [])].join("; ");
}

/** A template tag. A backslash in the table is itself, and ⏎ is a newline. */
export function cases(table) {
  const rows = table.raw[0].trim().split("\n").filter(Boolean);
  test.each(rows.map((row) => row.trim().split(" => ")))("%s", (line, expected) => {
    expect(summary(invoked(line))).toBe(expected);
  });
}
