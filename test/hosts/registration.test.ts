import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { withoutTerminal, withTerminal } from "../../src/hosts/codex/features";
import { hostNamed, siteOf } from "../../src/setup/site";
import { cliProject, link, snapshot } from "../setup/support";
import { HOST_NAMES } from "./support";

const POLICY = { ".claude/stagefence.json": { version: 1, defaultStage: "implement" } };
const FILES = {
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  opencode: ".opencode/plugins/stagefence.js",
};

/** The findings that need no client. */
function kindsIn(project, host, mode = "enforce", env = {}) {
  return hostNamed(host)
    .examine(mode, siteOf(project.here({ env })))
    .findings.map(({ kind }) => kind);
}

function tried(project, host, command, cwd = project.root) {
  const [hook] = hostNamed(host).registered(siteOf(project.here())).hooks;
  const { argv, input, isRefusal } = hook.trial(command);
  const result = spawnSync(argv[0], argv.slice(1), { cwd, input, env: project.env, encoding: "utf8" });
  return { ...result, isRefused: isRefusal(result) };
}

describe.each(HOST_NAMES)("%s", (host) => {
  test("init registers a hook that denies, changes nothing the second time, and uninstall takes it out", () => {
    const project = cliProject(POLICY);
    expect(kindsIn(project, host)).toEqual(["not-registered"]);
    expect(project.init({ host }).warnings).toEqual([]);
    const first = snapshot(project.root);
    project.init({ host });
    expect(snapshot(project.root)).toEqual(first);
    expect(project.read(FILES[host])).not.toContain(project.folder);
    expect(tried(project, host, "git push").isRefused).toBe(true);
    expect(kindsIn(project, host, "audit")).toEqual(["mode-mismatch"]);
    project.uninstall({ host });
    const left = Object.entries(snapshot(project.root)).filter(([path]) => !path.includes("/.claude/"));
    expect(left.map(([, text]) => text.trim()).filter((text) => text !== "{}")).toEqual([]);
  });

  test("with no install, or no script, the registration blocks and says why", () => {
    const project = cliProject(POLICY, { installed: false });
    project.init({ host });
    expect(tried(project, host, "ls")).toMatchObject({ status: 2, stderr: expect.stringContaining("is missing") });
    rmSync(join(project.root, `.${host}/stagefence.sh`));
    expect(tried(project, host, "ls")).toMatchObject({ stderr: expect.stringContaining("stagefence.sh") });
    expect(tried(project, host, "ls").status).toBeGreaterThan(1);
  });

  test("the user's registration works, and beside the project's it is one too many", () => {
    const project = cliProject(POLICY);
    project.init({ host, scope: "user", mode: "enforce" });
    expect(tried(project, host, "git push").isRefused).toBe(true);
    project.init({ host });
    expect(kindsIn(project, host)).toEqual(["registered-twice"]);
    expect(project.uninstall({ host }).warnings.join()).toContain(`uninstall --host ${host} --user`);
  });
});

test("Codex's registration holds in a subfolder", () => {
  const project = cliProject({ ...POLICY, "a b/c/d": "" });
  project.init({ host: "codex" });
  expect(tried(project, "codex", "git push", join(project.root, "a b/c")).isRefused).toBe(true);
});

test.each([
  "",
  'model = "x"',
  'model = "x"\r\n\r\n[tui]\r\nvim = true\r\n',
  "# mine\n[features] # too\nmemories = true\n\n[tui]\n",
  "\uFEFF[features]\n",
])("the terminal is switched off in %j, and back on byte for byte", (text) => {
  expect(parse(withoutTerminal(text).replace("\uFEFF", "")).features.unified_exec_tty).toBe(false);
  expect(withTerminal(withoutTerminal(text))).toBe(text);
});

test.each(["[features]\nunified_exec_tty = true\n", "features = { memories = true }\n", "not toml"])(
  "%j is left as it is, with a warning",
  (text) => {
    const project = cliProject({ ...POLICY, ".codex/config.toml": text });
    expect(project.init({ host: "codex" }).warnings.join()).toContain("Set unified_exec_tty = false");
    expect(project.read(".codex/config.toml")).toBe(text);
  },
);

test.each([
  '{\r\n  // Mine.\r\n  "ui": { "theme": "x" }\r\n}\r\n',
  '{ "hooks": { "BeforeTool": [{ "hooks": [{ "type": "command", "command": "lint" }] }] } }',
])("Gemini's settings %j come back byte for byte", (text) => {
  const project = cliProject({ ...POLICY, [FILES.gemini]: text });
  expect(project.init({ host: "gemini" }).warnings).toEqual([]);
  project.uninstall({ host: "gemini" });
  expect(project.read(FILES.gemini)).toBe(text);
});

