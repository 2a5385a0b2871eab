import { prefixOf, textOf } from "../../model/word";
import { CURRENT_FOLDER, extended } from "../spec/actions";
import { asForeign } from "../spec/amend";
import { hasOption, type Parsed } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";
import { folderOf, someFileOf } from "../spec/places";

/** For a formatter: in the modes where `rewrites` holds, it changes its operands, or else the current folder. */
export function formats(rewrites: (parsed: Parsed) => boolean, operandsArePaths = true): Recogniser {
  return (base, parsed, runContext) => {
    if (!rewrites(parsed) || hasOption(parsed, "--version", "--help")) return base;
    const folder = folderOf(base, runContext);
    const paths = operandsArePaths && parsed.operands.length > 0 ? parsed.operands : [CURRENT_FOLDER];
    const writes = paths
      .filter((path) => textOf(path) !== "-" && !prefixOf(path).startsWith("!"))
      .map((path): Action => ({ kind: "write", path: someFileOf(path, folder, runContext) }));
    return extended(asForeign(base), writes);
  };
}

export function given(...names: readonly string[]): (parsed: Parsed) => boolean {
  return (parsed) => hasOption(parsed, ...names);
}

export function unless(...names: readonly string[]): (parsed: Parsed) => boolean {
  return (parsed) => !hasOption(parsed, ...names);
}
