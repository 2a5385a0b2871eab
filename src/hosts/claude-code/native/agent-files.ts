import type { Files, Machine } from "../../../model/files";
import { realPath, resolvePath } from "../../../model/path";
import { listField, readFrontmatter, textField } from "./frontmatter";
import { configFolder, type NativeRules, parseNativeRules, projectFolders } from "./settings";

const MAX_BYTES = 4 * 1024 * 1024;

/** Bounds the search of an agents folder that links to something huge. */
const MAX_FOLDERS = 1000;

export interface AgentFolder {
  readonly folder: string;
  readonly scope: "project" | "user";
}

export interface AgentFile extends AgentFolder {
  readonly path: string;
  /** Absent when the file defines no agent: it has no frontmatter or no name, or cannot be read. */
  readonly name?: string;
  readonly tools?: readonly string[];
  readonly disallowedTools?: readonly string[];
  /** Every top-level key, so that a misspelt one can be pointed out. */
  readonly keys: readonly string[];
}

/** The one that overrides the others first. */
export function agentFolders(machine: Machine, root: string): AgentFolder[] {
  const user = `${configFolder(machine)}/agents`;
  const inProject = projectFolders(machine, root)
    .map((folder): AgentFolder => ({ folder: resolvePath(folder, ".claude/agents"), scope: "project" }))
    .filter(({ folder }) => folder !== user);
  return [...inProject, { folder: user, scope: "user" }];
}

/** The folder and those beneath it, nearest first, and their Markdown files. Symlinks to one place are followed once. */
export function contentsOf(top: string, files: Files): { folders: string[]; documents: string[] } {
  const folders = files.kind(top) === "folder" ? [top] : [];
  const documents: string[] = [];
  const seen = new Set<string | undefined>(folders);
  for (const folder of folders) {
    for (const name of files.list(folder).toSorted()) {
      const path = `${folder}/${name}`;
      if (/\.md$/i.test(name)) documents.push(path);
      else if (folders.length < MAX_FOLDERS && files.kind(path) === "folder") {
        const real = files.linkTarget(path) === undefined ? path : realPath(path, files);
        if (!seen.has(real)) folders.push(path);
        seen.add(real);
      }
    }
  }
  return { folders, documents };
}

export interface AgentDocument extends AgentFolder {
  readonly path: string;
  /** Its text as far as the frontmatter can reach. */
  readonly head: string;
}

/** Every Markdown file in the project's and the user's agent folders, those that override the others first. */
export function readAgentDocuments(machine: Machine, root: string): AgentDocument[] {
  return agentFolders(machine, root).flatMap((place) =>
    contentsOf(place.folder, machine.files).documents.map((path) => {
      const text = machine.files.text(path, MAX_BYTES)?.trimStart() ?? "";
      const end = text.search(/\n---[ \t]*\r?\n/);
      return { ...place, path, head: end < 0 ? text : `${text.slice(0, end)}\n---` };
    }),
  );
}

export function agentFileOf({ head, ...place }: AgentDocument): AgentFile {
  const frontmatter = readFrontmatter(head) ?? new Map();
  return {
    ...place,
    name: textField(frontmatter, "name"),
    tools: listField(frontmatter, "tools"),
    disallowedTools: listField(frontmatter, "disallowedTools"),
    keys: [...frontmatter.keys()],
  };
}

export function readAgentFiles(machine: Machine, root: string): AgentFile[] {
  return readAgentDocuments(machine, root).map(agentFileOf);
}

/** The files that define an agent type. Where one folder has several, nothing says which was loaded, so all count. */
export function definitionsOf(type: string, documents: readonly AgentDocument[]): AgentFile[] {
  // A team may have a hundred agents, and each call of a subagent pays for those that are parsed.
  const [mention = ""] = type.toLowerCase().split(/[^\w-]/);
  const agentFiles = documents.filter(({ head }) => head.toLowerCase().includes(mention)).map(agentFileOf);
  const exact = agentFiles.filter(({ name }) => name === type);
  const named = exact.length > 0 ? exact : agentFiles.filter(({ name }) => name?.toLowerCase() === type.toLowerCase());
  return named.filter(({ folder }) => folder === named[0]?.folder);
}

/** `Agent(a, b)` names two types. */
function oneTypeEach(entry: string): string[] {
  const [, tool, types] = /^(Agent|Task)\((.*)\)$/s.exec(entry) ?? [];
  return types === undefined ? [entry] : types.split(",").map((type) => `${tool}(${type.trim()})`);
}

export function agentRules(file: AgentFile, key: "tools" | "disallowedTools"): NativeRules {
  return parseNativeRules((file[key] ?? []).flatMap(oneTypeEach), { file: file.path, shared: file.scope === "user" });
}
