import { Command, CommanderError } from "commander";
import { vi } from "vitest";
import { register as diff } from "../../src/cli/diff";
import { register as log } from "../../src/cli/log";
import { register as replay } from "../../src/cli/replay";
import { register as report } from "../../src/cli/report";
import { register as suggest } from "../../src/cli/suggest";
import { register as test } from "../../src/cli/test";

process.env.TZ = "UTC";

/** Runs one of these commands as the executable would, without the cost of starting it. */
export async function runInProcess({ root, env }, args) {
  const result = { status: 0, stdout: "", stderr: "" };
  const before = { env: process.env, cwd: process.cwd() };
  const spies = ["stdout", "stderr"].map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      result[stream] += text;
      return true;
    }),
  );
  process.env = { ...env };
  process.chdir(root);
  try {
    const program = new Command().exitOverride();
    for (const register of [diff, log, replay, report, suggest, test]) register(program);
    await program.parseAsync(args, { from: "user" });
    return { ...result, status: process.exitCode ?? 0 };
  } catch (error) {
    if (error instanceof CommanderError) return { ...result, status: 2 };
    if (error.fix === undefined) throw error;
    return { ...result, status: 2, stderr: `${result.stderr}error: ${error.message}\n${error.fix}\n` };
  } finally {
    process.exitCode = undefined;
    process.env = before.env;
    process.chdir(before.cwd);
    for (const spy of spies) spy.mockRestore();
  }
}
