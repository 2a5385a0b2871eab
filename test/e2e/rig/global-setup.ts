import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import type { TestProject } from "vitest/node";
import type { Supplies } from "./scenario";

declare module "vitest" {
  interface ProvidedContext {
    supplies: Supplies;
  }
}

const CLIENT = "@anthropic-ai/claude-code@2.1.358";
const SDK = "@anthropic-ai/claude-agent-sdk@0.3.358";
const CODEX = "@openai/codex@0.177.3";
const GEMINI = "@google/gemini-cli@0.72.0";
const OPENCODE = "opencode-ai@1.19.5";

/** Each program that the suite needs, and the Debian package that has it. */
const PROGRAMS = {
  unshare: "util-linux",
  setpriv: "util-linux",
  ip: "iproute2",
  git: "git",
  tmux: "tmux",
  zsh: "zsh",
  chromium: "chromium",
};

function requirePrograms(): void {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/sbin"];
  const missing = Object.entries(PROGRAMS).filter(
    ([name]) => !folders.some((folder) => existsSync(join(folder, name))),
  );
  if (missing.length === 0) return;
  const names = missing.map(([name]) => name).join(", ");
  const packages = [...new Set(missing.map(([, debian]) => debian))].join(" ");
  throw new Error(`The e2e suite needs Linux and these programs: ${names}. On Debian: apt-get install ${packages}`);
}

function npm(cwd: string, args: readonly string[]): void {
  execFileSync("npm", [...args, "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, stdio: "pipe" });
}

/** Under root the client runs as another user, who must be able to read all that it is given. */
function publicFolder(prefix: string): string {
  const folder = realpathSync(mkdtempSync(prefix));
  chmodSync(folder, 0o755);
  return folder;
}

function installInto(folder: string, args: readonly string[]): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}\n");
  npm(folder, ["install", ...args]);
}

/** Installs a package once per machine. The rename keeps a suite that runs at the same time from seeing half of it. */
function cachedInstall(spec: string, flags: readonly string[] = []): string {
  const cache = join(tmpdir(), `stagefence-e2e-cache-${process.getuid?.()}`);
  mkdirSync(cache, { recursive: true, mode: 0o755 });
  if (statSync(cache).uid !== process.getuid?.()) throw new Error(`${cache} belongs to another user. Remove it.`);
  const folder = join(cache, spec.slice(spec.indexOf("/") + 1));
  if (existsSync(folder)) return folder;
  const draft = publicFolder(`${folder}.draft-`);
  try {
    installInto(draft, [spec, ...flags]);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** The client's postinstall only links to the platform package's binary, so that is used as it is. */
function provideClient(): string {
  const given = process.env.CLAUDE_BIN;
  if (given && !existsSync(given)) throw new Error(`CLAUDE_BIN names ${given}, which does not exist.`);
  if (given) return resolve(given);
  const scope = join(cachedInstall(CLIENT), "node_modules/@anthropic-ai");
  const binary = readdirSync(scope)
    .sort()
    .map((name) => join(scope, name, "claude"))
    .find(existsSync);
  if (!binary) throw new Error(`${CLIENT} has no binary for this platform. Set CLAUDE_BIN to a client.`);
  return binary;
}

/** OpenCode's postinstall, too, only links to a platform package's binary. */
function provideOtherClients(): Pick<Supplies, "codex" | "gemini" | "opencode"> {
  return {
    codex: join(cachedInstall(CODEX), "node_modules/.bin/codex"),
    gemini: join(cachedInstall(GEMINI), "node_modules/.bin/gemini"),
    opencode: join(cachedInstall(OPENCODE), `node_modules/opencode-linux-${process.arch}/bin/opencode`),
  };
}

function packAndInstall(checkout: string, folder: string): Pick<Supplies, "tarball" | "installed"> {
  npm(checkout, ["pack", "--pack-destination", folder]);
  const tarball = join(folder, readdirSync(folder).find((name) => name.endsWith(".tgz")) ?? "");
  const installed = join(folder, "installed");
  installInto(installed, [tarball]);
  return { tarball, installed };
}

export default function setUp(project: TestProject): () => void {
  requirePrograms();
  process.umask(0o022);
  const checkout = project.config.root;
  const claude = provideClient();
  // The SDK's optional packages are further copies of the client.
  const sdk = cachedInstall(SDK, ["--omit=optional"]);
  const folder = publicFolder(join(tmpdir(), "stagefence-e2e-"));
  const player = join(folder, "play.mjs");
  const entry = join(checkout, "test/e2e/rig/play.ts");
  buildSync({ entryPoints: [entry], outfile: player, bundle: true, platform: "node", format: "esm", target: "node20" });
  project.provide("supplies", { claude, ...provideOtherClients(), sdk, player, ...packAndInstall(checkout, folder) });
  return () => rmSync(folder, { recursive: true, force: true });
}
