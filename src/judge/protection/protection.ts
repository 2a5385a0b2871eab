import type { Call } from "../../model/call";
import type { Effect, PathEffect } from "../../model/effect";
import { resolvePath } from "../../model/path";
import { flatten, holesOf, prefixOf } from "../../model/word";
import type { Layer } from "../layer";
import { pathsChangedByCode } from "./code";
import { changeByCommand } from "./commands";
import { type Change, pathGuard, type Surroundings } from "./paths";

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

/** Asks a person before any change to what the fence is made of. */
export function selfProtection(call: Call, around: Surroundings): Layer {
  const { policy, machine, install } = around;
  const partChangedBy = pathGuard(around);
  const changeAt = (path: string): Change => ({
    path: resolvePath(
      call.cwd,
      path.replace(/^(?:~|\$HOME)(?=\/)/, () => machine.home),
    ),
  });
  const changeBy = (effect: Effect): string | undefined => {
    if (effect.kind === "read" || effect.kind === "tool") return undefined;
    if (effect.kind === "write") {
      const written = partChangedBy(changesOf(effect));
      return written && `changes ${written}`;
    }
    const named = pathsChangedByCode(effect, call.subject, call.tool === "PowerShell");
    const coded = partChangedBy(named.map(changeAt));
    if (coded !== undefined) return `runs code that seems to change ${coded}`;
    return effect.kind === "run" ? changeByCommand(effect, policy, install.code) : undefined;
  };
  return {
    kind: "self-protection",
    name: "self-protection",
    judge(effect) {
      const change = changeBy(effect);
      if (change === undefined) return undefined;
      return { verdict: "ask", basis: "rule", reason: `It ${change}. Only the user may decide that.` };
    },
  };
}
