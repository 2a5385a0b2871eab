import { LIMITS } from "../model/limits";
import { isStandardInput, isWithin } from "../model/path";
import { HOLE_MARK, prefixOf, textOf, type Word } from "../model/word";
import { denyOnly, either, type Frame, inputOf, type Outcome, type Shell, type Stream, take } from "../shell/frame";
import { inSubshell, walkText } from "../shell/run/lists";
import type { Source } from "../shell/words/parse";
import { locate } from "./paths";
import type { Recorder } from "./recorder";

const SHEBANG = /^#!.*/;
const SHELL_SHEBANG = /^#!\s*\S*\/(env\s+(-\S+\s+)*)?(ba|da|z|k|a)?sh\b/;

/** Installed software is never followed, even if it is a shell script, as nvm.sh is. */
const INSTALLED = /^\/(usr|bin|sbin|lib|etc|opt|nix|snap|Library|System|Applications)\//;

/** Walks a script of the repository for deny rules. One that is already being walked adds nothing. */
export function follow(text: Word, place: NonNullable<Source["place"]>, shell: Shell): Outcome | undefined {
  const { frame, state } = shell;
  // A package.json may hold all of its scripts on one line.
  const key = `${place.file}:${place.line}:${prefixOf(text).slice(0, 200)}`;
  if (frame.active.includes(key)) return undefined;
  const inner: Frame = { ...denyOnly(frame), active: [...frame.active, key] };
  return walkText(text, state, { ...inner, origin: { ...inner.origin, script: place } }, place);
}

/** Walks the file at a path in the given shell. With `byShebang` the kernel runs it, so it may be in any language. */
export function followFile(recorder: Recorder, path: Word, shell: Shell, byShebang = false): Outcome | undefined {
  const { frame } = shell;
  const piped = isStandardInput(textOf(path)) ? take(frame.input) : recorder.pipes.get(textOf(path) ?? "");
  if (piped) return followStream(recorder, piped, shell);
  for (const file of frame.remote ? [] : locate(path, shell.state, recorder.files)) {
    const text = isInstalled(file, recorder) ? undefined : recorder.files.content(file, LIMITS.scriptBytes);
    const start = text && prefixOf(text);
    if (text === undefined || start === undefined || start.includes("\0")) continue;
    if (byShebang && SHEBANG.test(start) && !SHELL_SHEBANG.test(start)) continue;
    recorder.countScript(file);
    return follow(text, { file: file.replaceAll(HOLE_MARK, "…"), line: 1 }, shell);
  }
  return undefined;
}

function followStream(recorder: Recorder, stream: Stream, shell: Shell): Outcome | undefined {
  const frame = { ...denyOnly(shell.frame), input: inputOf(undefined) };
  if ("text" in stream) return walkText(stream.text, shell.state, frame);
  return followFile(recorder, stream.file, {
    state: shell.state,
    frame: { ...frame, depth: recorder.budget.nest(frame.depth) },
  });
}

function isInstalled(file: string, { cwd, home, root }: Recorder): boolean {
  if (isWithin(file, root) || isWithin(file, cwd)) return false;
  return INSTALLED.test(file) || (file.startsWith(`${home}/.`) && !file.startsWith(`${home}/.claude/`));
}

/** Runs a script file in a shell of its own. */
export function runFile(
  recorder: Recorder,
  path: Word,
  args: readonly Word[],
  shell: Shell,
  byShebang = false,
): Outcome {
  const state = { ...shell.state, zero: path, positional: args };
  return inSubshell(shell, (frame) => {
    const outcome = followFile(recorder, path, { state, frame }, byShebang);
    return outcome ?? either(state);
  });
}
