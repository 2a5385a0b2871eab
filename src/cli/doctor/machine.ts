import { spawnSync } from "node:child_process";
import { accessSync, constants, lstatSync, mkdtempSync, rmdirSync } from "node:fs";
import type { Environment } from "../../model/files";
import { foldersUpFrom } from "../../model/path";
import type { Mode } from "../../model/verdict";
import { DISK } from "../../system/disk";
import { systemCause } from "../user-file";
import type { Checked, DoctorFinding } from "./finding";

const VERSION_TIMEOUT_MS = 10_000;

/** What we rely on, and the release of Claude Code that brought it. */
const CLIENT_FEATURES: readonly { since: string; onlyEnforcing: boolean; without: string }[] = [
  {
    since: "2.1.49",
    onlyEnforcing: true,
    without: "it has no ConfigChange, so a change of settings can switch the hook off",
  },
  {
    since: "2.1.295",
    onlyEnforcing: true,
    without: "it ignores onFailure, so a hook that times out lets the call run",
  },
  {
    since: "2.1.332",
    onlyEnforcing: false,
    without: "it has no PreSkillShellCommand, so a skill's inline commands are not judged",
  },
];

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

export function checkClient(env: Environment, mode: Mode | undefined): Checked {
  const run = spawnSync("claude", ["--version"], {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: VERSION_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
  const version = /\d+\.\d+\.\d+/.exec(run.stdout ?? "")?.[0];
  // An editor's extension or the Agent SDK brings its own client, so none on PATH is no fault.
  if (version === undefined)
    return { findings: [], notes: ["Claude Code's version was not checked: `claude --version` gave none."] };
  const lacking = CLIENT_FEATURES.filter(
    ({ since, onlyEnforcing }) => isOlder(version, since) && !(onlyEnforcing && mode === "audit"),
  );
  const needed = lacking.at(-1)?.since;
  if (needed === undefined)
    return { findings: [], notes: [`Claude Code ${version} has every event that the hook needs.`] };
  const message = `Claude Code ${version} is too old: ${lacking.map(({ without }) => without).join("; ")}.`;
  return {
    findings: [{ kind: "client-too-old", message, fix: `Update to ${needed} or later: \`claude update\`.` }],
    notes: [],
  };
}

/** Tries what the hook would do, and leaves nothing behind. Permission bits alone miss a read-only or full disk. */
function tryWriting(folder: string): void {
  const nearest = foldersUpFrom(folder).find((path) => DISK.kind(path) ?? DISK.linkTarget(path)) ?? "/";
  if (DISK.kind(nearest) !== "folder") throw new Error(`${nearest} is not a folder`);
  rmdirSync(mkdtempSync(`${nearest}/.stagefence-`));
  const newest = DISK.list(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .at(-1);
  if (newest === undefined) return;
  if (!lstatSync(`${folder}/${newest}`).isFile()) throw new Error(`${newest} is not a regular file`);
  accessSync(`${folder}/${newest}`, constants.W_OK);
}

export function logFindings(folder: string): DoctorFinding[] {
  try {
    tryWriting(folder);
    return [];
  } catch (error) {
    const message = `The audit log cannot be written (${systemCause(error)}), so no call is recorded.`;
    const fix = "Make that folder writable, or choose another with XDG_STATE_HOME or the policy's log.folder.";
    return [{ kind: "log-unwritable", file: folder, message, fix }];
  }
}
