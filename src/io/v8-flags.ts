interface Change {
  readonly set: string;
  readonly undo: string;
}

/**
 * A call ends before machine code or helper threads repay their making: optimising doubles the cost of a long command,
 * and each regular expression would be compiled again on its second use.
 */
export const SHORT_RUN: Change = {
  set: "--no-opt --baseline-batch-compilation-threshold=150000 --no-parallel-scavenge --regexp-tier-up-ticks=1000 --no-regexp-peephole-optimization",
  undo: "--opt --baseline-batch-compilation-threshold=4096 --parallel-scavenge --regexp-tier-up-ticks=1 --regexp-peephole-optimization",
};

/** Most of a part will run, and its cache must hold all of it. One pass beats skimming it now and reading it later. */
export const COMPILE_AT_ONCE: Change = { set: "--no-lazy --no-ignition-reo", undo: "--lazy --ignition-reo" };

/** V8 complains on stderr of a flag that it has dropped, so a version that we have not tried gets none. */
const NEWEST_TRIED_V8 = 14;

/** `node:v8` is the public way to set them, but it takes 5 ms to load. Without them the hook is only slower. */
export function setV8Flags(flags: string): void {
  try {
    if (Number.parseInt(process.versions.v8, 10) > NEWEST_TRIED_V8) return;
    process.noDeprecation = true;
    const legacy = process as unknown as { binding(name: "v8"): { setFlagsFromString(flags: string): void } };
    legacy.binding("v8").setFlagsFromString(flags);
  } catch {
    // This Node has no such binding.
  }
}

export function withV8Flags<Result>({ set, undo }: Change, work: () => Result): Result {
  setV8Flags(set);
  try {
    return work();
  } finally {
    setV8Flags(undo);
  }
}
