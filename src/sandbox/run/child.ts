import { type StdioOptions, spawn } from "node:child_process";
import { fstatSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { constants } from "node:os";
import type { Environment } from "../../model/files";

const ENDING_SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

export interface Start {
  readonly argv: readonly string[];
  readonly env: Environment;
  /** The call's own, for a copy of its input. */
  readonly folder: string;
  /** Open files for the descriptors from 3 on. */
  readonly more: readonly number[];
  /** A file for stdout and stderr, in place of ours. */
  readonly output?: number;
  /** Ends the command and all that it started. */
  stop(pid: number): void;
}

export interface Exit {
  readonly pid: number;
  /** As a shell gives it. */
  readonly status: number;
  /** The process that we started was itself killed, so it did not wait for those beneath it. */
  readonly wasKilled: boolean;
}

function isWritable(descriptor: number): boolean {
  try {
    return writeSync(descriptor, "") === 0;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EBADF";
  }
}

/** Through /proc/self/fd, a file that was opened for reading can be opened again for writing. So a copy is handed in. */
function standardStreams(folder: string): (number | "inherit" | "ignore")[] {
  const outputs = [1, 2].map((descriptor) => (isWritable(descriptor) ? "inherit" : "ignore"));
  const input = fstatSync(0);
  if (!input.isFile()) return [input.isDirectory() ? "ignore" : "inherit", ...outputs];
  writeFileSync(`${folder}/input`, readFileSync(0));
  return [openSync(`${folder}/input`, "r"), ...outputs];
}

/** Runs a command in a session of its own, and stops it when we are told to end. */
export async function runConfined({
  argv: [program = "", ...args],
  env,
  folder,
  more,
  output,
  stop,
}: Start): Promise<Exit> {
  const streams = output === undefined ? standardStreams(folder) : (["ignore", output, output] as const);
  const child = spawn(program, args, { env, detached: true, stdio: [...streams, ...more] as StdioOptions });
  const { pid = 0 } = child;
  let told: NodeJS.Signals | undefined;
  const end = (signal: NodeJS.Signals): void => {
    told = signal;
    if (pid !== 0) stop(pid);
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, end);
  try {
    return await new Promise<Exit>((resolve, reject) => {
      child.on("error", reject).on("exit", (code, signal) => {
        const cause = told ?? signal;
        resolve({ pid, status: cause ? 128 + constants.signals[cause] : (code ?? 1), wasKilled: signal !== null });
      });
    });
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, end);
  }
}

/** A negative id stands for a process group. */
export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}
