import { defaultBranch } from "../../git/refs";
import { gitDirectories } from "../../git/repository";
import { attempt, Fault } from "../../model/fault";
import type { Files } from "../../model/files";
import { isWithin, realPath, shownFrom } from "../../model/path";
import { policyPath } from "../../policy/file/load";
import { checkoutOf, filesAtRef } from "../../system/git-files";
import type { Fence } from "../fence";

const MAX_BYTES = 4 << 20;

export interface Drift {
  /** The default branch. */
  readonly ref: string;
  /** From the checkout's top. */
  readonly files: readonly string[];
}

/** The policy's files that the work tree does not have as the default branch does. Nothing if that is unknown. */
export function policyDrift({ machine, start, root, policy }: Fence): Drift | undefined {
  const top = checkoutOf(start, machine);
  if (top === undefined) return undefined;
  const named = defaultBranch(gitDirectories(`${top}/.git`, machine.files), machine.files);
  const own = [policyPath(realPath(root, machine.files) ?? root), policyPath(top), ...policy.sources];
  const paths = [...new Set(own)].filter((path) => isWithin(path, top) && !path.includes("/node_modules/"));
  // git may have checked a file out with other line ends.
  const textIn = (files: Files, path: string) => files.text(path, MAX_BYTES)?.replaceAll("\r\n", "\n");
  for (const ref of named === undefined ? ["origin/main", "origin/master", "main", "master"] : [`origin/${named}`]) {
    const differing = attempt(() => {
      const theirs = filesAtRef(ref, top, machine);
      return paths.filter((path) => textIn(theirs, path) !== textIn(machine.files, path));
    });
    if (differing instanceof Fault) continue;
    return differing.length > 0 ? { ref, files: differing.map((path) => shownFrom(top, path)) } : undefined;
  }
  return undefined;
}
