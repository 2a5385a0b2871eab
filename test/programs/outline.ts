// A case is one line: `COMMAND → ROLE; ACTION; ACTION`. `«TEXT» | COMMAND` puts known text on stdin, and ⏎ is a newline.
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { hole, joinAll, literal, showWord } from "../../src/model/word";
import { invoke } from "../../src/programs/invoke";
import { DISK } from "../../src/system/disk";

/** `$MANY` may split, `$GLOB` is file names, `$N` a number, `$SHA` a revision, and any other variable one unknown word. */
const SHAPES = { N: "number", SHA: "operand", GLOB: "name" };

/** Every second part is a variable's name. */
function wordFrom(parts) {
  const holeFor = (name) => hole(`$${name}`, SHAPES[name], name === "MANY" || name === "GLOB");
  return joinAll(parts.map((part, index) => (index % 2 ? holeFor(part) : part.replaceAll("⏎", "\n"))));
}

export function wordsOf(command) {
  const tokens = parse(command, (name) => `\0${name}\0`);
  return tokens.map((token) => wordFrom((token.pattern ?? token.op ?? token).split("\0")));
}

export function runContextIn(project, { env = {}, notes = {}, input, ...rest } = {}) {
  const variables = { GIT_CONFIG_NOSYSTEM: "1", ...env };
  return {
    files: DISK,
    cwd: project.root,
    home: project.home,
    input: typeof input === "string" ? { text: literal(input) } : input,
    variable: (name) => (Object.hasOwn(variables, name) ? literal(variables[name]) : undefined),
    recall: (key) => (key in notes ? literal(notes[key]) : undefined),
    ...rest,
  };
}

const line = (words) => words.map(showWord).join(" ");
const quoted = (word) => (/^$|\s/.test(showWord(word)) ? [`'${showWord(word)}'`] : word);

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
  const subject = action.argv
    ? line(action.argv.map(quoted))
    : showWord(action.path ?? action.text ?? action.value ?? []);
  const kind = [action.unsure && "may", action.remote && "remote", action.kind, action.tree && "tree"]
    .filter(Boolean)
    .join("-");
  const args = action.args?.length > 1 && subject.includes('"$@"') ? `<${line(action.args.slice(1))}>` : "";
  const where = action.place
    ? `@${action.place.file}:${action.place.line}`
    : action.cwd && `in ${showWord(action.cwd)}`;
  return [kind, action.key ?? action.name, subject, args, where].filter(Boolean).join(" ");
}

export function showActions(actions) {
  return [...new Set(actions.filter(({ key }) => !key?.startsWith("folder ")).map(showAction))];
}

/** `options` are those of `runContextIn`, and a policy's `specs`. */
export function invoked(text, project, { specs, ...options } = {}) {
  const [, input, command] = /^(?:«(.*)» \| )?(.*)$/s.exec(text);
  const piped = input === undefined ? {} : { input: { text: wordFrom(input.split(/\$([A-Z]+)/)) } };
  return invoke(wordsOf(command), runContextIn(project, { ...options, ...piped }), specs);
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
  } = invoked(command, project, options);
  return [
    role,
    ...showActions(actions),
    ...equivalents.filter((words) => words !== canonical).map((words) => `= ${line(words)}`),
    ...(canonical ? [`as ${line(canonical)}`] : []),
    ...(publishes ? ["publishes"] : []),
    ...(rehearses ? ["rehearses"] : []),
    ...(prints ? [`prints ${prints}`] : []),
  ]
    .join("; ")
    .replaceAll("\n", "⏎")
    .replaceAll(`@${project.root}/`, "@")
    .replaceAll(project.root, "ROOT");
}

/** A table with one case to a line: `COMMAND → OUTLINE`. */
export function cases(project, table, options) {
  const rows = table.trim().split(/\n+/);
  test.each(rows.map((row) => row.trim().split(/ +→ /)))("%s", (command, expected) => {
    expect(outline(command, project, options)).toBe(expected);
  });
}