test.each([
  ["codex", '{\n// Mine.\n"hooks": {} }', /line 2: .*not a valid JSON object/],
  ["gemini", '{ "ui": {}, }', /no trailing commas/],
  ["gemini", "\uFEFF{}", /byte order mark/],
  ["opencode", "export const Mine = () => ({});", /not written by stagefence/],
])("init --host %s leaves %j alone, and says why", (host, text, cause) => {
  const project = cliProject({ ...POLICY, [FILES[host]]: text });
  expect(() => project.init({ host })).toThrow(cause);
  expect(project.read(FILES[host])).toBe(text);
});

test.each([
  ["codex", ".codex/config.toml", (text) => `${text}hooks = false\n`, "hooks-disabled"],
  ["codex", "~/.codex/config.toml", () => "```toml", "settings-skipped"],
  ["codex", FILES.codex, (text) => text.replace('"block"', '"continue"'), "registration-incomplete"],
  [
    "codex",
    FILES.codex,
    (text) => text.replace('"hooks": [', '"matcher": "Bash", "hooks": ['),
    "registration-incomplete",
  ],
  ["codex", FILES.codex, (text) => `${text},`, "settings-skipped"],
  ["gemini", FILES.gemini, (text) => text.replace("{", '{ "hooksConfig": { "enabled": false },'), "hooks-disabled"],
  [
    "gemini",
    FILES.gemini,
    (text) => text.replace("{", '{ "hooksConfig": { "disabled": ["stagefence"] },'),
    "hooks-disabled",
  ],
  ["gemini", FILES.gemini, (text) => text.replace("86400000", "30"), "registration-incomplete"],
  ["gemini", FILES.gemini, (text) => text.replace(" --host gemini", ""), "registration-incomplete"],
  ["gemini", ".env", () => "GEMINI_CLI_TRUST_WORKSPACE=false", "hooks-disabled"],
  ["opencode", FILES.opencode, (text) => text.replace("throw new", "return new"), "registration-incomplete"],
])("doctor --host %s finds a change to %s (%#)", (host, file, change, kind) => {
  const project = cliProject({ ...POLICY, ".env": "GEMINI_CLI_TRUST_WORKSPACE=true", "~/.codex/config.toml": "" });
  project.init({ host });
  expect(kindsIn(project, host)).toEqual([]);
  project.write({ [file]: change(project.read(file)) });
  expect(kindsIn(project, host)).toEqual([kind]);
});

test.each(["codex", "gemini"])("doctor --host %s says that STAGEFENCE_STAGE does nothing", (host) => {
  const project = cliProject(POLICY);
  project.init({ host });
  expect(kindsIn(project, host, "enforce", { STAGEFENCE_STAGE: "review" })).toEqual(["stage-variable-ignored"]);
});

test.each(["codex", "opencode"])("with no %s to ask, doctor does not say that the hook holds", async (host) => {
  const project = cliProject(POLICY);
  project.init({ host });
  const { findings } = await hostNamed(host).examineClient({ starts: false }, siteOf(project.here()));
  expect(findings.map(({ kind }) => kind)).toEqual(["client-unchecked"]);
});

test.each([
  [{}, {}, false],
  [{ ROOT: "TRUST_FOLDER" }, {}, true],
  [{ LINK: "TRUST_FOLDER" }, {}, true],
  [{ "ROOT/sub": "TRUST_PARENT" }, {}, true],
  [{ "/": "TRUST_FOLDER", ROOT: "DO_NOT_TRUST" }, {}, false],
  [{}, { GEMINI_CLI_TRUST_WORKSPACE: "true" }, true],
  [{ ROOT: "TRUST_FOLDER" }, { GEMINI_RESTRICTED_MODE: "true" }, false],
])("Gemini's trust with %j and %j is %s", async (folders, env, isTrusted) => {
  const project = cliProject(POLICY);
  link(project.root, join(project.home, "link"));
  const text = JSON.stringify(folders).replace("ROOT", project.root).replace("LINK", join(project.home, "link"));
  project.write({ "~/.gemini/trustedFolders.json": text });
  project.init({ host: "gemini" });
  const { findings } = await hostNamed("gemini").examineClient({ starts: false }, siteOf(project.here({ env })));
  expect(findings.map(({ kind }) => kind)).toEqual(isTrusted ? [] : ["hook-untrusted"]);
});
