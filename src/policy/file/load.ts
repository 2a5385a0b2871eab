import type { Files, Machine } from "../../model/files";
import { foldersUpFrom, parentOf, realPath, repositoryRoot, resolvePath, withHome } from "../../model/path";
import type { Mode } from "../../model/verdict";
import type { Specs } from "../../programs/spec/format";
import type { Rule } from "../../rules/rule";
import { digest } from "../digest";
import type { AgentBinding, LogSettings, OuterPolicy, Policy } from "../policy";
import { builtInStages, isBundled } from "./built-in";
import { type Family, POLICY_NAME, readFamily } from "./extends";
import { faultAt, isPresent } from "./json-text";
import { namesIn, nearest, type PolicyFile } from "./policy-file";
import { distinct, rulesAt } from "./rules";
import { sandboxOf } from "./sandbox";
import { collectStages, type Stages } from "./stages";

const NO_FAMILY: Family = { files: [], sources: [] };

const OUTER_KEYS = ["$schema", "version", "description", "extends", "mode", "deny", "ask", "programs", "examples"];

export interface Project {
  readonly root: string;
  /** Its own policy file, if it has one. */
  readonly file?: string;
}

/** Where the project or the home folder at `root` keeps its policy. */
export function policyPath(root: string): string {
  return resolvePath(root, `.claude/${POLICY_NAME}`);
}

/** Where policy files come from, beyond the work tree. */
export interface Origins {
  /** Stands in for the disk when the project's policy is found and read: a git ref, say. */
  readonly files?: Files;
  /** The place of an organisation's policy, which need not exist. */
  readonly organisationFile?: string;
  /** Global `node_modules` folders, for the organisation's policy and for one that is given. */
  readonly packageFolders?: readonly string[];
}

/**
 * The policy that serves `startFolder`, or the one in `policyFile`. Throws a `policy` fault if any file that takes
 * part is broken.
 */
export function loadPolicy(startFolder: string, machine: Machine, policyFile?: string, origins: Origins = {}): Policy {
  const source = { ...machine, files: origins.files ?? machine.files };
  const project = findProject(startFolder, source);
  const ownFile = policyFile === undefined ? project.file : resolvePath(startFolder, policyFile);
  const present = (path: string | undefined): string | undefined =>
    path !== undefined && isPresent(path, machine.files) ? path : undefined;
  const userFile = present(policyPath(machine.home));
  const isGiven = policyFile !== undefined || origins.files !== undefined;
  const own = ownFile ? readFamily(ownFile, source, false, isGiven ? origins.packageFolders : []) : undefined;
  const user = userFile && userFile !== ownFile ? readFamily(userFile, machine, own !== undefined) : undefined;
  const organisationFile = present(origins.organisationFile);
  // HOME is the user's to set, so `~` in its `extends` must not lead there.
  const organisation = organisationFile
    ? readFamily(organisationFile, { ...machine, home: parentOf(organisationFile) }, true, origins.packageFolders)
    : NO_FAMILY;
  const policy = policyOf(own ?? user ?? NO_FAMILY, project.root, machine.home);
  return {
    ...policy,
    sources: [...new Set([...policy.sources, ...(user?.sources ?? []), ...organisation.sources])],
    programs: programsOf([...organisation.files, ...((own ?? user)?.files ?? [])]),
    user: own && user && outerPolicy(user, modeOf(user.files)),
    organisation: outerPolicy(organisation, "enforce"),
  };
}

function outerPolicy({ files }: Family, mode: Mode): OuterPolicy | undefined {
  const last = files.at(-1);
  if (last === undefined) return undefined;
  const idleKeys = Object.keys(last.json).filter((key) => !OUTER_KEYS.includes(key));
  if ((last.json.mode ?? mode) !== mode) idleKeys.push("mode");
  return {
    file: last.file,
    mode,
    deny: topLevel("deny", files),
    ask: topLevel("ask", files),
    programs: programsOf(files),
    idleKeys,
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
  return policyOf(file === undefined ? NO_FAMILY : readFamily(file, machine, false), root, machine.home);
}

function policyOf({ files, sources }: Family, root: string, home: string): Policy {
  const sandbox = files.flatMap(({ json }) => json.sandbox ?? []);
  const stages = collectStages([...builtInStages(), ...files], sandbox);
  return {
    root,
    file: files.at(-1)?.file,
    digest: digest(JSON.stringify(files.map(({ file, json }) => (isBundled(file) ? file : json)))),
    sources,
    mode: modeOf(files),
    defaultStage: defaultStageOf(files, stages),
    modes: modesOf(files, stages),
    deny: topLevel("deny", files),
    ask: topLevel("ask", files),
    sandbox: sandboxOf(sandbox),
    agents: agentsOf(files, stages),
    programs: programsOf(files),
    inherit: {
      settings: nearest(files, ({ json }) => json.inherit?.settings) ?? true,
      frontmatter: nearest(files, ({ json }) => json.inherit?.frontmatter) ?? true,
    },
    log: logOf(files, root, home),
    stageNames: stages.names,
    stage: stages.get,
  };
}

function modeOf(files: readonly PolicyFile[]): Mode {
  return nearest(files, ({ json }) => json.mode) ?? "enforce";
}

function topLevel(key: "deny" | "ask", files: readonly PolicyFile[]): Rule[] {
  return distinct(files.flatMap((policyFile) => rulesAt(policyFile, [key], policyFile.json[key])));
}

function modesOf(files: readonly PolicyFile[], stages: Stages): Map<string, string> {
  const modes = new Map<string, string>();
  for (const policyFile of files) {
    for (const [mode, stage = ""] of Object.entries(policyFile.json.modes ?? {})) {
      stages.require(stage, policyFile, ["modes", mode]);
      modes.set(mode, stage);
    }
  }
  return modes;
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
      const farther = agents.get(agentType(key));
      agents.set(agentType(key), {
        stage: stage?.trim() ?? farther?.stage,
        delegates: [...new Set([...(farther?.delegates ?? []), ...namesIn(delegates).map(agentType)])],
      });
    }
  }
  return agents;
}

/** People name an agent by its file, or as they mention it: `.claude/agents/scout.md`, `@agent-scout`. */
function agentType(written: string): string {
  return written
    .trim()
    .normalize()
    .replace(/^(?:.*[/\\])?(.+)\.md$/i, "$1")
    .replace(/^@(agent-)?/, "");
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
