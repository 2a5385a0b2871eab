import { statSync } from "node:fs";
import { type HostSetup, type Scope, SetupError, type Site, scopeFlag } from "../hosts/setup/setup";
import { foldersUpFrom } from "../model/path";
import type { Mode } from "../model/verdict";
import type { Policy } from "../policy/policy";
import { applyChanges, type Change, changeOf } from "./changes";
import { workflowChange } from "./ci";
import { lintFindings } from "./doctor/rules";
import { INSTALL_ADVICE, isInstalledFor } from "./install";
import { type PolicyChoices, planPolicy } from "./policy";
import { hostNamed, type Invocation, siteOf } from "./site";
import { machineWith } from "./user-file";

export interface InitRequest extends Invocation, PolicyChoices {
  readonly platform: string;
  /** The command that starts this install's hook, by absolute paths. */
  readonly hook: readonly string[];
  readonly resident?: boolean;
  readonly statusLine?: boolean;
  /** Also write the GitHub workflow. */
  readonly ci?: boolean;
}

/** All that `init` would do. Making it writes nothing. */
export interface InitPlan {
  readonly root: string;
  readonly policy: Policy;
  /** The policy, the file that registers the hook, and then the rest. */
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
  /** Those of the warnings that `doctor` would not repeat. */
  readonly hostWarnings: readonly string[];
  readonly nextSteps: readonly string[];
}

function requireSupport({ platform, scope, machine, resident, statusLine }: InitRequest, host: HostSetup): void {
  if (platform === "win32") {
    throw new SetupError(
      "stagefence does not run on Windows, and its hook would block every call there.",
      "Run init, and the agent, inside WSL. Nothing was changed.",
    );
  }
  if (scope === "user" && machine.files.kind(machine.home) !== "folder") {
    throw new SetupError(`There is no home folder at ${machine.home}.`, "Set HOME, or leave out --user.");
  }
  const lacking = [
    !host.scopes.includes(scope) && scopeFlag(scope).trim(),
    resident && !host.offers?.resident && "--resident",
    statusLine && !host.offers?.statusLine && "--status-line",
  ].find(Boolean);
  if (lacking) throw new SetupError(`${lacking} is not available for ${host.title}.`, "Run init without it.");
}

function installWarnings(scope: Scope, mode: Mode, site: Site): string[] {
  // The user's registration serves every project, so only a global install will do.
  const isGlobal = scope === "user";
  if (isGlobal ? site.withScratch((empty) => isInstalledFor(empty, site)) : isInstalledFor(site.root, site)) return [];
  const result = mode === "enforce" ? "tool calls will be blocked" : "nothing will be logged";
  const advice = INSTALL_ADVICE[isGlobal ? "global" : "any"];
  return [`The registration finds no ${isGlobal ? "global " : ""}install of stagefence, so ${result}. ${advice}`];
}

/** Whoever can change the hook decides what the organisation's rules mean. */
function ownershipWarnings(hook: readonly string[]): string[] {
  const isUsers = (path: string): boolean => (statSync(path, { throwIfNoEntry: false })?.uid ?? 0) !== 0;
  return hook
    .filter((path) => foldersUpFrom(path).some(isUsers))
    .map((path) => `A user can replace ${path}, which the registration runs. Install it as root, and run that init.`);
}

/** Throws a `SetupError` or a `Fault` if the hook would not hold. */
export function planInit(request: InitRequest): InitPlan {
  const host = hostNamed(request.host);
  requireSupport(request, host);
  const { scope, machine } = request;
  const site = siteOf(request, scope === "user" ? machine.home : scope === "managed" ? "/" : undefined);
  const { edit, policy } = planPolicy(request, site);
  const registration = host.register({ ...request, mode: policy.mode }, site);
  const parts = [registration, ...(request.ci ? [workflowChange(site)] : [])];
  const hostWarnings = parts.flatMap((part) => part.warnings);
  const changes = [edit, ...parts.flatMap((part) => part.edits)].map(changeOf);
  const after = siteOf({ ...request, machine: machineWith(machine, changes) }, site.root);
  const findings = [...host.examine(policy.mode, after).findings, ...lintFindings(policy)].map(
    ({ file, message, fix }) => `${file ? `${site.show(file)}: ` : ""}${message} ${fix}`,
  );
  const warnings =
    scope === "managed"
      ? ownershipWarnings(request.hook)
      : [...hostWarnings, ...findings, ...installWarnings(scope, policy.mode, site)];
  return {
    root: site.root,
    policy,
    changes,
    warnings,
    hostWarnings,
    nextSteps: parts.flatMap((part) => part.nextSteps ?? []),
  };
}

/** The registration goes last: a running client picks it up within seconds. */
export function applyInit({ changes }: InitPlan): void {
  applyChanges([...changes.toSpliced(1, 1), ...changes.slice(1, 2)]);
}
