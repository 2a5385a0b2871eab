// The files by which a checkout can make a query of npm, pnpm, yarn or bun run its code, or write somewhere.
import type { ProjectFile } from "../spec/format";
import { ifItMentions, unlessEveryLine } from "../spec/project-files";

/** Settings that name no program and no folder. Others do: `git`, `logs-dir`, `pnpmfile`, `userconfig`. */
const PLAIN_SETTINGS = `save-exact save-prefix engine-strict legacy-peer-deps strict-peer-deps package-lock lockfile-version
  fund audit audit-level loglevel progress update-notifier ignore-scripts always-auth access provenance min-release-age
  prefer-offline tag-version-prefix message git-tag-version sign-git-tag auto-install-peers strict-peer-dependencies
  shamefully-hoist hoist hoist-pattern public-hoist-pattern node-linker resolution-mode link-workspace-packages
  prefer-workspace-packages save-workspace-protocol enable-pre-post-scripts ignore-workspace-root-check
  dedupe-peer-dependents shell-emulator`;

function npmrc(registry: RegExp): ProjectFile {
  const test = (line: string): boolean => {
    if (/^(?:;|\/\/[^=\s]+:_authToken\s*=)/.test(line)) return true;
    // npm fills in a `$` from the environment, which would send the value to the registry.
    const key = /^([^=\s[]+)(?:\[\])?\s*=[^$]*$/.exec(line)?.[1] ?? "";
    return registry.test(key) || PLAIN_SETTINGS.split(/\s+/).includes(key);
  };
  return unlessEveryLine(".npmrc", { test });
}

/** corepack, and pnpm itself, fetch and run the manager that a project names. A plain version is an official one. */
const NAMED_MANAGER: readonly ProjectFile[] = [
  ".corepack.env",
  ifItMentions(
    "package.json",
    /"packageManager"\s*:\s*"(?![a-z]+@\d[\w.+-]*")|"(?:devEngines|configDependencies|executionEnv)"/,
  ),
];

const PLAIN_WORKSPACE_KEY =
  /^(?:packages|catalogs?|overrides|(?:only|never|ignored)BuiltDependencies|allowBuilds|minimumReleaseAge\w*):/;

const PNPM_WORKSPACE: ProjectFile = {
  file: "pnpm-workspace.yaml",
  matters(text) {
    const lines = text.split(/[\r\n]/).filter((line) => !/^\s*(?:#|$)/.test(line));
    return !lines.every((line, at) => PLAIN_WORKSPACE_KEY.test(line) || (at > 0 && /^(?:\s|- )/.test(line)));
  },
};

export const NPM_FILES: readonly ProjectFile[] = [npmrc(/^(?:@[\w.-]+:)?registry$/)];

/** pnpm fetches another version of itself from the project's `registry`. */
export const PNPM_FILES: readonly ProjectFile[] = [
  ".pnpmfile.cjs",
  ".pnpmfile.mjs",
  "pnpmfile.js",
  npmrc(/^@[\w.-]+:registry$/),
  PNPM_WORKSPACE,
  ...NAMED_MANAGER,
];

export const YARN_FILES: readonly ProjectFile[] = [
  ".yarnrc",
  unlessEveryLine(".yarnrc.yml", /^(?:nodeLinker|enableGlobalCache|enableTelemetry|compressionLevel): [\w-]+$/),
  ...NPM_FILES,
  ...NAMED_MANAGER,
];

export const BUN_FILES: readonly ProjectFile[] = ["bunfig.toml", ...NPM_FILES];
