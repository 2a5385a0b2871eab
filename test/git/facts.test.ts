import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ignoreTest } from "../../src/git/ignored";
import { branchAt, defaultBranch, hasRef, refsUnder, UNKNOWN_BRANCH } from "../../src/git/refs";
import { gitDirectories } from "../../src/git/repository";
import { trackedTest } from "../../src/git/tracked";
import { DISK } from "../../src/system/disk";

const top = realpathSync(mkdtempSync(`${tmpdir()}/stagefence-git-`));
afterAll(() => rmSync(top, { recursive: true }));

const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: "1" };
const machine = { files: DISK, env, home: top };
const git = (line: string) => execFileSync("git", line.split(" "), { cwd: top, env });
function put(path: string, text = ""): void {
  mkdirSync(dirname(`${top}/${path}`), { recursive: true });
  writeFileSync(`${top}/${path}`, text);
}

put(".gitconfig", "[user]\nname = test\nemail = test@example.com\n[core]\nexcludesFile = ~/ignored\n");
git("init -q -b trunk origin");
git("-C origin commit -q --allow-empty -m first");
git("clone -q origin clone");
git("-C clone branch release/packed");
git("-C clone pack-refs --all");
git("-C clone branch fix/deep/loose");
git("-C clone worktree add -q -b topic ../linked");
git("-C clone worktree add -q --detach ../detached");
put("table/.git/HEAD", "ref: refs/heads/.invalid\n");
put("table/.git/reftable/tables.list");
const clone = gitDirectories(`${top}/clone/.git`, DISK);

test.each([
  ["clone", ["trunk"]],
  ["linked", ["topic"]],
  ["detached", undefined],
  ["table", UNKNOWN_BRANCH],
  [".", undefined],
])("the branch of %s", (folder, branch) => expect(branchAt(`${top}/${folder}`, DISK)).toEqual(branch));

test("branches are found loose and packed", () => {
  expect(refsUnder("refs/heads/", clone, DISK)).toEqual(["fix/deep/loose", "release/packed", "topic", "trunk"]);
  const found = ["release/packed", "release", "topic", "nothing"].map((name) =>
    hasRef(`refs/heads/${name}`, clone, DISK),
  );
  expect(found).toEqual([true, false, true, false]);
});

test("the default branch is the remote's", () => expect(defaultBranch(clone, DISK)).toBe("trunk"));

put("ignored", "*.swp\n*.bak\n");
put("clone/.git/info/exclude", "mine\n!keep.bak\n");
put("clone/.gitignore", "\uFEFF.env*\r\n!.env.example\r\ndist/\r\n/top.txt\r\n*.log\r\ndocs/**/draft\r\n");
put("clone/api/.gitignore", "!debug.log\nlocal\n!dist/\n");
put("clone/dist/.gitignore", "!kept\n");
const PATHS =
  `.env .ENV .env.example api/.env dist/a dist/kept src/dist api/dist/a top.txt api/top.txt a.log api/debug.log
  api/local/a local mine a.swp a.bak keep.bak docs/a/b/draft README.md`.split(/\s+/);

test("ignore rules agree with git's", () => {
  for (const path of PATHS) put(`clone/${path}`);
  const { stdout } = spawnSync("git", ["check-ignore", ...PATHS], { cwd: `${top}/clone`, env, encoding: "utf8" });
  const isIgnored = ignoreTest(machine);
  expect(PATHS.filter((path) => isIgnored(`${top}/clone/${path}`, false))).toEqual(stdout.trim().split("\n"));
});

test("a search that starts in an ignored folder sees its files", () =>
  expect(ignoreTest(machine, `${top}/clone/dist`)(`${top}/clone/dist/a`, false)).toBe(false));

test("outside a repository nothing is ignored", () => {
  put("plain/.gitignore", ".env\n");
  expect(ignoreTest(machine)(`${top}/plain/.env`, false)).toBe(false);
});

test.each(["sha1 2", "sha1 4", "sha256 3"])("tracked files are read from an index of format %s", (format) => {
  const [hash, version] = format.split(" ");
  const tracked = [".env", `deep/${"x".repeat(200)}`, "dist/é.js", "z"];
  git(`init -q --object-format=${hash} index${version}`);
  for (const name of tracked) put(`index${version}/${name}`);
  git(`-C index${version} add -N .`);
  git(`-C index${version} add .env`);
  git(`-C index${version} update-index --index-version ${version}`);
  const isTracked = trackedTest(DISK);
  const among = (names: string[], isFolder: boolean) =>
    names.filter((name) => isTracked(`${top}/index${version}/${name}`, isFolder));
  expect(among([...tracked, "dist", "env", "dist/.env"], false)).toEqual(tracked);
  expect(among(["dist", "dis", "z"], true)).toEqual(["dist"]);
});
