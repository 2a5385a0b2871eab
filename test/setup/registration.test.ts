import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  hooksFor,
  pinnedCommand,
  portableCommand,
  registrationsIn,
} from "../../src/hosts/claude-code/registration/registration";
import { scratchFolder, writeFiles } from "../support/scratch";
import { link, SCRIPT, SCRIPT_TEXT } from "./support";

const HOOK = "node_modules/stagefence/dist/hook.cjs";
const ODD = `it's! a "$(echo x)" * [a] \\n  b`;

const says = (name) => `console.log(${JSON.stringify(name)}, ...process.argv.slice(2).filter((arg) => arg !== "hook"))`;
const GLOBAL = { "bin/stagefence": '#!/bin/sh\necho global "$@"' };

function run(
  files,
  project,
  { mode = "enforce", env = {}, shell = "/bin/sh", hasNode = true, input = "payload", script = SCRIPT_TEXT } = {},
) {
  const top = scratchFolder();
  mkdirSync(join(top, project), { recursive: true });
  writeFiles(top, typeof files === "function" ? files(top) : files);
  if (script) writeFiles(join(top, project), { [SCRIPT]: script });
  if (hasNode) link(process.execPath, join(top, "bin/node"));
  return spawnSync(shell, ["-c", portableCommand(mode).replace("/bin/sh", shell)], {
    // Under this name bash keeps to POSIX, as it does where it is /bin/sh.
    argv0: "sh",
    cwd: top,
    input,
    encoding: "utf8",
    env: { PATH: join(top, "bin"), CLAUDE_PROJECT_DIR: join(top, project), ...env },
  });
}

const bash = execFileSync("sh", ["-c", "command -v bash"], { encoding: "utf8" }).trim();

// biome-ignore format: a case is one line
describe.each(["/bin/sh", bash])("under %s, the registration finds", (shell) => {
  // The files name themselves, and a shell stands in for Node, which is slow to start.
  const says = (name) => `echo ${name}`;
  const node = { "bin/node": '#!/bin/sh\n. "$1"' };
  test.each([
    ["a local install", { [`app/${HOOK}`]: says("local") }, "app", "local"],
    ["a workspace's install", { [`app/${HOOK}`]: says("root") }, "app/packages/a", "root"],
    ["the nearest install", { [`app/${HOOK}`]: says("root"), [`app/a/${HOOK}`]: says("near") }, "app/a", "near"],
    ["a local install before a global one", { ...GLOBAL, [`app/${HOOK}`]: says("local") }, "app", "local"],
    ["a global install", GLOBAL, "app", "global hook"],
    ["an install under an odd name", { [`${ODD}/${HOOK}`]: says("odd") }, ODD, "odd"],
    ["an install when the folder ends in a slash", { [`app/${HOOK}`]: says("local") }, "app/", "local"],
    ["the main checkout's", (top) => ({ [`${ODD}/${HOOK}`]: says("main"), "tree/.git": `gitdir: ${top}/${ODD}/.git/worktrees/tree\n` }), "tree", "main"],
    ["the main checkout's, by a relative path", { [`app/${HOOK}`]: says("main"), "tree/.git": "gitdir: ../app/.git/worktrees/tree\n" }, "tree", "main"],
    ["the same package's in the main checkout", { [`app/web/${HOOK}`]: says("web"), "tree/.git": "gitdir: ../app/.git/worktrees/tree\n" }, "tree/web", "web"],
    ["a worktree's own", { [`app/${HOOK}`]: says("main"), [`tree/${HOOK}`]: says("own"), "tree/.git": "gitdir: ../app/.git/worktrees/tree\n" }, "tree", "own"],
    ["a global install from a worktree", { ...GLOBAL, "tree/.git": "gitdir: ../app/.git/worktrees/tree\n" }, "tree", "global hook"],
    ["a global install past a damaged .git", { ...GLOBAL, "tree/.git": "" }, "tree", "global hook"],
  ])("%s", (_, files, project, expected) => {
    const all = (top) => ({ ...node, ...(typeof files === "function" ? files(top) : files) });
    expect(run(all, project, { shell, hasNode: false })).toMatchObject({ status: 0, stdout: `${expected}\n`, stderr: "" });
  });
});

test.each([["app"], ["./app"]])("a CLAUDE_PROJECT_DIR of %j ends the search", (folder) => {
  expect(run(GLOBAL, "app", { env: { CLAUDE_PROJECT_DIR: folder } }).stdout).toBe("global hook\n");
});

test("the hook gets the payload, and neither variable that slows or alters Node", () => {
  const hook =
    "console.log(require('fs').readFileSync(0, 'utf8'), Object.keys(process.env).filter((k) => /^NODE/.test(k)))";
  const env = { NODE_EXTRA_CA_CERTS: "/missing.pem", NODE_OPTIONS: "--require /missing.js" };
  expect(run({ [`app/${HOOK}`]: hook }, "app", { env }).stdout).toBe("payload []\n");
});

test("under a pinned launch, the checkout's install is never started", () => {
  const env = { STAGEFENCE_LAUNCHED: "pinned" };
  const local = { [`app/${HOOK}`]: says("local") };
  expect(run({ ...local, ...GLOBAL }, "app", { env }).stdout).toBe("global hook\n");
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "npm ci" } });
  expect(run(local, "app", { env, input })).toMatchObject({ status: 2, stdout: "" });
});

test("audit mode passes --fail-open", () => {
  expect(run({ [`app/${HOOK}`]: says("local") }, "app", { mode: "audit" }).stdout).toBe("local --fail-open\n");
  expect(run(GLOBAL, "app", { mode: "audit" }).stdout).toBe("global hook --fail-open\n");
});

