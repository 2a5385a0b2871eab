import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { quote } from "shell-quote";
import { inject } from "vitest";
import type { Job, Report, Scenario, Step } from "./scenario";

export type { CallReport, ClientName, Report, Scenario, Step } from "./scenario";

export const supplies = inject("supplies");

export const BYPASS = ["--permission-mode", "bypassPermissions"];

/** When the player ends, so does every process that the scenario left, such as a client's daemon. */
const OWN_PROCESSES = ["--pid", "--fork", "--mount-proc", "--kill-child"];

/** The shell stays as the namespace's first process, since Node would not collect orphans that end. */
const RAISE_LOOPBACK = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?';

/** Runs the real client against a scripted API, in an empty network namespace. There is no fallback without one. */
export async function runClient(scenario: Scenario): Promise<Report> {
  const job: Job = {
    scenario,
    supplies,
    run: realpathSync(mkdtempSync(join(tmpdir(), "rig-"))),
    fixtureScript: fileURLToPath(new URL("../../cases/fixture.sh", import.meta.url)),
    uid: process.getuid?.() ?? 0,
  };
  const player = promisify(execFile)(
    "unshare",
    [
      job.uid === 0 ? "-n" : "-rn",
      ...OWN_PROCESSES,
      "sh",
      "-c",
      RAISE_LOOPBACK,
      "sh",
      process.execPath,
      supplies.player,
    ],
    { maxBuffer: 1 << 28 },
  );
  player.child.stdin?.end(JSON.stringify(job));
  try {
    return JSON.parse((await player).stdout);
  } finally {
    if (!scenario.keep) rmSync(job.run, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function runClaude(scenario: Scenario): Promise<Report> {
  return runClient({ ...scenario, client: "claude" });
}

/** The scenario in a repository that has the tarball installed, and where `init` ran after `files` and before `setup`. */
export function withStagefence(scenario: Scenario, initArgs: readonly string[] = []): Scenario {
  const steps = [
    "[ -e .git ] || git init -q",
    `${quote(["cp", "-R", join(supplies.installed, "node_modules")])} .`,
    quote(["node_modules/.bin/stagefence", "init", ...initArgs]),
    scenario.setup ?? "",
  ];
  return { ...scenario, setup: steps.join("\n") };
}

/** A step that starts a subagent on the named script, and waits for it. */
export function subagent(script: string, type?: string, input: object = {}): Step {
  const prompt = `[[rig:${script}]]`;
  return {
    tool: "Agent",
    input: { description: script, prompt, subagent_type: type, run_in_background: false, ...input },
  };
}
