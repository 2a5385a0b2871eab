// The entry of dist/hook.cjs. The hook itself starts at io/hook-main.ts; this loads only what a call needs of it.
import { writeSync } from "node:fs";
import type * as Main from "./io/hook-main";
import { type PartIndex, Parts } from "./io/parts";

/** Set by the build. */
declare const PART_INDEX: PartIndex;
declare const BUILD_ID: string;

const args = process.argv.slice(2);

try {
  const parts = new Parts(PART_INDEX, BUILD_ID);
  const { exitCode, traits } = (parts.load("main") as typeof Main).runHook(args);
  process.exitCode = exitCode;
  parts.save(traits);
} catch (error) {
  // An uncaught error would exit 1, and the host runs the call on that.
  if (!args.includes("--audit") && !args.includes("--fail-open")) {
    process.exitCode = 2;
    writeSync(2, `stagefence could not start (${(error as Error).message}), so this call is blocked. Reinstall it.\n`);
  }
}

// All output was written synchronously, and tearing the heap down in order would take 3 ms.
process.exit();
