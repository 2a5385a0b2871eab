import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CLIENTS } from "./clients/clients";
import { MOCK_URL } from "./mock-api";
import type { Job } from "./scenario";

const NOBODY = 65534;

export interface Outcome {
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export function placesOf({ run, supplies }: Job) {
  return {
    RUN: run,
    HOME: join(run, "home"),
    PROJECT: join(run, "repo"),
    URL: MOCK_URL,
    CLAUDE: supplies.claude,
    STAGEFENCE: join(supplies.installed, "node_modules/.bin/stagefence"),
  };
}

/** Makes the throwaway HOME and project. */
export function furnish(job: Job): void {
  const { RUN, HOME, PROJECT } = placesOf(job);
  const { client = "claude", files } = job.scenario;
  if (job.scenario.fixture) execFileSync("bash", [job.fixtureScript, RUN]);
  for (const folder of [HOME, PROJECT, join(RUN, "tmp"), join(RUN, "bin")]) mkdirSync(folder, { recursive: true });
  symlinkSync(job.supplies[client], join(RUN, "bin", client));
  const configuration = CLIENTS[client].files(job.scenario, placesOf(job));
  for (const [name, content] of Object.entries({ ...configuration, ...files })) {
    const path = name.startsWith("~/") ? join(HOME, name.slice(2)) : resolve(PROJECT, name);
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  if (job.uid === 0) execFileSync("chown", ["-hR", `${NOBODY}:${NOBODY}`, RUN]);
}

/** The client refuses bypassPermissions as root, so it always runs as an ordinary user. */
function asOrdinaryUser(uid: number): string[] {
  return uid === 0
    ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"]
    : ["unshare", "--user", `--map-user=${uid}`, `--map-group=${uid}`];
}

function inCleanEnvironment(job: Job): string[] {
  const { RUN, HOME } = placesOf(job);
  const variables = {
    PATH: `${RUN}/bin:${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME,
    TMPDIR: `${RUN}/tmp`,
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    ...CLIENTS[job.scenario.client ?? "claude"].variables(placesOf(job)),
    GIT_AUTHOR_NAME: "rig",
    GIT_AUTHOR_EMAIL: "rig@example.com",
    GIT_COMMITTER_NAME: "rig",
    GIT_COMMITTER_EMAIL: "rig@example.com",
    ...job.scenario.env,
  };
  return [
    "env",
    "-i",
    ...Object.entries(variables).flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`)),
  ];
}

function stopGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

/** Runs a command in the project, in a process group of its own, which is ended when time runs out. */
export function runInSandbox(job: Job, command: readonly string[], cwd = "."): Promise<Outcome> {
  const [program = "", ...args] = [...asOrdinaryUser(job.uid), ...inCleanEnvironment(job), ...command];
  const child = spawn(program, args, {
    cwd: resolve(placesOf(job).PROJECT, cwd),
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const seen = { timedOut: false, stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk) => {
      seen[stream] += chunk;
    });
  }
  const stop = (): void => {
    seen.timedOut = true;
    stopGroup(child.pid);
  };
  const timer = setTimeout(stop, (job.scenario.timeoutSeconds ?? 120) * 1000);
  process.once("SIGINT", stop).once("SIGTERM", stop);
  return new Promise((done, fail) => {
    child.on("error", fail).on("close", (exitCode) => {
      clearTimeout(timer);
      done({ ...seen, exitCode });
    });
  });
}
