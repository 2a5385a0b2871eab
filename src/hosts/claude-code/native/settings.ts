import { mainCheckout } from "../../../git/repository";
import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf, isObject, parseJson } from "../../../model/json";
import { repositoryRoot, resolvePath } from "../../../model/path";
import { servingFolders } from "../../../model/project";
import { decodeText } from "../../../model/text";
import { parseRule } from "../../../rules/parse";
import type { Rule, RuleSource } from "../../../rules/rule";
import { sparing } from "./path-rules";

const MAX_BYTES = 4 * 1024 * 1024;

const SHARED = ".claude/settings.json";
const LOCAL = ".claude/settings.local.json";
const NEGATION = /^(\s*(?:Read|Edit|Write)\()!/;

/** Where an organisation keeps Claude Code's settings and agents: on Linux, and on macOS. */
export const MANAGED_FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

export interface SettingsFile<Scope extends string = "user" | "project" | "local"> {
  readonly path: string;
  readonly scope: Scope;
  /** The folder that its `/path` rules start from. */
  readonly anchor: string;
  /** Absent when the file cannot be read. */
  readonly text?: string;
  /** Absent when the file is no JSON object. */
  readonly value?: Fields;
  /** Why there is no value. */
  readonly problem?: string;
}

export interface NativeRules {
  readonly rules: readonly Rule[];
  /** Entries that are no rules. Claude Code skips them, and so do we. */
  readonly skipped: readonly { readonly text: string; readonly problem: string }[];
}

/** Where Claude Code keeps the user's own settings and agents. */
export function configFolder(machine: Machine): string {
  return resolvePath(machine.home, machine.env.CLAUDE_CONFIG_DIR || ".claude");
}

/** The folder that Claude Code was started in. */
export function startFolder(machine: Machine, root: string): string {
  return resolvePath(root, machine.env.CLAUDE_PROJECT_DIR || ".");
}

/** The folders whose `.claude` serves the project, nearest first: from where Claude Code started up to the repository's root. */
export function projectFolders(machine: Machine, root: string): string[] {
  return servingFolders({ machine, root, start: startFolder(machine, root) });
}

/**
 * The project's and the user's settings files that Claude Code looks for, the one that overrides the others first.
 * Started in a subfolder or a worktree, it skips the shared settings of the repository, but not the local ones.
 */
export function loadedPlaces(machine: Machine, root: string): SettingsFile[] {
  const anchor = startFolder(machine, root);
  const top = mainCheckout(anchor, machine.files) ?? repositoryRoot(anchor, machine.files) ?? anchor;
  const user = configFolder(machine);
  const path = `${user}/settings.json`;
  const inProject: SettingsFile[] = [
    ...[...new Set([anchor, top])].map((folder) => ({
      path: resolvePath(folder, LOCAL),
      scope: "local" as const,
      anchor,
    })),
    { path: resolvePath(anchor, SHARED), scope: "project", anchor },
  ];
  return [...inProject.filter((place) => place.path !== path), { path, scope: "user", anchor: user }];
}

/** Those, and the files that a client started higher up in the project would load. */
export function settingsPlaces(machine: Machine, root: string): SettingsFile[] {
  const places = projectFolders(machine, root).flatMap((folder) =>
    loadedPlaces({ ...machine, env: { ...machine.env, CLAUDE_PROJECT_DIR: folder } }, root),
  );
  return places.filter(({ path }, index) => places.findIndex((place) => place.path === path) === index);
}

/** An organisation's settings files, in the order in which they are merged. */
export function managedPaths({ files }: Machine): string[] {
  return MANAGED_FOLDERS.filter((folder) => files.kind(folder) === "folder").flatMap((folder) => {
    const parts = files.list(`${folder}/managed-settings.d`).filter((name) => /^[^.].*\.json$/.test(name));
    return [`${folder}/managed-settings.json`, ...parts.sort().map((name) => `${folder}/managed-settings.d/${name}`)];
  });
}

/** The project's and the user's settings files that Claude Code loads, the one that overrides the others first. */
export function readSettings(machine: Machine, root: string): SettingsFile[] {
  return loadedPlaces(machine, root).flatMap((place) => read(place, machine));
}

export function readManagedSettings(machine: Machine, root: string): SettingsFile<"managed">[] {
  const anchor = startFolder(machine, root);
  return managedPaths(machine).flatMap((path) => read({ path, scope: "managed", anchor }, machine));
}

function read<Scope extends string>(place: SettingsFile<Scope>, { files }: Machine): SettingsFile<Scope>[] {
  if (files.kind(place.path) === undefined) return [];
  const bytes = files.bytes(place.path, MAX_BYTES);
  const text = bytes && decodeText(bytes);
  if (text === undefined) return [{ ...place, problem: "it cannot be read" }];
  const value = text.trim() === "" ? {} : parseJson(text);
  return [isObject(value) ? { ...place, text, value } : { ...place, text, problem: "it is not a JSON object" }];
}

export function parseNativeRules(entries: readonly unknown[], source: RuleSource): NativeRules {
  let rules: Rule[] = [];
  const skipped: { text: string; problem: string }[] = [];
  for (const entry of entries) {
    const text = typeof entry === "string" ? entry : JSON.stringify(entry);
    const positive = text.replace(NEGATION, "$1");
    const parsed =
      typeof entry === "string"
        ? parseRule(positive, { ...source, dialect: "native" })
        : { problem: "It is not a string." };
    if ("problem" in parsed) skipped.push({ text, problem: parsed.problem });
    else if (positive === text) rules.push(parsed);
    else rules = sparing(rules, parsed);
  }
  return { rules, skipped };
}

export function permissionRules(file: SettingsFile<string>, list: "allow" | "ask" | "deny"): NativeRules {
  const entries = fieldsOf(file.value?.permissions)[list];
  const source = { file: file.path, shared: file.scope === "user" || file.scope === "managed", anchor: file.anchor };
  return parseNativeRules(Array.isArray(entries) ? entries : [], source);
}
