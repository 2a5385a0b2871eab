import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { SCRIPT_FACTS } from "../../src/hosts/claude-code/registration/register";
import { startScript } from "../../src/hosts/setup/start-script";
import { applyChanges } from "../../src/setup/changes";
import { examine } from "../../src/setup/doctor/examine";
import { applyInit, planInit } from "../../src/setup/init";
import { planUninstall } from "../../src/setup/uninstall";
import { thisMachine } from "../../src/system/disk";
import { CHECKOUT, HOOK, scratchProject } from "../support/scratch";

export const SETTINGS = ".claude/settings.json";
export const POLICY = ".claude/stagefence.json";
export const LOCAL = ".claude/settings.local.json";
export const SCRIPT = ".claude/stagefence.sh";
export const SCRIPT_TEXT = startScript(SCRIPT_FACTS);

/** The self-test needs bubblewrap, so it is left to the e2e suite. */
const NO_SANDBOX = { command: "node cli.cjs sandbox", run: () => ({ problem: "It is missing.", fix: "Install it." }) };
export const WORKING_SANDBOX = { ...NO_SANDBOX, run: () => ({ engine: {} }) };

export function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** Every file beneath a folder, with its text. */
export function snapshot(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath ?? entry.path, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "latin1")]));
}

/** A project whose PATH holds only Node and `~/bin`, so that no client or install of this machine is ever found. */
export function cliProject(files = {}, { installed = true } = {}) {
  const project = scratchProject(files);
  const bin = join(project.home, "bin");
  link(process.execPath, join(bin, "node"));
  project.env.PATH = bin;
  if (installed) link(join(CHECKOUT, "dist"), join(project.root, "node_modules/stagefence/dist"));
  const read = (name) =>
    readFileSync(name.startsWith("~/") ? join(project.home, name.slice(2)) : join(project.root, name), "utf8");
  const here = ({ env, ...more } = {}) => ({
    machine: thisMachine({ ...project.env, ...env }),
    cwd: project.root,
    scope: "project",
    sandboxTrial: NO_SANDBOX,
    ...more,
  });
  return {
    ...project,
    here,
    init(choices) {
      const plan = planInit({ platform: "linux", hook: [process.execPath, HOOK], ...here(choices) });
      applyInit(plan);
      return plan;
    },
    uninstall(choices) {
      const plan = planUninstall(here(choices));
      applyChanges(plan.changes);
      return plan;
    },
    examine: (choices) => examine(here(choices)),
    bin,
    read,
    readJson: (name) => JSON.parse(read(name)),
    /** Runs a registered command line as Claude Code does. */
    runRegistered: (commandLine, command, env = {}) =>
      spawnSync("/bin/sh", ["-c", commandLine], {
        cwd: project.root,
        encoding: "utf8",
        input: JSON.stringify(project.payload("Bash", { command })),
        env: { ...project.env, CLAUDE_PROJECT_DIR: project.root, ...env },
      }),
  };
}

/** With no install, `init` starts no Node. */
export function bareProject(files) {
  return cliProject(files, { installed: false });
}
