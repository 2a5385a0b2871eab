import { mainCheckout } from "../../../git/repository";
import type { Files, Machine } from "../../../model/files";
import { once } from "../../../model/once";
import { realPath, resolvePath } from "../../../model/path";
import { decodeText } from "../../../model/text";
import { agentKey } from "../../../rules/tool/pattern";
import { type Frontmatter, frontmatterOf, isPlainYaml, listField, readFrontmatter, textField } from "./frontmatter";
import { configFolder, MANAGED_FOLDERS, type NativeRules, parseNativeRules, projectFolders } from "./settings";

const MAX_BYTES = 4 * 1024 * 1024;

/** Bounds the search of an agents folder that links to something huge. */
const MAX_FOLDERS = 1000;

export interface AgentFolder {
  readonly folder: string;
  readonly scope: "managed" | "project" | "added" | "user";
}

export interface AgentFile extends AgentFolder {
  readonly path: string;
  /** Absent when the file defines no agent: it has no frontmatter or no name, or cannot be read. */
  readonly name?: string;
  readonly tools?: readonly string[];
  readonly disallowedTools?: readonly string[];
  readonly isolation?: string;
  /** Every top-level key, so that a misspelt one can be pointed out. */
  readonly keys: readonly string[];
  /** Why Claude Code does not load it, as a clause. */
  readonly skipped?: string;
  /** Claude Code surely loads it, so it takes the place of a farther file of the same name. */
  readonly overrides: boolean;
}

/** The one that overrides the others first. `added` are the folders of `--add-dir`. */
export function agentFolders(machine: Machine, root: string, added: readonly string[] = []): AgentFolder[] {
  const under = (folders: readonly string[], scope: AgentFolder["scope"]): AgentFolder[] =>
    folders.map((folder) => ({ folder: resolvePath(folder, ".claude/agents"), scope }));
  const own = under(projectFolders(machine, root), "project");
  // A worktree that has no agents of its own gets those of the main checkout.
  const hasOwn = machine.files.kind(own.at(-1)?.folder ?? root) === "folder";
  const main = hasOwn ? undefined : mainCheckout(root, machine.files);
  const managed = MANAGED_FOLDERS.filter((folder) => machine.files.kind(folder) === "folder");
  const user = `${configFolder(machine)}/agents`;
  return [
    ...[...under(managed, "managed"), ...own, ...under(main ? [main] : [], "project"), ...under(added, "added")].filter(
      ({ folder }) => folder !== user,
    ),
    { folder: user, scope: "user" },
  ];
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

interface AgentDocument extends AgentFolder {
  readonly path: string;
  readonly frontmatter: string;
  /** It is UTF-8, and its very first line is the fence. */
  readonly opensWell: boolean;
}

/** Every Markdown file in the agent folders, those that override the others first. */
export function readAgentDocuments(machine: Machine, root: string, added?: readonly string[]): AgentDocument[] {
  return agentFolders(machine, root, added).flatMap((place) =>
    contentsOf(place.folder, machine.files).documents.map((path) => {
      const bytes = machine.files.bytes(path, MAX_BYTES) ?? new Uint8Array();
      const opensWell = /^---[ \t\r]*\n/.test(new TextDecoder().decode(bytes.subarray(0, 80)));
      return { ...place, path, frontmatter: frontmatterOf(decodeText(bytes)) ?? "", opensWell };
    }),
  );
}

export function agentFileOf(document: AgentDocument): AgentFile {
  const { path, folder, scope } = document;
  const fields = readFrontmatter(document.frontmatter);
  const skipped = whySkipped(document, fields);
  return {
    path,
    folder,
    scope,
    name: textField(fields, "name"),
    tools: listField(fields, "tools"),
    disallowedTools: listField(fields, "disallowedTools"),
    isolation: textField(fields, "isolation"),
    keys: [...fields.keys()],
    skipped,
    // The transcript lists the `additionalDirectories` setting among the added folders, though it brings no agents.
    overrides: skipped === undefined && scope !== "added" && isPlainYaml(fields),
  };
}

function whySkipped({ path, opensWell }: AgentDocument, fields: Frontmatter): string | undefined {
  if (!path.endsWith(".md")) return "its name does not end in .md, in lower case";
  if (!opensWell) return "it is not UTF-8 with --- as its first line";
  if (/^-|:/.test(textField(fields, "name") ?? "")) return "its name starts with a dash or holds a colon";
  if (!textField(fields, "description")) return 'it has no "description"';
  const isNoText = /^\s*(?:[\d.]+|true|false|\[[^\]]*\]|\{[^}]*\})\s*$/i.test(
    fields.get("description")?.join("") ?? "",
  );
  return isNoText ? 'its "description" is no text' : undefined;
}

export function readAgentFiles(machine: Machine, root: string): AgentFile[] {
  return readAgentDocuments(machine, root).map(agentFileOf);
}

/**
 * The files that may define an agent type: all of them, down to the first folder with one that is surely loaded.
 * Files that Claude Code skips count only where there is no other.
 */
export function definitionsOf(type: string, documents: readonly AgentDocument[]): AgentFile[] {
  // A team may have a hundred agents, so only those that mention the name are parsed.
  const named = (spelling: (text: string) => string): AgentFile[] =>
    documents
      .filter(({ frontmatter }) => spelling(frontmatter).includes(spelling(type)))
      .map(agentFileOf)
      .filter(({ name }) => name !== undefined && spelling(name) === spelling(type));
  const loaded = (files: AgentFile[]): AgentFile[] | undefined =>
    files.some(({ skipped }) => !skipped) ? files.filter(({ skipped }) => !skipped) : undefined;
  const alike = once(() => named(agentKey));
  const candidates = loaded(named((text) => text)) ?? loaded(alike()) ?? alike();
  const nearest = candidates.find(({ overrides }) => overrides)?.folder;
  return nearest === undefined
    ? candidates
    : candidates.slice(0, candidates.findLastIndex(({ folder }) => folder === nearest) + 1);
}

/** `Agent(a, b)` names two types. */
function oneTypeEach(entry: string): string[] {
  const [, tool, types] = /^(Agent|Task)\((.*)\)$/s.exec(entry) ?? [];
  return types === undefined ? [entry] : types.split(",").map((type) => `${tool}(${type.trim()})`);
}

export function agentRules(file: AgentFile, key: "tools" | "disallowedTools"): NativeRules {
  return parseNativeRules((file[key] ?? []).flatMap(oneTypeEach), {
    file: file.path,
    shared: file.scope !== "project",
  });
}
