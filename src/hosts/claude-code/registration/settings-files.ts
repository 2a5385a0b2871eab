import type { Machine } from "../../../model/files";
import type { Fields } from "../../../model/json";
import { decodeText } from "../../../model/text";
import type { Scope } from "../../setup/setup";
import { loadedPlaces, managedPaths } from "../native/settings";
import { type HostReading, readAsHost, type SkipReason } from "../native/skipped-file";
import { type Registration, registrationsIn } from "./registration";

const MAX_BYTES = 64 * 1024 * 1024;

export function managedFolder(platform: string): string {
  return platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
}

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

export function readSettingsAt(path: string, { files }: Machine): HostReading {
  if (files.kind(path) === undefined) return { settings: {} };
  const bytes = files.bytes(path, MAX_BYTES);
  if (!bytes) return { problem: { line: 1, cause: "it cannot be read", fix: "Make it a file that you may read." } };
  if (bytes[0] === 0xfe) return { problem: { line: 1, cause: "it is big-endian UTF-16", fix: "Save it as UTF-8." } };
  return readAsHost(decodeText(bytes));
}

/** The files of a Claude Code that starts in `root`, the one that overrides the others first. */
export function loadSettings(machine: Machine, root: string): LoadedSettings[] {
  const own = loadedPlaces({ ...machine, env: { ...machine.env, CLAUDE_PROJECT_DIR: root } }, root);
  const managed = managedPaths(machine).map((path) => ({ path, scope: "managed" as const }));
  return [...managed.reverse(), ...own]
    .filter(({ path }) => machine.files.kind(path) !== undefined)
    .map(({ path, scope }) => ({ path, scope, settings: {}, ...readSettingsAt(path, machine) }));
}

export function registrationsOf(files: readonly LoadedSettings[], event: string): PlacedRegistration[] {
  return files.flatMap(({ path, scope, settings }) =>
    registrationsIn(settings)
      .filter((registration) => registration.event === event)
      .map((registration) => ({ ...registration, file: path, scope })),
  );
}
