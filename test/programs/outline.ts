import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { hole, joinAll, literal, showWord } from "../../src/model/word";
import { invoke } from "../../src/programs/invoke";
import { DISK } from "../../src/system/disk";

/** `$MANY` may split, `$N` is a number, `$SHA` is a revision, and any other variable is one unknown word. */
const SHAPES = { N: "number", SHA: "operand" };

export function wordsOf(command) {
  return parse(command, (name) => `\0${name}\0`).map((token) => {
    const parts = (token.pattern ?? token.op ?? token).split("\0");
    return joinAll(parts.map((part, index) => (index % 2 ? hole(`$${part}`, SHAPES[part], part === "MANY") : part)));
  });
}

export function surroundingsIn(project, { env = {}, notes = {}, input, ...rest } = {}) {
  const variables = { GIT_CONFIG_NOSYSTEM: "1", ...env };
  return {
    files: DISK,
    cwd: project.root,
    home: project.home,
    input: input === undefined ? undefined : { text: literal(input) },
    variable: (name) => (Object.hasOwn(variables, name) ? literal(variables[name]) : undefined),
    recall: (key) => (key in notes ? literal(notes[key]) : undefined),
    ...rest,
  };
}

const line = (words) => words.map(showWord).join(" ");

/** `+` is a pattern that it keeps to, and `-` what it leaves out. */
function showSweep({ path, sweep: { include, exclude, skipsHidden, skipsIgnored } }) {
  const skipped = [...exclude, ...(skipsHidden ? ["(hidden)"] : []), ...(skipsIgnored ? ["(ignored)"] : [])];
  return ["sweep", showWord(path), ...include.map((glob) => `+${glob}`), ...skipped.map((glob) => `-${glob}`)].join(
    " ",
  );
}

function showAction(action) {
  if (action.sweep) return showSweep(action);
  if (action.kind === "push") return `${action.deletes ? "delete-branch" : "push"} ${showWord(action.branch)}`;
  if (action.kind === "network") return `${action.plain ? "fetch" : "network"} ${showWord(action.host)}`;
  const subject = action.argv ? line(action.argv) : showWord(action.path ?? action.text ?? action.value ?? []);
  const kind = [action.unsure && "may", action.remote && "remote", action.kind, action.tree && "tree"]
    .filter(Boolean)
    .join("-");
  const args = action.args?.length > 1 && subject.includes('"$@"') ? `<${line(action.args.slice(1))}>` : "";
  const where = action.place
    ? `@${action.place.file}:${action.place.line}`
    : action.cwd && `in ${showWord(action.cwd)}`;
  return [kind, action.key ?? action.name, subject, args, where].filter(Boolean).join(" ");
}

/** One line for an invocation: its role, its actions, `= ` each equivalent, its canonical form and what it prints. */
export function outline(command, project, options) {
  const {
    role,
    actions,
    equivalents = [],
    canonical,
    prints,
    publishes,
    rehearses,
  } = invoke(wordsOf(command), surroundingsIn(project, options));
  return [
    role,
    ...new Set(actions.filter(({ key }) => !key?.startsWith("folder ")).map(showAction)),
    ...equivalents.filter((words) => words !== canonical).map((words) => `= ${line(words)}`),
    ...(canonical ? [`as ${line(canonical)}`] : []),
    ...(publishes ? ["publishes"] : []),
    ...(rehearses ? ["rehearses"] : []),
    ...(prints ? [`prints ${prints}`] : []),
  ]
    .join("; ")
    .replaceAll(`@${project.root}/`, "@")
    .replaceAll(project.root, "ROOT");
}

/** A table with one case to a line: `COMMAND → OUTLINE`. */
export function cases(project, table, options) {
  const rows = table.trim().split("\n");
  test.each(rows.map((row) => row.trim().split(/ +→ /)))("%s", (command, expected) => {
    expect(outline(command, project, options)).toBe(expected);
  });
}
