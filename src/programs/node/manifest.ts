import type { Files } from "../../model/files";
import { LIMITS } from "../../model/limits";
import { baseName, foldersUpFrom, isWithin, resolvePath } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";

export interface Script {
  readonly text: string;
  readonly line: number;
}

/** What matters of a package.json. */
export interface Manifest {
  readonly folder: string;
  readonly file: string;
  readonly name: string | undefined;
  readonly scriptNames: readonly string[];
  readonly workspaces: readonly string[];
  script(name: string): Script | undefined;
}

/** More folders than this are not searched for workspaces. */
const MAX_FOLDERS = 500;

/** The nearest package.json at or above a folder. One that cannot be read gives nothing. */
export function nearestManifest(start: string, files: Files): Manifest | undefined {
  const folder = foldersUpFrom(start).find((candidate) => files.kind(resolvePath(candidate, "package.json")));
  return folder === undefined ? undefined : readManifest(folder, files);
}

function readManifest(folder: string, files: Files): Manifest | undefined {
  const file = resolvePath(folder, "package.json");
  const source = files.text(file, LIMITS.scriptBytes)?.replace(/^\uFEFF/, "") ?? "";
  const json = parseObject(source);
  if (!json) return undefined;
  const scripts = asObject(json.scripts) ?? {};
  const patterns = asObject(json.workspaces)?.packages ?? json.workspaces;
  return {
    folder,
    file,
    name: typeof json.name === "string" ? json.name : undefined,
    scriptNames: Object.keys(scripts),
    workspaces: Array.isArray(patterns) ? patterns.filter((pattern) => typeof pattern === "string") : [],
    script(name) {
      const text = Object.hasOwn(scripts, name) ? scripts[name] : undefined;
      return typeof text === "string" ? { text, line: lineOf(name, source) } : undefined;
    },
  };
}

function parseObject(source: string): Record<string, unknown> | undefined {
  try {
    return asObject(JSON.parse(source));
  } catch {
    return undefined;
  }
}

function asObject(value: unknown): Record<string, unknown> | undefined {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : undefined;
}

function lineOf(name: string, source: string): number {
  const section = Math.max(source.search(/"scripts"\s*:\s*\{/), 0);
  const key = source.indexOf(`${JSON.stringify(name)}:`, section);
  return source.slice(0, key < 0 ? section : key).split("\n").length;
}

export interface Workspace {
  readonly root: Manifest | undefined;
  readonly members: readonly Manifest[];
}

/** The workspace that a folder belongs to, by `workspaces` in package.json or by pnpm-workspace.yaml. */
export function workspaceOf(start: string, files: Files): Workspace {
  for (const folder of foldersUpFrom(start)) {
    const root = readManifest(folder, files);
    const yaml = files.text(resolvePath(folder, "pnpm-workspace.yaml"), LIMITS.scriptBytes) ?? "";
    const listed = [...yaml.matchAll(/^[ \t]*-[ \t]+["']?([^"'\s#]+)/gm)].map((match) => match[1] ?? "");
    const patterns = [...(root?.workspaces ?? []), ...listed].filter((pattern) => !pattern.startsWith("!"));
    if (patterns.length === 0) continue;
    const budget = { folders: MAX_FOLDERS };
    const folders = new Set(patterns.flatMap((pattern) => foldersMatching(folder, pattern.split("/"), files, budget)));
    return { root, members: [...folders].flatMap((member) => readManifest(member, files) ?? []) };
  }
  return { root: nearestManifest(start, files), members: [] };
}

function foldersMatching(folder: string, segments: string[], files: Files, budget: { folders: number }): string[] {
  const [segment, ...rest] = segments;
  if (--budget.folders < 0) return [];
  if (segment === undefined) return [folder];
  if (!segment.includes("*")) return foldersMatching(resolvePath(folder, segment), rest, files, budget);
  const children = files
    .list(folder)
    .filter((name) => !/^(?:\.|node_modules$)/.test(name) && matchesWildcard(segment, name))
    .map((name) => resolvePath(folder, name))
    .filter((child) => files.kind(child) === "folder");
  return children.flatMap((child) => {
    const goesDeeper = segment === "**" && !files.kind(`${child}/package.json`);
    return foldersMatching(child, goesDeeper ? segments : rest, files, budget);
  });
}

/** Whether a selector such as `web`, `@acme/*` or `./apps/web...` picks a package. */
export function selects(selector: string, { name = "", folder }: Manifest, cwd: string): boolean {
  const core = selector.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, "");
  // An exclusion or a git range may leave any package.
  if (/^!|\[/.test(core)) return true;
  const path = resolvePath(cwd, core);
  return (
    [name, baseName(name)].some((candidate) => matchesWildcard(core, candidate)) ||
    isWithin(folder, path) ||
    matchesWildcard(path, folder)
  );
}
