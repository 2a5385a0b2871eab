// A path or a command that inline code spells out is evidence for deny rules. It never needs a grant.
import type { RunEffect } from "../../model/effect";
import { withHome } from "../../model/path";
import { flatten, HOLE_MARK, join, unflatten, type Word } from "../../model/word";
import { denyOnly, inputOf, type Shell, through } from "../../shell/frame";
import { inSubshell, walkText } from "../../shell/run/lists";
import { childState } from "../../shell/state";
import { locate } from "../paths";
import type { Recorder } from "../recorder";
import { STARTS_PROCESSES } from "./hints";
import { type CallSite, type Literal, literalsIn } from "./literals";

type Use = "read" | "write" | "remove";

/** Calls that take text, or only look whether a file is there. */
const OPENS_NOTHING =
  /(^|\.)(print|puts|die|log|error|warn|info|push|append|add|includes|indexOf|test|match|search|sub|r?split|(start|end)s[wW]ith|replace(All)?|r?strip|count|find|get|has|format|compile|\w*Error|Exception|exists?(Sync)?|is_?(file|dir)|l?stat(Sync)?|access(Sync)?|getsize|(list|scan|read|iter)dir(Sync)?|r?glob|walk|basename|dirname|chdir)$/;
const READS = /read|load|parse|require|import|^from$|file_get|config$/i;
const WRITES = /write|append|save|dump|to_\w+$|truncate|touch|chmod|mkdir|makedirs|file_put|symlink/i;
const REMOVES = /unlink|remove|delete|(^|\.)rm(dir|tree|_rf?|_f)?(Sync)?$/i;
const COPIES = /copy|(^|\.)cp(_r)?(Sync)?$/i;
const MOVES = /rename|(^|\.)(move|mv)(Sync)?$|^(os|Path)\.replace$/i;
const OPENS = /open(Sync)?$|^(File\.new|ZipFile|zipfile\.ZipFile)$/i;
const RUNS =
  /(^|\.)(system|[Pp]open|exec(File)?(Sync)?|spawn(Sync)?|shell_exec|passthru|getoutput|check_(call|output))$|^(subprocess|sp)\.(run|call)$/;

/** The `w` of `open(name, "w")`, or Perl's `>`. */
const WRITING_MODE = /^([wax][bts+]*(:\w*)?|r[bt]?\+[bt]?|>>?|\+[<>])$/;
const PERL_MODE = /^(\+?[<>]>?)\s*(?=.)/;

const LONGEST_PATH = 1024;

export function recordLiterals(recorder: Recorder, text: Word, run: RunEffect, shell: Shell): void {
  const code = flatten(text);
  const literals = literalsIn(code);
  if (literals.length === 0) return;
  const program = flatten(run.reading.program);
  // A literal that is kept in a variable may reach any call of the code.
  const changesFiles =
    literals.some(({ text, call }) => call && OPENS.test(call.name) && WRITING_MODE.test(text)) ||
    [...new Set(code.match(/(?<![\w.])[\w.]+(?=\()/g))].some((name) => usesBy(name, 0).some((use) => use !== "read"));
  const commands = new Set(
    STARTS_PROCESSES.test(code) ? literals.flatMap(({ call }) => (call && RUNS.test(call.name) ? [call] : [])) : [],
  );
  for (const call of commands) walkCommandOf(call, run, shell);
  const seen = new Set<string>();
  for (const literal of literals) {
    if (literal.call && commands.has(literal.call)) continue;
    const uses = usesOf(literal, changesFiles);
    // Where the code does not say what it does with a path, both uses are supposed.
    const isSupposed = uses.includes("read") && uses.includes("write");
    for (const use of uses) {
      const key = `${use} ${isSupposed} ${literal.text}`;
      if (seen.has(key)) continue;
      seen.add(key);
      for (const path of pathsIn(literal, code, recorder, shell)) {
        const access = {
          path,
          program,
          mentioned: true,
          isPlainChange: use !== "read" && !isSupposed,
          tree: use === "remove",
        };
        recorder.access(use === "read" ? "read" : "write", access, shell);
      }
    }
  }
}

/** `os.system("rm x")` or `spawn("rm", ["x"])` */
function walkCommandOf({ literals }: CallSite, run: RunEffect, { state, frame: outer }: Shell): void {
  const [first, ...others] = literals;
  if (first?.position !== 0) return;
  const frame = { ...denyOnly(through(outer, { name: flatten(run.reading.program), run })), input: inputOf(undefined) };
  const child = childState(state);
  const args = others.filter(({ position }) => position <= 1).map(({ text }) => unflatten(text));
  const isLine = /\s/.test(first.text);
  const script = isLine ? unflatten(first.text) : join('"$@"');
  const positional = isLine ? [] : [unflatten(first.text), ...args];
  inSubshell({ state: child, frame }, (inner) => walkText(script, { ...child, positional }, inner));
}

function usesOf({ text, call, position }: Literal, changesFiles: boolean): readonly Use[] {
  if (!call) return changesFiles ? ["read", "write"] : ["read"];
  if (OPENS.test(call.name)) {
    const modes = call.literals.map((other) => PERL_MODE.exec(other.text)?.[1] ?? other.text);
    const mode = modes.find((other) => WRITING_MODE.test(other));
    if (WRITING_MODE.test(text)) return [];
    // The mode of `Path("a").open("w")` stands in a call of its own.
    if (mode === undefined) return call.name === "Path.open" && changesFiles ? ["read", "write"] : ["read"];
    return mode.includes("+") ? ["read", "write"] : ["write"];
  }
  const uses = usesBy(call.name, position);
  const isKnown = usesBy(call.name, 0).length > 0 || OPENS_NOTHING.test(call.name) || isContentCall(call.name);
  return isKnown ? uses : ["read", "write"];
}

/** `file.write("text")` takes no path, but `File.write("a", …)` does. */
function isContentCall(name: string): boolean {
  return /\.(write(lines)?|dumps)$/.test(name) && !/^(File|IO|Bun|Path)\./.test(name);
}

/** What a call's name says it does with an argument. */
function usesBy(name: string, position: number): readonly Use[] {
  const last = name.slice(name.lastIndexOf(".") + 1);
  if (MOVES.test(name)) return position === 0 ? ["read", "remove"] : position === 1 ? ["write"] : [];
  if (COPIES.test(last)) return position === 0 ? ["read"] : position === 1 ? ["write"] : [];
  if (position > 0 || OPENS_NOTHING.test(name) || isContentCall(name)) return [];
  if (REMOVES.test(last)) return ["remove"];
  return WRITES.test(last) ? ["write"] : READS.test(last) ? ["read"] : [];
}

/** Nothing for text that neither looks like a path nor names a file. */
function pathsIn({ text, call }: Literal, code: string, recorder: Recorder, { state }: Shell): Word[] {
  const name = call && OPENS.test(call.name) ? text.replace(PERL_MODE, "") : text;
  const known = name.replaceAll(HOLE_MARK, "");
  if (name.length > LONGEST_PATH || /\n|:\/\//.test(name) || !/\w/.test(known)) return [];
  const path = unflatten(withHome(name, recorder.home));
  const looksLikePath = !/\s/.test(name) && /[./]/.test(name);
  const exists = (): boolean => locate(path, state, recorder.files).some((file) => recorder.files.kind(file));
  if (!looksLikePath && !exists()) return [];
  const mayBeInHome = name.startsWith(`${HOLE_MARK}/`) && /HOME|homedir|\bhome\b/.test(code);
  return mayBeInHome ? [path, unflatten(recorder.home + name.slice(1))] : [path];
}
