import { LIMITS } from "../model/limits";
import { isStandardInput, isWithin } from "../model/path";
import { HOLE_MARK, prefixOf, textOf, type Word } from "../model/word";
import {
  afterwards,
  denyOnly,
  either,
  type Frame,
  inputOf,
  type Outcome,
  type Site,
  type Stream,
  take,
} from "../shell/frame";
import type { Source } from "../shell/parse";
import { inSubshell, walkText } from "../shell/walk";
import type { Analysis } from "./analysis";
import { locate } from "./paths";

const SHEBANG = /^#!.*/;
const SHELL_SHEBANG = /^#!\s*\S*\/(env\s+(-\S+\s+)*)?(ba|da|z|k|a)?sh\b/;

/** Installed software is foreign, however it is written: nvm.sh is not the repository's script. */
const INSTALLED = /^\/(usr|bin|sbin|lib|etc|opt|nix|snap|Library|System|Applications)\//;

/** Walks a script of the repository for deny rules. One that is already being walked adds nothing. */
export function follow(text: Word, place: NonNullable<Source["place"]>, site: Site): Outcome | undefined {
  const { frame, state } = site;
  // A package.json may hold all of its scripts on one line.
  const key = `${place.file}:${place.line}:${prefixOf(text).slice(0, 200)}`;
  if (frame.active.includes(key)) return undefined;
  const inner: Frame = { ...denyOnly(frame), active: [...frame.active, key] };
  return walkText(text, state, { ...inner, origin: { ...inner.origin, script: place } }, place);
}

/** Walks the file at a path in the given shell. With `byShebang` the kernel runs it, so it may be in any language. */
export function followFile(analysis: Analysis, path: Word, site: Site, byShebang = false): Outcome | undefined {
  const { frame } = site;
  const piped = isStandardInput(textOf(path)) ? take(frame.input) : analysis.pipes.get(textOf(path) ?? "");
  if (piped) return followStream(analysis, piped, site);
  for (const file of frame.remote ? [] : locate(path, site.state, analysis.files)) {
    const text = isInstalled(file, analysis) ? undefined : analysis.files.content(file, LIMITS.scriptBytes);
    const start = text && prefixOf(text);
    if (text === undefined || start === undefined || start.includes("\0")) continue;
    if (byShebang && SHEBANG.test(start) && !SHELL_SHEBANG.test(start)) continue;
    analysis.countScript(file);
    return follow(text, { file: file.replaceAll(HOLE_MARK, "…"), line: 1 }, site);
  }
  return undefined;
}

function followStream(analysis: Analysis, stream: Stream, site: Site): Outcome | undefined {
  const frame = { ...denyOnly(site.frame), input: inputOf(undefined) };
  if ("text" in stream) return walkText(stream.text, site.state, frame);
  return followFile(analysis, stream.file, {
    state: site.state,
    frame: { ...frame, depth: analysis.budget.nest(frame.depth) },
  });
}

function isInstalled(file: string, { cwd, home, root }: Analysis): boolean {
  if (isWithin(file, root) || isWithin(file, cwd)) return false;
  return INSTALLED.test(file) || (file.startsWith(`${home}/.`) && !file.startsWith(`${home}/.claude/`));
}

/** Runs a script file in a shell of its own. */
export function runFile(analysis: Analysis, path: Word, args: readonly Word[], site: Site, byShebang = false): void {
  const state = { ...site.state, zero: path, positional: args };
  inSubshell(site.frame, (frame) => {
    const outcome = followFile(analysis, path, { state, frame }, byShebang);
    return either(outcome ? afterwards(outcome) : state);
  });
}
