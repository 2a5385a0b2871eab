import { spawn } from "node:child_process";
import { constants } from "node:os";
import type { Environment } from "../../model/files";
import { UsageError } from "../output";

const FORWARDED: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];

export interface Ending {
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

function startFailure(program: string, error: NodeJS.ErrnoException): UsageError {
  const fix = "Install Claude Code, or give the path of its executable after `--`.";
  if (error.code === "ENOENT") {
    return new UsageError(`"${program}" was not found${program.includes("/") ? "" : " on PATH"}.`, fix);
  }
  if (error.code === "EACCES") return new UsageError(`"${program}" is not executable.`, fix);
  return new UsageError(`"${program}" could not be started: ${error.message}.`);
}

/** Runs a command on our own standard streams, and passes it the signals that we get. */
export async function runChild([program = "", ...args]: readonly string[], env: Environment): Promise<Ending> {
  let child: ReturnType<typeof spawn> | undefined;
  const forward = (signal: NodeJS.Signals): void => void child?.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  try {
    return await new Promise<Ending>((resolve, reject) => {
      child = spawn(program, args, { stdio: "inherit", env });
      child.on("error", reject).on("exit", (code, signal) => resolve({ code, signal }));
    });
  } catch (error) {
    throw startFailure(program, error as NodeJS.ErrnoException);
  } finally {
    for (const signal of FORWARDED) process.off(signal, forward);
  }
}

/** Ends as the child did. The status is a shell's, for a signal that Node ignores. */
export function endLike({ code, signal }: Ending): void {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  // SIGUSR1 would start Node's debugger.
  if (signal && signal !== "SIGUSR1") process.kill(process.pid, signal);
}
