// What the task runners share: finding their file, and the lines of shell that a run would start.
import { LIMITS } from "../../model/limits";
import { foldersUpFrom, resolvePath } from "../../model/path";
import { flatten, HOLE_MARK, hole, literal, type Word } from "../../model/word";
import type { Action, RunContext, ScriptPlace } from "../spec/invocation";

/** Stands in a line for what is not known: the first argument of the shell that runs it, which is a hole. */
export const NOT_PLAIN = "${1}";

export const SHELL_ARGUMENTS: readonly Word[] = [literal("sh"), hole("$(…)")];

/** Past this, the rest of a run is not followed: its runner is a foreign program in any case. */
export const MAX_LINES = 150;

export function plainText(word: Word): string {
  return flatten(word).replaceAll(HOLE_MARK, () => NOT_PLAIN);
}

/** The first of these names, in the nearest folder that has one. */
export function nearestFile(names: readonly string[], start: string, { files }: RunContext): string | undefined {
  return foldersUpFrom(start)
    .flatMap((folder) => names.map((name) => resolvePath(folder, name)))
    .find((path) => files.kind(path) === "file");
}

export function readTaskFile(path: string, { files }: RunContext): string {
  return (files.text(path, LIMITS.scriptBytes) ?? "").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** One run of a task runner. Each task is visited once for each set of arguments. */
export class Steps {
  readonly actions: Action[] = [];
  private readonly visited = new Set<string>();

  /** The argument that names the task being followed, which an allow rule may vouch for. */
  word: Word | undefined;

  isFirstVisit(...task: readonly string[]): boolean {
    const key = task.join(HOLE_MARK);
    return !this.visited.has(key) && this.visited.add(key).size <= MAX_LINES;
  }

  add(text: string, place: ScriptPlace, via: string, folder: string): void {
    if (text.trim() === "" || text.length > LIMITS.scriptBytes || this.actions.length >= MAX_LINES) return;
    const cwd = folder.includes(NOT_PLAIN) ? hole("…", "operand") : literal(folder);
    this.actions.push({
      kind: "shell",
      text: literal(text.trim()),
      args: SHELL_ARGUMENTS,
      place,
      via,
      word: this.word,
      cwd,
    });
  }
}
