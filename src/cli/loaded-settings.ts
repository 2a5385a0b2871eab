import { type SettingsFile, settingsPlaces } from "../hosts/claude-code/native/settings";
import { type HostReading, readAsHost, type SkipReason } from "../hosts/claude-code/native/skipped-file";
import { type Registration, registrationsIn } from "../hosts/claude-code/registration/registration";
import type { Machine } from "../model/files";
import type { Fields } from "../model/json";
import { decodeUserFile, type UserFile } from "./user-file";

const MAX_BYTES = 64 * 1024 * 1024;

const MANAGED_FILES = [
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
];

const UNREADABLE: SkipReason = { line: 1, cause: "it cannot be read", fix: "Make it a file that you may read." };

export type Scope = SettingsFile["scope"] | "managed";

/** A settings file that exists, as Claude Code reads it. */
export interface LoadedSettings {
  readonly path: string;
  readonly scope: Scope;
  /** Empty when Claude Code skips the file. */
  readonly settings: Fields;
  readonly problem?: SkipReason;
}

export interface PlacedRegistration extends Registration {
  readonly file: string;
  readonly scope: Scope;
}

export function readSettingsFile(file: UserFile): HostReading {
  if (file.encoding !== "utf16be") return readAsHost(file.text);
  return { problem: { line: 1, cause: "it is big-endian UTF-16", fix: "Save it as UTF-8." } };
}

/** The files of a Claude Code that starts in `root`, the one that overrides the others first. */
export function loadSettings(machine: Machine, root: string): LoadedSettings[] {
  const own = settingsPlaces({ ...machine, env: { ...machine.env, CLAUDE_PROJECT_DIR: root } }, root).filter(
    ({ scope, anchor }) => scope !== "project" || anchor === root,
  );
  const places = [...MANAGED_FILES.map((path) => ({ path, scope: "managed" as const })), ...own];
  return places.flatMap(({ path, scope }): LoadedSettings[] => {
    if (machine.files.kind(path) === undefined) return [];
    const bytes = machine.files.bytes(path, MAX_BYTES);
    const reading = bytes ? readSettingsFile(decodeUserFile(path, bytes)) : { problem: UNREADABLE };
    return [{ path, scope, settings: {}, ...reading }];
  });
}

export function registrationsOf(files: readonly LoadedSettings[], event: string): PlacedRegistration[] {
  return files.flatMap(({ path, scope, settings }) =>
    registrationsIn(settings)
      .filter((registration) => registration.event === event)
      .map((registration) => ({ ...registration, file: path, scope })),
  );
}

export function scopeFlag(scope: Scope): string {
  return scope === "user" || scope === "local" ? ` --${scope}` : "";
}
