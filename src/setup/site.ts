import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { HOST_SETUPS } from "../hosts/setup/list";
import { type HostSetup, type ProgramCall, type ProgramResult, SetupError, type Site } from "../hosts/setup/setup";
import type { Machine } from "../model/files";
import { isWithin, shownFrom, withTilde } from "../model/path";
import { findProject } from "../policy/file/load";
import type { SandboxTrial } from "./sandbox";
import { readUserFile } from "./user-file";

const TIMEOUT_MS = 60_000;

/** Where a command was run, and for which host. */
export interface Invocation {
  readonly machine: Machine;
  readonly cwd: string;
  readonly host?: string;
  readonly sandboxTrial: SandboxTrial;
}

export function hostNamed(name: string | undefined): HostSetup {
  const host = name === undefined ? HOST_SETUPS[0] : HOST_SETUPS.find((setup) => setup.name === name);
  if (host) return host;
  const names = HOST_SETUPS.map((setup) => setup.name).join(", ");
  throw new SetupError(`No host is named "${name}".`, `Choose one of: ${names}.`);
}

/** A path as a person at this terminal would type it. */
export function shownPath(path: string, { cwd, machine }: Invocation): string {
  return isWithin(path, cwd) && cwd !== machine.home ? shownFrom(cwd, path) : withTilde(path, machine.home);
}

/** `npx` puts its own download on PATH, where the client will not find it. */
function lastingPath(path = ""): string {
  return path
    .split(":")
    .filter((folder) => !folder.includes("/_npx/"))
    .join(":");
}

function optionsOf({ env, cwd }: ProgramCall, machine: Machine) {
  const variables = { ...machine.env, PATH: lastingPath(machine.env.PATH), ...env };
  return { cwd, env: variables, encoding: "utf8", timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
}

function run(call: ProgramCall, machine: Machine): ProgramResult {
  const [program = "", ...args] = call.argv;
  const options = { ...optionsOf(call, machine), input: call.input ?? "" };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  return { status, stdout: stdout ?? "", stderr: stderr || (status === null ? `Error: ${error?.message}` : "") };
}

function converse(
  call: ProgramCall,
  isAnswered: (stdout: string) => boolean,
  machine: Machine,
): Promise<ProgramResult> {
  const [program = "", ...args] = call.argv;
  return new Promise((resolve) => {
    const child = execFile(program, args, optionsOf(call, machine), (error, stdout, stderr) =>
      resolve({ status: error ? (typeof error.code === "number" ? error.code : null) : 0, stdout, stderr }),
    );
    let heard = "";
    child.stdout?.on("data", (chunk) => {
      heard += chunk;
      if (!isAnswered(heard)) return;
      child.stdin?.end();
      child.kill();
    });
    // A program that is missing or has ended cannot be written to, and its result says so.
    child.stdin?.on("error", () => {}).write(call.input ?? "");
  });
}

function withScratch<Result>(work: (folder: string) => Result): Result {
  const folder = mkdtempSync(`${tmpdir()}/stagefence-trial-`);
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The project that the command was run in, even while its policy is broken; or the one at `root`. */
export function siteOf(invocation: Invocation, root?: string): Site {
  const { machine, cwd } = invocation;
  const found = root ?? findProject(machine.env.CLAUDE_PROJECT_DIR || cwd, machine).root;
  return {
    machine,
    root: found,
    read: (path) => readUserFile(path).text ?? "",
    run: (call) => run({ cwd: found, ...call }, machine),
    converse: (call, isAnswered) => converse({ cwd: found, ...call }, isAnswered, machine),
    withScratch,
    show: (path) => shownPath(path, invocation),
  };
}
