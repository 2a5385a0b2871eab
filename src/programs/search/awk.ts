// Finds what an awk program writes, reads and runs. It never evaluates an expression.
import { hole, join, prefixOf, showWord, textOf, unflatten, type Word } from "../../model/word";
import { actionsOf, extended, unknown } from "../spec/actions";
import { optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { type AwkToken, awkTokens, isMark } from "./awk-tokens";
import { programActions } from "./embedded";

const STATEMENT_ENDS = [";", "\n", "{", "}"];
const BUILT_COMMAND: Action = { kind: "unknown", reason: "the awk program builds a command at run time" };

export function recogniseAwk(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const sources = valuesOf(parsed, "-e");
  const programFiles = valuesOf(parsed, "-f", "-E");
  const hasProgram = sources.length + programFiles.length > 0;
  const includes = valuesOf(parsed, "-i").map(textOf);
  const isInPlace = includes.some((name) => /^inplace(\.awk)?$/.test(name ?? ""));
  const files = parsed.operands.slice(hasProgram ? 0 : 1).filter((word) => !/^[A-Za-z_]\w*=/.test(prefixOf(word)));
  const actions = [
    ...programActions(hasProgram ? sources : parsed.operands.slice(0, 1), programFiles, runContext, scanAwk),
    ...files.flatMap((file) => (isSocket(file) ? [readOf(file)] : actionsOf("read", file, runContext))),
    // With no file named, gawk's reports go to one of its own choice.
    ...optionsNamed(parsed, "-o", "-p", "-d").flatMap(({ names, value }): Action[] =>
      value ? [] : [{ kind: "write", path: [names[0] === "-d" ? "awkvars.out" : "awkprof.out"] }],
    ),
    ...(isInPlace ? files.map((path): Action => ({ kind: "write", path })) : []),
  ];
  // Variables such as `inplace::suffix` name further files.
  const setsBackup = isInPlace && parsed.argv.some((word) => /suffix/i.test(showWord(word)));
  const isForeign = programFiles.length > 0 || includes.length > (isInPlace ? 1 : 0) || setsBackup;
  return extended(base, actions, isForeign ? "foreign" : isInPlace ? "writer" : "reader");
}

function scanAwk(program: string): Action[] {
  const tokens = awkTokens(program);
  const actions: Action[] = [];
  let depth = 0;
  // `>` redirects only at the depth of its `print`, and `<` only at that of its `getline`.
  let printDepth: number | undefined;
  const getlineDepths = new Set<number>();
  for (const [at, token] of tokens.entries()) {
    if (token.kind === "lost") actions.push(unknown(`the awk program is not understood at \`${shown(token)}\``));
    else if (token.kind === "name") {
      if (token.text === "print" || token.text === "printf") printDepth = depth;
      else if (token.text === "getline") getlineDepths.add(depth);
      else actions.push(...nameActions(tokens, at));
    } else if (isMark(token, "(", "[")) depth++;
    else if (isMark(token, ")", "]")) getlineDepths.delete(depth--);
    else if (isMark(token, ...STATEMENT_ENDS)) {
      getlineDepths.clear();
      printDepth = undefined;
    } else if (isMark(token, "|", "|&")) actions.push(...pipeActions(tokens, at));
    else if (isMark(token, ">", ">>") && printDepth !== undefined && depth <= printDepth) {
      actions.push({ kind: "write", path: expressionAt(tokens, at + 1) });
    } else if (isMark(token, "<") && getlineDepths.delete(depth)) actions.push(readOf(expressionAt(tokens, at + 1)));
  }
  // A command that is built at run time may still stand in the text: `c = "git push"; system(c)`.
  if (actions.includes(BUILT_COMMAND)) actions.push({ kind: "code", text: unflatten(program) });
  const runs = actions.some(({ kind }) => kind === "shell");
  if (runs && tokens.some(({ kind, text }) => kind === "name" && text === "ENVIRON")) {
    actions.push(unknown("`ENVIRON` may change what the awk program runs"));
  }
  return actions;
}

function nameActions(tokens: readonly AwkToken[], at: number): Action[] {
  const name = tokens[at]?.text;
  if (name === "system") return commandActions(expressionAt(tokens, at + 2));
  // `FILENAME == ARGV[1]` only looks. Any other use may choose the files that are read.
  const choosesFiles = name === "ARGV" && !isMark(tokens[at - 1], "==", "!=");
  return choosesFiles || name === "SYMTAB" || name === "extension"
    ? [unknown(`\`${name}\` may change what the awk program opens`)]
    : [];
}

/** The expression that starts here: a whole string, or the string that it starts with and a hole. */
function expressionAt(tokens: readonly AwkToken[], at: number): Word {
  const isWrapped = isMark(tokens[at], "(") && isMark(tokens[at + 2], ")");
  const first = tokens[isWrapped ? at + 1 : at];
  const next = tokens[isWrapped ? at + 3 : at + 1];
  if (first?.kind !== "string") return hole(first?.kind === "name" ? first.text : "…");
  const isWhole = next === undefined || isMark(next, ")", ...STATEMENT_ENDS);
  return join(unflatten(first.text), isWhole ? "" : hole("…"));
}

function pipeActions(tokens: readonly AwkToken[], at: number): Action[] {
  const command = pipedCommand(tokens, at);
  const printed = tokens[at - 1];
  // `print "git push" | "sh"` runs what it prints.
  const feedsShell = printed?.kind === "string" && /^(\S*\/)?(ba|da|z)?sh$/.test(textOf(command) ?? "");
  return [...commandActions(command), ...(feedsShell ? commandActions(unflatten(printed.text)) : [])];
}

/** `print | "sort"` or `"date" | getline`. */
function pipedCommand(tokens: readonly AwkToken[], at: number): Word {
  if (tokens[at + 1]?.text !== "getline" || tokens[at + 1]?.kind !== "name") return expressionAt(tokens, at + 1);
  const command = tokens[at - 1];
  const standsAlone = at === 1 || isMark(tokens[at - 2], "(", "&&", "||", ...STATEMENT_ENDS);
  return command?.kind === "string" && standsAlone ? unflatten(command.text) : hole("…");
}

function commandActions(text: Word): Action[] {
  const run: Action[] = prefixOf(text) === "" ? [] : [{ kind: "shell", text, keepsInput: false }];
  return textOf(text) === undefined ? [...run, BUILT_COMMAND] : run;
}

function readOf(path: Word): Action {
  return isSocket(path) || textOf(path) === undefined
    ? unknown(`gawk may open \`${showWord(path)}\` as a network connection`)
    : { kind: "read", path };
}

function isSocket(path: Word): boolean {
  return prefixOf(path).startsWith("/inet");
}

function shown({ text }: AwkToken): string {
  return showWord(unflatten(text));
}
