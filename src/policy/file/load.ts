import type { Machine } from "../../model/files";
import { foldersUpFrom, realPath, repositoryRoot, resolvePath, withHome } from "../../model/path";
import type { Specs } from "../../programs/spec/format";
import type { Rule } from "../../rules/rule";
import type { AgentBinding, LogSettings, Policy } from "../policy";
import { builtInStages } from "./built-in";
import { type Family, POLICY_NAME, readFamily } from "./extends";
import { faultAt, isPresent } from "./json-text";
import { namesIn, nearest, type PolicyFile, rulesAt } from "./policy-file";
import { collectStages, distinct, type Stages } from "./stages";

const NO_FAMILY: Family = { files: [], sources: [] };

export interface Project {
  readonly root: string;
  /** Its own policy file, if it has one. */
  readonly file?: string;
}

/** Where the project or the home folder at `root` keeps its policy. */
export function policyPath(root: string): string {
  return resolvePath(root, `.claude/${POLICY_NAME}`);
}

/**
 * The policy that serves `startFolder`, or the one in `policyFile`. Throws a `policy` fault if any file that takes
 * part is broken.
 */
export function loadPolicy(startFolder: string, machine: Machine, policyFile?: string): Policy {
  const project = findProject(startFolder, machine);
  const ownFile = policyFile === undefined ? project.file : resolvePath(startFolder, policyFile);
  const userFile = [policyPath(machine.home)].find((path) => isPresent(path, machine.files));
  const policy = policyFrom(ownFile ?? userFile, project.root, machine);
  if (ownFile === undefined || userFile === undefined || ownFile === userFile) return policy;
  const { files, sources } = readFamily(userFile, machine, true);
  return {
    ...policy,
    sources: [...new Set([...policy.sources, ...sources])],
    user: { file: userFile, mode: modeOf(files), deny: topLevelDeny(files) },
  };
}

/** Searches upward, as far as the repository's root. Reads no policy, so it also serves while one is broken. */
export function findProject(startFolder: string, machine: Machine): Project {
  const start = resolvePath("/", startFolder);
  // A link may lead into the middle of a repository.
  return searchUp(start, machine) ?? searchUp(realPath(start, machine.files) ?? start, machine) ?? { root: start };
}

function searchUp(start: string, { files, home }: Machine): Project | undefined {
  const repository = repositoryRoot(start, files);
  for (const root of foldersUpFrom(start)) {
    const file = policyPath(root);
    if (isPresent(file, files)) {
      // The home folder's policy is the user's, and does not make all of home one project.
      const isHome = isPresent(policyPath(home), files) && realPath(root, files) === realPath(home, files);
      if (!isHome) return { root, file };
      break;
    }
    if (root === repository) break;
  }
  return repository === undefined ? undefined : { root: repository };
}

/** One file with all that it extends, and without the user's policy. With no file, the built-in stages alone. */
export function policyFrom(file: string | undefined, root: string, machine: Machine): Policy {
  const { files, sources } = file === undefined ? NO_FAMILY : readFamily(file, machine, false);
  const stages = collectStages([...builtInStages(), ...files]);
  return {
    root,
    file,
    sources,
    mode: modeOf(files),
    defaultStage: defaultStageOf(files, stages),
    deny: topLevelDeny(files),
    agents: agentsOf(files, stages),
    programs: programsOf(files),
    inherit: {
      settings: nearest(files, ({ json }) => json.inherit?.settings) ?? true,
      frontmatter: nearest(files, ({ json }) => json.inherit?.frontmatter) ?? true,
    },
    log: logOf(files, root, machine.home),
    stageNames: stages.names,
    stage: stages.get,
  };
}

function modeOf(files: readonly PolicyFile[]): Policy["mode"] {
  return nearest(files, ({ json }) => json.mode) ?? "enforce";
}

function topLevelDeny(files: readonly PolicyFile[]): Rule[] {
  return distinct(files.flatMap((policyFile) => rulesAt(policyFile, ["deny"], policyFile.json.deny)));
}

function defaultStageOf(files: readonly PolicyFile[], stages: Stages): string | undefined {
  const setter = files.findLast(({ json }) => json.defaultStage !== undefined);
  const name = setter?.json.defaultStage?.trim();
  if (setter && name !== undefined) stages.require(name, setter, ["defaultStage"]);
  return name;
}

function agentsOf(files: readonly PolicyFile[], stages: Stages): Map<string, AgentBinding> {
  const agents = new Map<string, AgentBinding>();
  for (const policyFile of files) {
    for (const [key, entry] of Object.entries(policyFile.json.agents ?? {})) {
      const { stage, delegates } = typeof entry === "string" ? { stage: entry, delegates: [] } : entry;
      if (stage !== undefined) stages.require(stage.trim(), policyFile, ["agents", key]);
      const farther = agents.get(key.trim());
      agents.set(key.trim(), {
        stage: stage?.trim() ?? farther?.stage,
        delegates: [...new Set([...(farther?.delegates ?? []), ...namesIn(delegates)])],
      });
    }
  }
  return agents;
}

/** A nearer spec replaces a farther one, but not a shared one: that could hide a command from a shared deny. */
function programsOf(files: readonly PolicyFile[]): Specs {
  const specs = new Map<string, { policyFile: PolicyFile; spec: Specs[string] }>();
  for (const policyFile of files) {
    for (const [key, spec] of Object.entries(policyFile.json.programs ?? {})) {
      for (const name of key.split("|")) {
        const farther = specs.get(name)?.policyFile;
        if (farther?.shared && !policyFile.shared) {
          const cause = `"${name}" is described by ${farther.file}, and a shared spec cannot be replaced.`;
          throw faultAt(policyFile, ["programs", key], cause, "Remove it here, and change it in that package.");
        }
        specs.set(name, { policyFile, spec });
      }
    }
  }
  // Aliases stay under one key, since the first spelling is the name that rules are compared by.
  const keys = new Map<Specs[string], string[]>();
  for (const [name, { spec }] of specs) keys.set(spec, [...(keys.get(spec) ?? []), name]);
  return Object.fromEntries([...keys].map(([spec, names]) => [names.join("|"), spec]));
}

function logOf(files: readonly PolicyFile[], root: string, home: string): LogSettings {
  const folder = nearest(files, ({ json }) => json.log?.folder?.trim() || undefined);
  return {
    folder: folder && resolvePath(root, withHome(folder, home)),
    maxMegabytes: nearest(files, ({ json }) => json.log?.maxMegabytes),
  };
}
