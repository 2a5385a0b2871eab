import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { afterAll, expect, test } from "vitest";
import { findGitEntry, gitDirectories, mainCheckout } from "../../src/git/repository";
import { DISK } from "../../src/system/disk";

const top = realpathSync(mkdtempSync(`${tmpdir()}/stagefence-git-`));
afterAll(() => rmSync(top, { recursive: true }));

const git = (line) => execFileSync("git", line.split(" "), { cwd: top, env: { PATH: process.env.PATH, HOME: top } });
git("init -q main");
git("-C main -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first");
git("-C main worktree add -q ../linked");
git("init -q --bare bare");
git("init -q --separate-git-dir store apart");
mkdirSync(`${top}/linked/sub`);

test.each(["main", "linked", "linked/sub", "bare", "apart"])("the git directories of %s are git's own", (folder) => {
  const answer = git(`-C ${folder} rev-parse --path-format=absolute --git-dir --git-common-dir`);
  const [own, common] = String(answer).split("\n");
  expect(gitDirectories(findGitEntry(`${top}/${folder}`, DISK), DISK)).toEqual({ own, common });
});

test.each([
  ["linked/sub", `${top}/main`],
  ["main", undefined],
  ["apart", undefined],
])("the main checkout of %s", (folder, expected) => expect(mainCheckout(`${top}/${folder}`, DISK)).toBe(expected));
