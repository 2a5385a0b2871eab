// The entry of dist/hook.cjs. The hook itself starts at io/hook-main.ts; this loads only what a call needs of it.
import { writeSync } from "node:fs";
import type { runHook } from "./io/hook-main";
import { linker } from "./io/linker";
import { type Layout, Parts } from "./io/parts";

/** Set by the build. */
declare const LAYOUT: Layout;

function run(text: string, args: readonly string[]): never {
  try {
    const { compile, expectLongRun } = new Parts(text, LAYOUT);
    const { load } = linker(compile, require, __dirname);
    process.exitCode = (load(0).main as typeof runHook)(args, expectLongRun);
  } catch (error) {
    // An uncaught error would exit 1, and the host runs the call on that.
    if (!args.includes("--audit") && !args.includes("--fail-open")) {
      process.exitCode = 2;
      writeSync(
        2,
        `stagefence could not start (${(error as Error).message}), so this call is blocked. Reinstall it.\n`,
      );
    }
  }
  // All output was written synchronously, and tearing the heap down in order would take a millisecond or more.
  process.exit();
}

// The file ends by assigning a function whose comment holds the parts: V8 skips a comment quickly, and the function's
// text gives it back with no second read. An assignment needs no closing bracket, so a file cut short still gets here.
Object.defineProperty(module, "parts", { set: (holder: unknown) => run(String(holder), process.argv.slice(2)) });
