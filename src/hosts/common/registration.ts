// What the registrations of these hosts have in common: a project's or the user's, beside a start script.
import type { Machine } from "../../model/files";
import { STAGE_VARIABLE } from "../../model/variables";
import type { Mode } from "../../model/verdict";
import { type Checked, type RegisteredHook, type Scope, type SetupFinding, type Site, scopeFlag } from "../setup/setup";
import { textIn } from "./other-hooks";

export const SCRIPT_NAME = "stagefence.sh";

export const SCOPES: readonly Scope[] = ["project", "user"];

export interface Layout {
  /** The value of `--host`. */
  readonly name: string;
  readonly title: string;
  /** The name of its folder in a project. */
  readonly folder: string;
  userFolder(machine: Machine): string;
  /** The file that registers the hook, from either folder. */
  readonly file: string;
}

export function pathIn(layout: Layout, scope: Scope, entry: string, { machine, root }: Site): string {
  return `${scope === "user" ? layout.userFolder(machine) : `${root}/${layout.folder}`}/${entry}`;
}

/** Empty if there is no such file. Unlike `site.read`, it sees what `init` is about to write. */
export function textAt(path: string, { machine }: Site): string {
  return textIn(path, machine);
}

/** In the home folder, the project's files are the user's. */
export function scopesAt(layout: Layout, site: Site): readonly Scope[] {
  return pathIn(layout, "project", "", site) === pathIn(layout, "user", "", site) ? ["user"] : SCOPES;
}

/** The files with this ending that define agents, in a folder of the project's or the user's. */
export function agentFiles(layout: Layout, folder: string, ending: string, site: Site): string[] {
  return scopesAt(layout, site)
    .map((scope) => pathIn(layout, scope, folder, site))
    .flatMap((path) => site.machine.files.list(path).map((name) => `${path}/${name}`))
    .filter((path) => path.endsWith(ending));
}

export function hookArguments({ name }: Layout, mode: Mode): string[] {
  return ["hook", "--host", name, ...(mode === "audit" ? ["--fail-open"] : [])];
}

export function modeIn(command: string): Mode {
  return /--(?:fail-open|audit)\b/.test(command) ? "audit" : "enforce";
}

export function commandFor(action: "init" | "uninstall" | "doctor", { name }: Layout, scope: Scope): string {
  return `\`stagefence ${action} --host ${name}${scopeFlag(scope)}\``;
}

export function stillRegistered(
  layout: Layout,
  hooks: readonly RegisteredHook[],
  removed: readonly Scope[],
  site: Site,
): string[] {
  return hooks
    .filter(({ scope }) => !removed.includes(scope))
    .map(
      ({ file, scope }) =>
        `${site.show(file)} still registers the hook. To remove that, run ${commandFor("uninstall", layout, scope)}.`,
    );
}

function ignoredScript(layout: Layout, { file }: RegisteredHook, site: Site): SetupFinding[] {
  const script = pathIn(layout, "project", SCRIPT_NAME, site);
  const { stdout } = site.run({ argv: ["git", "check-ignore", "-z", "--stdin"], input: `${script}\0${file}\0` });
  if (stdout !== `${script}\0`) return [];
  const message = "git ignores this script but not the file that starts it, so a fresh clone would block every call.";
  return [
    { kind: "script-ignored", file: script, message, fix: `Add !${layout.folder}/${SCRIPT_NAME} to .gitignore.` },
  ];
}

/** Whether the hook is registered once, for the policy's mode. */
export function registrationFindings(
  layout: Layout,
  hooks: readonly RegisteredHook[],
  mode: Mode | undefined,
  site: Site,
): SetupFinding[] {
  const strictest = hooks.find((hook) => hook.mode === "enforce") ?? hooks[0];
  if (!strictest) {
    const message = `Nothing that ${layout.title} reads here registers the hook, so no rule holds there.`;
    return [{ kind: "not-registered", message, fix: `Run ${commandFor("init", layout, "project")}.` }];
  }
  const findings = hooks
    .filter(({ scope }) => scope === "project")
    .flatMap((hook) => ignoredScript(layout, hook, site));
  if (hooks.length > 1) {
    const message = `The hook is registered in ${hooks.map(({ file }) => site.show(file)).join(" and ")}, so each call is judged and logged more than once.`;
    findings.push({
      kind: "registered-twice",
      message,
      fix: `Keep one: delete an entry, or run ${commandFor("uninstall", layout, "user")}.`,
    });
  }
  if (mode !== undefined && strictest.mode !== mode) {
    const message =
      mode === "enforce"
        ? "The policy enforces, but this registration lets a call through when the hook cannot decide it."
        : "The policy only audits, but this registration blocks a call when the hook cannot decide it.";
    findings.push({
      kind: "mode-mismatch",
      file: strictest.file,
      message,
      fix: `Run ${commandFor("init", layout, strictest.scope)}.`,
    });
  }
  return findings;
}

/** For a host whose hook cannot believe the variable. Whoever set it expects it to hold. */
export function ignoredVariable({ name, title }: Layout, { machine }: Site): SetupFinding[] {
  const stage = machine.env[STAGE_VARIABLE];
  if (!stage) return [];
  const message = `${STAGE_VARIABLE} is set, and does not choose the stage on ${title}.`;
  const fix = `Unset it. Use \`stagefence run --stage NAME -- ${name}\` or \`stagefence stage NAME\`.`;
  return [{ kind: "stage-variable-ignored", message, fix }];
}

export function noted(note: string): Checked {
  return { findings: [], notes: [note] };
}

export function found(...findings: readonly SetupFinding[]): Checked {
  return { findings, notes: [] };
}
