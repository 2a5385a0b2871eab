import { describe, expect, test } from "vitest";
import { invoke } from "../../../src/programs/invoke";
import { DISK } from "../../../src/system/disk";
import { scratchProject } from "../../support/scratch";
import { cases, outline, runContextIn, wordsOf } from "../outline";

const project = scratchProject({
  ".git/config": String.raw`
    [alias]
      st = status -sb ; a comment
      Pub = push origin main
      quoted = log "--grep=\"a b\"" 'c d'
      sync = "!git fetch && git push"
      status = push
      repack = push
      twice = pub
      ping = pong
      pong = ping
      both = log
      log = short
      short = log -1
    [include]
      path = more
      path = missing
    [includeIf "onbranch:release"]
      path = ~/conditional`,
  ".git/more": "[alias] included = push \\\n --tags",
  ".git/worktrees/second/commondir": "../..\n",
  "second/.git": "gitdir: ../.git/worktrees/second\n",
  "other/.git/config": "[alias]\nst = commit",
  "broken/.git/config": '[alias]\nmine = "',
  "looped/.git/config": "[include]\npath = config",
  "src/a.ts": "",
  "~/.gitconfig": "[alias]\nmine = diff\nst = push",
  "~/.config/git/config": "[alias]\nxdg = show",
  "~/conditional": "[alias]\nboth = push",
  "given.cfg": "[alias]\nmine = tag",
});

describe("from files and options", () =>
  cases(
    project,
    `
    git st docs → plumbing; command git status -sb docs
    git PUB -f → plumbing; command git push origin main -f
    git -C src -c color.ui=never --no-pager st → plumbing; chdir src; command git -c color.ui=never --no-pager status -sb
    git sync → plumbing; shell git fetch && git push in ROOT
    git -C src sync -f → plumbing; chdir src; shell git fetch && git push "$@" <-f> in ROOT
    git status → reader
    git repack → foreign
    git twice → plumbing; command git pub
    git ping → foreign
    git short → plumbing; command git log -1
    git included → plumbing; command git push --tags
    git both → plumbing; command git log; command git push
    git mine → plumbing; command git diff
    git xdg → plumbing; command git show
    git -C second pub → plumbing; chdir second; command git push origin main
    git -C other st → plumbing; chdir other; command git commit
    git --git-dir=other/.git st → plumbing; command git --git-dir=other/.git commit
    git -C $X mine → foreign; chdir $X; command git diff
    git -C broken mine → foreign; chdir broken; command git diff
    git -C looped mine → foreign; chdir looped; command git diff
    git -c alias.st=push st → plumbing; command git -c alias.st=push push
    git -c alias.p=$X p → plumbing; command git -c alias.p=$X $X
    git -c alias.a=push -c 'alias.b=!git a' b → plumbing; env GIT_CONFIG_PARAMETERS 'alias.a'='push'; shell git a in ROOT`,
  ));

test.each([
  ["git x", { env: { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "alias.x", GIT_CONFIG_VALUE_0: "push" } }, "git push"],
  ["git x", { env: { GIT_CONFIG_PARAMETERS: "'alias.x'='push -f'" } }, "git push -f"],
  ["git mine", { env: { GIT_CONFIG_GLOBAL: "given.cfg" } }, "git tag"],
  ["git st", { env: { GIT_DIR: "other/.git" } }, "git commit"],
  ["git x", { notes: { "git config alias.x": "push" } }, "git push"],
  ["git pub", { notes: { "git config alias.pub": "log" } }, "git push origin main; command git log"],
])("%s under %j", (command, options, inner) => {
  expect(outline(command, project, options)).toBe(`plumbing; command ${inner}`);
});

test("an alias is split by git's own quoting, and names the word that led to it", () => {
  const argv = wordsOf("git quoted");
  const [action] = invoke(argv, runContextIn(project)).actions;
  expect(action.argv).toEqual([["git"], ["log"], ["--grep=a b"], ["c d"]]);
  expect(action.word).toBe(argv[1]);
  expect(action.via).toBe("git quoted");
});

test("git's everyday subcommands read no configuration", () => {
  const opened = [];
  const files = { ...DISK, text: (path) => void (path.endsWith("config") && opened.push(path)) };
  for (const command of ["git status", "git commit -m x"]) outline(command, project, { files });
  expect(opened).toEqual([]);
});
