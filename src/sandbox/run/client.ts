// A client that quits or dies leaves its shells running, and a confined command with them.
import { readFileSync } from "node:fs";

const SHELL = /^(?:(?:ba|da|z|k)?sh|timeout|xargs|env)$/;
const CHECK_MILLISECONDS = 1000;

/** A process's name and parent, where /proc tells. One that has ended, even if not yet waited for, gives nothing. */
function processAt(pid: number): { name: string; parent: number } | undefined {
  try {
    const [, name = "", state, parent] = /\((.*)\) (\S) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8")) ?? [];
    return state === "Z" ? undefined : { name, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

/** Ends this process, as a hang-up would, once the nearest process above it that is no shell has gone. */
export function endWithClient(): void {
  let client = process.ppid;
  for (let found = processAt(client); found && SHELL.test(found.name); found = processAt(client)) client = found.parent;
  if (processAt(client) === undefined) return;
  setInterval(() => processAt(client) ?? process.kill(process.pid, "SIGHUP"), CHECK_MILLISECONDS).unref();
}
