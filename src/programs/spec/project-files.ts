// A checkout can make a query run its code: `yarn --version` starts the file that .yarnrc.yml names.
import type { Files } from "../../model/files";
import { LIMITS } from "../../model/limits";
import { foldersUpFrom, isWithin, resolvePath } from "../../model/path";
import type { Parsed } from "./argv";
import type { ProjectFile } from "./format";
import type { Invocation, RunContext } from "./invocation";
import { pathFrom } from "./paths";
import { folderOf } from "./places";

/** Whether the program may find one of the files that its spec `loads`, in a folder that it works in or above. */
export function loadsProjectFile(invocation: Invocation, parsed: Parsed, runContext: RunContext): boolean {
  if (!parsed.specs.some(({ loads }) => loads?.length)) return false;
  const wanted = parsed.specs.flatMap(({ loads = [] }) => loads);
  const { cwd, home, files } = runContext;
  const folder = folderOf(invocation, runContext);
  const projects = parsed.options.flatMap(({ meaning, value }) =>
    meaning === "project" && value ? [pathFrom(folder, value)] : [],
  );
  // A version manager's shim looks around before the program has read its options, so the first folder counts too.
  return [...new Set([cwd, folder, ...projects])].some(
    (start) =>
      start === undefined ||
      foldersUpFrom(start)
        // What lies in the home folder or above it is the user's own.
        .filter((candidate) => !isWithin(home, candidate))
        .some((candidate) => wanted.some((entry) => isPresent(entry, candidate, files))),
  );
}

function isPresent(entry: ProjectFile, folder: string, files: Files): boolean {
  if (typeof entry === "string") return files.kind(resolvePath(folder, entry)) !== undefined;
  const path = resolvePath(folder, entry.file);
  if (files.kind(path) === undefined) return false;
  const text = files.text(path, LIMITS.scriptBytes);
  return text === undefined || entry.matters(text);
}

/** A file that is harmless while each of its lines is blank, a comment or of a known form. */
export function unlessEveryLine(file: string, harmless: Pick<RegExp, "test">): ProjectFile {
  const isHarmless = (line: string): boolean => /^(?:#|$)/.test(line) || harmless.test(line);
  return { file, matters: (text) => !text.split(/[\r\n]/).every((line) => isHarmless(line.trim())) };
}

/** A file that matters only if it has some setting. An escape such as `\u0061` may spell any key. */
export function ifItMentions(file: string, setting: RegExp): ProjectFile {
  return { file, matters: (text) => setting.test(text) || /\\[uUx](?:00)*[2-7][\da-fA-F]/.test(text) };
}
