// What recognisers need to know of the paths in a command line.
import type { FileKind } from "../../model/files";
import { LIMITS } from "../../model/limits";
import { isStandardInput, resolvePath } from "../../model/path";
import { flatten, hole, join, literal, textOf, type Word } from "../../model/word";
import type { Action, RunContext } from "./invocation";

export function isStdin(path: Word | undefined): boolean {
  return textOf(path) === "-" || isStandardInput(textOf(path));
}

/** The absolute form of a path, if it and the folder that it needs are known. */
export function pathFrom(folder: string | undefined, path: Word): string | undefined {
  const text = textOf(path);
  const base = text?.startsWith("/") ? "/" : folder;
  return base === undefined || text === undefined ? undefined : resolvePath(base, text);
}

export function kindOf(path: Word, runContext: RunContext): FileKind | "missing" | "unknown" {
  const resolved = pathFrom(runContext.cwd, path);
  if (resolved === undefined) return "unknown";
  // The clause that makes the folder may fail, or be skipped.
  if (runContext.recall(folderKey(resolved))) return "unknown";
  return runContext.files.kind(resolved) ?? "missing";
}

/** Tells later clauses that a folder may be there by then: `mkdir out && cp a out`. */
export function noteFolder(path: Word, runContext: RunContext): Action[] {
  const resolved = pathFrom(runContext.cwd, path);
  if (resolved === undefined || runContext.files.kind(resolved) === "folder") return [];
  return [{ kind: "note", key: folderKey(resolved), value: path }];
}

function folderKey(path: string): string {
  return `folder ${path}`;
}

/** The text of a small file, or of stdin, when it is known. */
export function contentOf(path: Word, runContext: RunContext): Word | undefined {
  const { input, files } = runContext;
  if (isStdin(path) && input && "text" in input) return input.text;
  const file = isStdin(path) ? input && "file" in input && input.file : path;
  const resolved = file ? pathFrom(runContext.cwd, file) : undefined;
  const text = resolved === undefined ? undefined : files.text(resolved, LIMITS.scriptBytes);
  return text === undefined || text.includes("\0") ? undefined : literal(text);
}

export function beneath(folder: Word, name: Word | string): Word {
  return join(folder, flatten(folder).endsWith("/") ? "" : "/", name);
}

/** `path` as seen from `folder`. A hole at its start may make it absolute. */
export function from(folder: Word | undefined, path: Word): Word {
  const [first] = path;
  const isRelative = typeof first === "string" ? !first.startsWith("/") : first?.shape === "name";
  return folder && isRelative ? beneath(folder, path) : path;
}

/** The last name of a path. A hole may hold slashes, so the text before it is lost. */
export function lastName(path: Word): Word {
  const last = path.at(-1);
  const names = typeof last === "string" ? last.split("/") : [""];
  while (names.length > 1 && names.at(-1) === "") names.pop();
  const name = names.at(-1) ?? "";
  return names.length > 1 || textOf(path) !== undefined ? literal(name) : join(hole("…", "name"), name);
}
