// Whether this machine has a sandbox that works. The hook asks this, so the self-test itself is another process.
import { readFileSync, rmSync, statSync } from "node:fs";
import { version } from "../../../package.json";
import type { Machine } from "../../model/files";
import { fieldsOf, parseJson } from "../../model/json";
import { repositoryRoot } from "../../model/path";
import { pathOutside, spawner } from "../../system/child";
import { stateRoot } from "../../system/user-folders";
import { replaceFile } from "../../system/write";
import { temporaryFolders } from "../plan/scratch";
import type { Engine } from "./job";

export type Support = { readonly engine: Engine } | { readonly problem: string; readonly fix: string };

const SELF_TEST_MILLISECONDS = 15_000;

const NO_BUBBLEWRAP: Support = {
  problem: "bubblewrap is not installed.",
  fix: "Install it: `sudo apt-get install bubblewrap`, or `sudo dnf install bubblewrap`.",
};

function recordPath({ env }: Machine): string {
  return `${stateRoot(env)}/sandbox/self-test.json`;
}

/** No checkout may supply its own sandbox. */
function findProgram({ env, files }: Machine, root: string): string | undefined {
  if (process.platform === "darwin") return "/usr/bin/sandbox-exec";
  return [...pathOutside(repositoryRoot(root, files) ?? root, env), "/usr/bin"]
    .map((folder) => `${folder}/bwrap`)
    .find((path) => files.kind(path) === "file");
}

/** A result holds until the program, stagefence or the temp folder changes, or Linux restarts. */
function conditionsOf(program: string, machine: Machine): string {
  const boot = process.platform === "linux" ? readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim() : "";
  const changed = statSync(program, { throwIfNoEntry: false })?.ctimeMs;
  return [version, program, changed, boot, process.getuid?.(), ...temporaryFolders(machine)].join(" ");
}

function testInChild(program: string, { env }: Machine): Support {
  const { stdout, stderr } = spawner()(process.execPath, [`${__dirname}/sandbox.cjs`, "--self-test", program], {
    env,
    encoding: "utf8",
    timeout: SELF_TEST_MILLISECONDS,
  });
  const problem = `The sandbox's self-test gave no result: ${stderr?.trim().split("\n")[0] || "it ran out of time"}.`;
  return (
    (parseJson(stdout ?? "") as Support | undefined) ?? { problem, fix: "Try again, or install stagefence again." }
  );
}

/** The sandbox that has passed its self-test here, or why there is none. `root` is the project's. */
export function sandboxSupport(machine: Machine, root: string, { fresh = false } = {}): Support {
  if (process.platform !== "linux" && process.platform !== "darwin") {
    return { problem: `There is no sandbox for ${process.platform}.`, fix: "Use Linux, WSL 2 or macOS." };
  }
  const program = findProgram(machine, root);
  if (program === undefined) return NO_BUBBLEWRAP;
  const conditions = conditionsOf(program, machine);
  const record = fieldsOf(parseJson(machine.files.text(recordPath(machine), 1 << 16) ?? ""));
  if (!fresh && record.conditions === conditions) return { engine: record.engine as Engine };
  const support = testInChild(program, machine);
  try {
    if ("engine" in support) replaceFile(recordPath(machine), JSON.stringify({ conditions, ...support }));
    else forgetSupport(machine);
  } catch {
    // Then the test runs again next time.
  }
  return support;
}

/** After a sandbox did not start, the next call tests it again. */
export function forgetSupport(machine: Machine): void {
  rmSync(recordPath(machine), { force: true });
}
