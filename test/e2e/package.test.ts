import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliProject, SETTINGS } from "../setup/support";
import { CHECKOUT, scratchFolder } from "../support/scratch";
import { supplies } from "./rig";

const INSTALL_TIMEOUT_MS = 600_000;

/** The suite runs under `npm run`, whose variables would point every install at this checkout. */
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);

function run(program, args, cwd) {
  return execFileSync(program, args, { cwd, env: userEnv, encoding: "utf8", stdio: "pipe" });
}

/** A repository of the work tree as it is now, committed or not. */
function gitUrl() {
  const folder = scratchFolder();
  const names = run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], CHECKOUT).split("\0");
  for (const name of names.filter((name) => name !== "" && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, name), join(folder, name));
  }
  run("git", ["init", "-q"], folder);
  run("git", ["add", "."], folder);
  run("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Copy"], folder);
  return `git+file://${folder}`;
}

test.each([
  ["locally from the tarball", () => supplies.tarball, false],
  ["globally from the tarball", () => supplies.tarball, true],
  ["locally from a git URL", gitUrl, false],
  ["globally from a git URL", gitUrl, true],
])(
  "installed %s, it denies a push and passes doctor",
  (_, source, isGlobal) => {
    const project = cliProject(isGlobal ? {} : { "package.json": {} }, { installed: false });
    const where = isGlobal ? ["--global", "--prefix", project.home] : ["--save-dev"];
    run("npm", ["install", "--no-audit", "--no-fund", ...where, source()], project.root);
    const executable = join(isGlobal ? project.bin : join(project.root, "node_modules/.bin"), "stagefence");
    const cli = (command) =>
      spawnSync(executable, [command], { cwd: project.root, env: project.env, encoding: "utf8" });

    expect(cli("init")).toMatchObject({ status: 0, stderr: "" });
    const { command } = project.readJson(SETTINGS).hooks.PreToolUse[0].hooks[0];
    expect(project.runRegistered(command, "git -C . push").stdout).toContain('"permissionDecision":"deny"');
    expect(project.runRegistered(command, "git status")).toMatchObject({ status: 0, stdout: "" });
    expect(cli("doctor").stdout).toContain("No findings.");
  },
  INSTALL_TIMEOUT_MS,
);

test("the package holds only what users need, and depends on nothing", () => {
  const names = run("tar", ["-tzf", supplies.tarball]).trim().replaceAll("package/", "").split("\n");
  const needed =
    /^(package\.json|README\.md|LICENSE|docs\/[\w/-]+\.(md|png)|rules\/[\w-]+\.json|dist\/[\w./-]+\.(cjs|js|d\.ts|txt|json|md))$/;
  expect(names.filter((name) => !needed.test(name))).toEqual([]);
  expect(names).toEqual(expect.arrayContaining(["LICENSE", "dist/cli.cjs", "dist/hook.cjs", "rules/schema.json"]));
  const manifest = JSON.parse(readFileSync(join(supplies.installed, "node_modules/stagefence/package.json"), "utf8"));
  expect(manifest.dependencies).toBeUndefined();
});

test("every library in the bundles has its licence in the package", () => {
  const read = (name) => readFileSync(join(supplies.installed, "node_modules/stagefence/dist", name), "utf8");
  // esbuild leaves each file's name in the commands' bundle. The server's is minified.
  const bundled = read("commands.cjs").match(/(?<=^\/\/ (?:\S*\/)?node_modules\/)(?:@[^/]+\/)?[^/]+/gm);
  expect(bundled).toContain("unbash");
  const noticed = read("THIRD-PARTY-NOTICES.txt").match(/(?<=^=+\n)\S+/gm);
  expect(noticed).toEqual(expect.arrayContaining([...new Set(bundled), "@modelcontextprotocol/sdk", "ajv"]));
});
