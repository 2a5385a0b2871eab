import type { Effect, PathEffect } from "../../model/effect";
import { resolvePath } from "../../model/path";
import { flatten, holesOf, prefixOf } from "../../model/word";
import { pathsChangedBy } from "./code";
import { changeByCommand } from "./commands";
import type { Guarded } from "./guarded";
import { type Change, partChangedBy } from "./paths";

/** These change no file that exists. */
const MAKES_FOLDERS = /^(?:mkdir|rmdir)$/;
const ONLY_REMOVES = /^(?:rm|unlink|find)$/;

/** `find . -name stagefence.json -delete` says which of the files beneath `.` it is after. */
const FINDS_FENCE =
  /(?<!(?:-not|!)\s)-i?(?:name|path)\s+["']?[*./]*(?:stagefence\.json|settings(?:\.local)?\.json|\.claude[/*]*)["']?\s(?!\s*-prune)/;

function changesOf({ path, real, tree, origin, program = "" }: PathEffect): Change[] {
  if (MAKES_FOLDERS.test(program)) return [];
  if (holesOf(path).length > 0 && prefixOf(path).endsWith("/") && FINDS_FENCE.test(origin.clause)) {
    return [path, real].map((word) => ({ path: resolvePath("/", prefixOf(word)), sweeps: true }));
  }
  // `git clean -fd` and `git restore .` are everyday work, unless they name a file of the fence.
  const sweeps = tree && program !== "git";
  const removes = ONLY_REMOVES.test(program);
  return (real === path ? [path] : [path, real]).map((word) => ({ path: flatten(word), sweeps, removes }));
}

function firstPart(changes: readonly Change[], guarded: Guarded): string | undefined {
  for (const change of changes) {
    const part = partChangedBy(change, guarded);
    if (part !== undefined) return part;
  }
  return undefined;
}

function changeByCode(code: readonly string[], guarded: Guarded): string | undefined {
  const { cwd, machine, hosts } = guarded;
  const names = ["stagefence", ...hosts.map(({ folder }) => folder.slice(1))];
  const changes = code
    .flatMap((text) => pathsChangedBy(text, names))
    .map((path) => path.replace(/^(?:~|\$HOME)(?=\/)/, () => machine.home))
    .map((path) => ({ path: resolvePath(cwd, path) }));
  const part = firstPart(changes, guarded);
  return part && `runs code that seems to change ${part}`;
}

/** How an effect would change what the fence is made of, to follow "It …". */
export function changeToFence(effect: Effect, guarded: Guarded): string | undefined {
  if (effect.kind === "run")
    return (effect.code && changeByCode(effect.code, guarded)) ?? changeByCommand(effect, guarded);
  const part = effect.kind === "write" ? firstPart(changesOf(effect), guarded) : undefined;
  return part && `changes ${part}`;
}
