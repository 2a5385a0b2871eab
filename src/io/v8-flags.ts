interface Change {
  readonly set: string;
  readonly undo: string;
}

type V8 = Pick<typeof import("node:v8"), "setFlagsFromString">;

/** V8 complains on stderr of a flag that it has dropped, so a newer one than Node 26's gets only the oldest flag. */
export const IS_TRIED = Number.parseInt(process.versions.v8, 10) <= 14;

/**
 * A call ends before machine code or helper threads repay their making: optimising doubles the cost of a long command,
 * and each regular expression would be compiled again on its second use.
 */
export const SHORT_RUN: Change = IS_TRIED
  ? {
      set: "--no-opt --baseline-batch-compilation-threshold=150000 --no-parallel-scavenge --regexp-tier-up-ticks=1000 --no-regexp-peephole-optimization",
      undo: "--opt --baseline-batch-compilation-threshold=4096 --parallel-scavenge --regexp-tier-up-ticks=1 --regexp-peephole-optimization",
    }
  : { set: "", undo: "" };

/** A command of many clauses does repay plain machine code, and the sooner the better. */
export const LONG_RUN: Change = IS_TRIED
  ? { set: "--baseline-batch-compilation-threshold=15000", undo: "--baseline-batch-compilation-threshold=150000" }
  : { set: "", undo: "" };

/** Most of a part will run, and its cache must hold all of it. One pass beats skimming it now and reading it later. */
export const COMPILE_AT_ONCE: Change = IS_TRIED
  ? { set: "--no-lazy --no-ignition-reo", undo: "--lazy --ignition-reo" }
  : { set: "--no-lazy", undo: "--lazy" };

/** Not public, so only for a Node that `IS_TRIED`. */
export function nodeBinding(name: "v8" | "zlib"): unknown {
  process.noDeprecation = true;
  return (process as unknown as { binding(name: string): unknown }).binding(name);
}

export function setV8Flags(flags: string): void {
  if (flags === "") return;
  try {
    // `node:v8` is the public way, but it takes 5 ms to load.
    const v8: V8 = IS_TRIED ? (nodeBinding("v8") as V8) : require("node:v8");
    v8.setFlagsFromString(flags);
  } catch {
    // Without its flags the hook is only slower.
  }
}

export function reversed({ set, undo }: Change): Change {
  return { set: undo, undo: set };
}

export function withV8Flags<Result>({ set, undo }: Change, work: () => Result): Result {
  setV8Flags(set);
  try {
    return work();
  } finally {
    setV8Flags(undo);
  }
}
