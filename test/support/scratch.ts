import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const HOOK = join(CHECKOUT, "dist/hook.cjs");
export const CLI = join(CHECKOUT, "dist/cli.cjs");

const made = [];
afterAll(() => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** A folder that is removed when the test file ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "stagefence-")));
  made.push(folder);
  return folder;
}

/** Objects are written as JSON, and text that starts with `#!` is made executable. `~/` is the throwaway HOME. */
export function writeFiles(root, files, home = root) {
  for (const [name, content] of Object.entries(files)) {
    const path = name.startsWith("~/") ? join(home, name.slice(2)) : join(root, name);
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2), {
      mode: typeof content === "string" && content.startsWith("#!") ? 0o755 : 0o644,
    });
  }
}

/** A project with a throwaway HOME. With `fixture`, it is the repository that the labelled cases were run in. */
export function scratchProject(files = {}, { fixture = false } = {}) {
  const folder = scratchFolder();
  const root = join(folder, "repo");
  const home = join(folder, "home");
  mkdirSync(home);
  if (fixture) execFileSync("bash", [join(CHECKOUT, "test/cases/fixture.sh"), folder]);
  else mkdirSync(join(root, ".git"), { recursive: true });
  writeFiles(root, files, home);
  const env = { PATH: process.env.PATH, HOME: home };
  const run = (script, args, options) =>
    spawnSync(process.execPath, [script, ...args], {
      cwd: root,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      ...options,
      env: { ...env, ...options?.env },
    });
  const payload = (tool, input, more = {}) => ({
    session_id: "conversation",
    transcript_path: join(home, "conversation.jsonl"),
    cwd: root,
    hook_event_name: "PreToolUse",
    tool_name: tool,
    tool_input: input,
    ...more,
  });
  return {
    folder,
    root,
    home,
    env,
    payload,
    write: (more) => writeFiles(root, more, home),
    cli: (args, options) => run(CLI, args, options),
    /** Runs the built hook on a payload, given as an object or as raw text. */
    hook: (given, args = [], more = {}) =>
      run(HOOK, args, {
        input: typeof given === "string" ? given : JSON.stringify(given),
        env: { CLAUDE_PROJECT_DIR: root, ...more },
      }),
  };
}
