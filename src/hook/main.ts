import { readFlags } from "../fence/flags";
import { handle } from "../fence/handle";
import { attempt, Fault } from "../model/fault";
import { readInput, writeAll } from "../system/stdio";

/** Answers the payload on stdin, and gives the exit code. */
export function runHook(args: readonly string[]): 0 | 2 {
  const { host, flags, fault } = readFlags(args);
  const input = attempt(readInput);
  // The folder may have been deleted.
  const cwd = attempt(() => process.cwd());
  const { stdout, stderr, exitCode } = handle(
    host,
    {
      input: input instanceof Fault ? "" : input,
      env: process.env,
      cwd: cwd instanceof Fault ? "/" : cwd,
      time: Date.now(),
      flags,
    },
    fault ?? (input instanceof Fault ? input : undefined),
  );
  writeAll(1, stdout);
  writeAll(2, stderr);
  return exitCode;
}
