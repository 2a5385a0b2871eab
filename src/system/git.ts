import type { Environment } from "../model/files";
import { pathOutside, spawner } from "./child";

export interface GitResult {
  /** `null` when git did not start. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const PLAINLY = ["--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false"];

/** Asks git about the checkout at `top`. It takes no lock, and starts no monitor that the repository names. */
export function askGit(top: string, args: readonly string[], env: Environment, input = ""): GitResult {
  const { status, stdout, stderr, error } = spawner()("git", [...PLAINLY, ...args], {
    cwd: top,
    env: { ...env, PATH: [...pathOutside(top, env), "/usr/bin"].join(":"), LC_ALL: "C" },
    input,
    maxBuffer: 1 << 30,
  });
  return { status, stdout: stdout ?? Buffer.alloc(0), stderr: `${stderr ?? error?.message}`.trim() };
}

/** The fields of output that was asked for with `-z`. */
export function fieldsIn({ stdout }: GitResult): string[] {
  return stdout.toString().split("\0").slice(0, -1);
}