describe.each([
  ["is missing", {}, true],
  ["is an empty file", { [`app/${HOOK}`]: "" }, true],
  ["throws", { [`app/${HOOK}`]: "throw 1" }, true],
  ["is killed", { [`app/${HOOK}`]: "process.kill(process.pid, 'SIGKILL')" }, true],
  ["has no Node", { [`app/${HOOK}`]: says("local") }, false],
])("a hook that %s", (_, files, hasNode) => {
  test("blocks when enforcing, and says how to install", () => {
    const result = run(files, "app", { hasNode });
    expect(result).toMatchObject({ status: 2, stdout: "" });
    expect(result.stderr).toMatch(/this call is blocked.*npm install/);
  });
  test("lets the call through in audit mode", () => {
    expect(run(files, "app", { mode: "audit", hasNode })).toMatchObject({ status: 0, stdout: "" });
  });
});

test.each(["enforce", "audit"])("in %s mode, the hook's own denial passes unchanged", (mode) => {
  const result = run({ [`app/${HOOK}`]: "console.error('why'); process.exit(2)" }, "app", { mode });
  expect(result).toMatchObject({ status: 2, stderr: "why\n" });
});

test.each([
  ["enforce", 2],
  ["audit", 0],
])("in %s mode, a missing script gives status %i", (mode, status) => {
  expect(run({ [`app/${HOOK}`]: says("local") }, "app", { mode, script: null }).status).toBe(status);
});

test.each([
  ["CRLF", SCRIPT_TEXT.replaceAll("\n", "\r\n")],
  ["a BOM", `\uFEFF${SCRIPT_TEXT}`],
])("a script that was saved with %s works the same", (_, script) => {
  const tr = execFileSync("sh", ["-c", "command -v tr"], { encoding: "utf8" }).trim();
  const files = { [`app/${HOOK}`]: says("local"), "bin/tr": `#!/bin/sh\nexec ${tr} "$@"` };
  expect(run(files, "app", { script })).toMatchObject({ status: 0, stdout: "local\n" });
});

// biome-ignore format: a case is one line
test.each([
  ["Read", { file_path: "/a" }, 0],
  ["Bash", { command: "npm ci" }, 0],
  ["Bash", { command: "pnpm install --frozen-lockfile\n" }, 0],
  ["Bash", { command: "npm ci && git push" }, 2],
  ["Bash", { command: "npm ci\ngit push" }, 2],
  ["Bash", { command: "npm install left-pad" }, 2],
  ["Write", { file_path: "/a", command: "npm ci", tool_name: "Read" }, 2],
])("with the package missing, %s %j gives status %i", (tool_name, tool_input, status) => {
  expect(run({}, "app", { input: JSON.stringify({ tool_name, tool_input }) })).toMatchObject({ status, stdout: "" });
});

test("a hook that fails never blocks the start of a conversation", () => {
  for (const command of [portableCommand("enforce"), pinnedCommand(["/missing"], "enforce")]) {
    const [{ hooks }] = hooksFor(command, "enforce").SessionStart;
    expect(spawnSync("sh", ["-c", hooks[0].command], { env: { CLAUDE_PROJECT_DIR: "/missing" } }).status).toBe(0);
  }
});

test("a pinned command keeps odd words whole, and blocks once its hook is gone", () => {
  const hook = join(scratchFolder(), 'it\'s "$(echo x)"', "hook.cjs");
  writeFiles("/", { [hook]: says("pinned") });
  const start = () => spawnSync("sh", ["-c", pinnedCommand([process.execPath, hook, "--stage", ODD], "enforce")]);
  expect(start().stdout.toString()).toBe(`pinned --stage ${ODD}\n`);
  rmSync(hook);
  expect(start().status).toBe(2);
});

test("only an enforcing registration guards the settings and blocks on failure", () => {
  const summary = (mode) =>
    registrationsIn({ hooks: hooksFor(portableCommand(mode), mode) })
      .filter(({ event }) => /^(Pre|Config)/.test(event))
      .map((found) => [found.event, found.mode, found.handler.onFailure]);
  expect(summary("enforce")).toEqual([
    ["PreToolUse", "enforce", "block"],
    ["PreSkillShellCommand", "enforce", "block"],
    ["ConfigChange", "enforce", "block"],
  ]);
  expect(summary("audit")).toEqual([
    ["PreToolUse", "audit", undefined],
    ["PreSkillShellCommand", "audit", undefined],
  ]);
});

test.each([
  [": stagefence; whatever a later release writes", "ours"],
  ["stagefence hook", "by hand"],
  ["npx --no stagefence hook --stage review || exit 2", "by hand"],
  ['cd x && A=1 "$CLAUDE_PROJECT_DIR"/node_modules/.bin/stagefence hook', "by hand"],
  ['node "${CLAUDE_PROJECT_DIR}/node_modules/stagefence/dist/hook.cjs"', "by hand"],
  ['echo "stagefence hook ran" >> log', "not the hook"],
  ["echo stagefence hook", "not the hook"],
  ["stagefence report", "not the hook"],
  ["./not-stagefence hook", "not the hook"],
  ["stagefence ${", "not the hook"],
])("%s is %s", (command, expected) => {
  const [found] = registrationsIn({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } });
  expect(found ? (found.isOurs ? "ours" : "by hand") : "not the hook").toBe(expected);
});

test.each([[null], [[]], [{ hooks: 1 }], [{ hooks: { a: [null, { hooks: [null, { type: "command" }] }] } }]])(
  "%j registers nothing",
  (settings) => expect(registrationsIn(settings)).toEqual([]),
);
