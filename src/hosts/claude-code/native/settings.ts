import type { Machine } from "../../../model/files";
import { type Fields, fieldsOf, isObject, parseJson } from "../../../model/json";
import { resolvePath } from "../../../model/path";
import { servingFolders } from "../../../model/project";
import { decodeText } from "../../../model/text";
import { parseRule } from "../../../rules/parse";
import type { Rule, RuleSource } from "../../../rules/rule";

const MAX_BYTES = 4 * 1024 * 1024;

export interface SettingsFile {
  readonly path: string;
  readonly scope: "user" | "project" | "local";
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

/** The folders whose `.claude` serves the project, nearest first: from where Claude Code started up to the repository's root. */
export function projectFolders(machine: Machine, root: string): string[] {
  return servingFolders({ machine, root, start: resolvePath(root, machine.env.CLAUDE_PROJECT_DIR || ".") });
}

/** Every place where a settings file could be, the one that overrides the others first. */
export function settingsPlaces(machine: Machine, root: string): SettingsFile[] {
  const user = configFolder(machine);
  const inProject = projectFolders(machine, root).flatMap((anchor): SettingsFile[] => [
    { path: resolvePath(anchor, ".claude/settings.local.json"), scope: "local", anchor },
    { path: resolvePath(anchor, ".claude/settings.json"), scope: "project", anchor },
  ]);
  const path = `${user}/settings.json`;
  return [...inProject.filter((place) => place.path !== path), { path, scope: "user", anchor: user }];
}

/** The settings files that exist, the one that overrides the others first. */
export function readSettings(machine: Machine, root: string): SettingsFile[] {
  return settingsPlaces(machine, root).flatMap((place): SettingsFile[] => {
    if (machine.files.kind(place.path) === undefined) return [];
    const bytes = machine.files.bytes(place.path, MAX_BYTES);
    const text = bytes && decodeText(bytes);
    if (text === undefined) return [{ ...place, problem: "it cannot be read" }];
    const value = text.trim() === "" ? {} : parseJson(text);
    return [isObject(value) ? { ...place, text, value } : { ...place, text, problem: "it is not a JSON object" }];
  });
}

export function parseNativeRules(entries: readonly unknown[], source: RuleSource): NativeRules {
  const rules: Rule[] = [];
  const skipped: { text: string; problem: string }[] = [];
  for (const entry of entries) {
    const text = typeof entry === "string" ? entry : JSON.stringify(entry);
    const parsed = typeof entry === "string" ? parseRule(entry, source) : { problem: "It is not a string." };
    if ("problem" in parsed) skipped.push({ text, problem: parsed.problem });
    else rules.push(parsed);
  }
  return { rules, skipped };
}

export function permissionRules(file: SettingsFile, list: "allow" | "ask" | "deny"): NativeRules {
  const entries = fieldsOf(file.value?.permissions)[list];
  const source = { file: file.path, shared: file.scope === "user", anchor: file.anchor };
  return parseNativeRules(Array.isArray(entries) ? entries : [], source);
}
