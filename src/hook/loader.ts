// dist/hook.cjs, which registrations run. It only starts the hook's bundle, from the code cache where it can.
import { writeSync } from "node:fs";
import { loadCached } from "../system/code-cache";
import { cacheRoot } from "../system/user-folders";
import type * as hook from "./main";

const args = process.argv.slice(2);
try {
  const { exports, keep } = loadCached(`${__dirname}/hook-main.cjs`, cacheRoot(process.env));
  process.exitCode = (exports as typeof hook).runHook(args);
  keep();
} catch (error) {
  // An uncaught error would exit 1, and the host runs the call on that.
  if (!args.includes("--audit") && !args.includes("--fail-open")) {
    process.exitCode = 2;
    writeSync(2, `stagefence could not start (${(error as Error).message}), so this call is blocked. Reinstall it.\n`);
  }
}
