// A policy that is given, as a file or a git ref, for a work tree that cannot be trusted to supply its own.
import type { HookFlags, Host } from "../../hosts/host";
import { Fault } from "../../model/fault";
import type { Environment, Files, Machine } from "../../model/files";
import { fieldsOf, parseJson } from "../../model/json";
import { isWithin, parentOf, realPath, resolvePath } from "../../model/path";
import type { Project } from "../../model/project";
import { OPTIONS_VARIABLE } from "../../model/variables";
import { checkoutOf, filesAtRef, filesWith, isInWorkTree } from "../../system/git-files";

export interface Pin {
  /** A policy file, from the folder that the client starts in. With `policyRef`, a path in that commit. */
  readonly policy?: string;
  readonly policyRef?: string;
}

export function isPinned({ policy, policyRef }: Pin): boolean {
  return policy !== undefined || policyRef !== undefined;
}

/** A hook's own flags, and where they name no policy, the choices of the launch that it runs under. */
export function withInherited(flags: HookFlags, env: Environment): HookFlags {
  if (isPinned(flags) || env[OPTIONS_VARIABLE] === undefined) return flags;
  const { policy, policyRef, enforce, sandbox } = fieldsOf(parseJson(env[OPTIONS_VARIABLE]));
  return {
    ...flags,
    policy: typeof policy === "string" ? policy : undefined,
    policyRef: typeof policyRef === "string" ? policyRef : undefined,
    enforce: flags.enforce || enforce === true,
    sandbox: flags.sandbox || sandbox === true,
  };
}

/** The disk with an empty work tree, in which `.claude/agents` is the folder `agents` beside the policy file. */
function filesBeside(file: string, start: string, machine: Machine): Files {
  const { files: disk } = machine;
  const top = checkoutOf(start, machine) ?? realPath(start, disk) ?? start;
  const folder = realPath(parentOf(file), disk) ?? parentOf(file);
  const agents = `${top}/.claude/agents`;
  // Whoever names a file in the work tree trusts the files that it extends, but not its packages or its settings.
  const isTrusted = (path: string): boolean =>
    isWithin(folder, top) && !/\/node_modules(?:\/|$)|\/\.claude\/settings[^/]*$/.test(path.slice(top.length));
  const sourceOf = (path: string): string => {
    if (isWithin(path, agents)) return `${folder}/agents${path.slice(agents.length)}`;
    const isOthers = path.includes("/.claude/", top.length) && !isWithin(path, folder);
    return isTrusted(path) && !isOthers ? path : "";
  };
  const inner: Files = {
    kind: (path) => disk.kind(sourceOf(path)),
    bytes: (path, maxBytes) => disk.bytes(sourceOf(path), maxBytes),
    text: (path, maxBytes) => disk.text(sourceOf(path), maxBytes),
    list: (path) => disk.list(sourceOf(path)),
    linkTarget: () => undefined,
  };
  return filesWith(inner, (path) => isInWorkTree(path, top, machine), disk);
}

/** What stands in for the disk while the policy and the host's own files are read. Throws a `Fault` if it is missing. */
export function pinnedFiles({ policy, policyRef }: Pin, start: string, machine: Machine): Files | undefined {
  const file = policy === undefined ? undefined : resolvePath(start, policy);
  const files =
    policyRef === undefined ? file && filesBeside(file, start, machine) : filesAtRef(policyRef, start, machine);
  if (file && files && files.kind(file) !== "file") {
    const where = policyRef === undefined ? "" : ` in ${policyRef}`;
    throw new Fault("policy", `There is no policy file ${file}${where}.`, "Correct the path given to --policy.");
  }
  return files || undefined;
}

/** The host, reading its settings and agent files from `files`. */
export function pinnedHost(host: Host, files: Files | undefined): Host {
  if (files === undefined) return host;
  const seen = (project: Project): Project => ({ ...project, machine: { ...project.machine, files } });
  return {
    ...host,
    limits: (project, caller) => host.limits(seen(project), caller),
    rulesOnCommands: (project, list) => host.rulesOnCommands?.(seen(project), list) ?? [],
  };
}
