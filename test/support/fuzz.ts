import fc from "fast-check";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);

/** Checks a property on a few seeded inputs, or with FUZZ_SECONDS on as many as fit in that time. */
export function fuzz(property, { seed, numRuns }) {
  if (SECONDS === 0) return fc.assert(property, { seed, numRuns });
  const details = fc.check(property, {
    seed,
    numRuns: Number.MAX_SAFE_INTEGER,
    interruptAfterTimeLimit: SECONDS * 1000,
  });
  if (details.failed) throw new Error(fc.defaultReportMessage(details), { cause: details.errorInstance });
  console.log(`${details.numRuns} inputs`);
}
