import { describe, expect, test } from "vitest";
import { showWord } from "../../../src/model/word";
import { invoke } from "../../../src/programs/invoke";
import { scratchProject } from "../../support/scratch";
import { cases, runContextIn, wordsOf } from "../outline";

const bare = (folder: string, config: string) => ({
  [`${folder}/HEAD`]: "ref: refs/heads/main\n",
  [`${folder}/objects/keep`]: "",
  [`${folder}/config`]: `[core]\nbare = true\n${config}`,
});

const project = scratchProject({
  ".env": "",
  "src/a.ts": "",
  ".git/HEAD": "ref: refs/heads/topic\n",
  ".git/logs/HEAD": "0 1 test\tcheckout: moving from main to topic\n1 2 test\tcommit: work\n",
  ".git/packed-refs": "1 refs/heads/main\n2 refs/heads/topic\n1 refs/remotes/origin/main\n1 refs/tags/v1\n",
  ".git/config": `[remote "origin"]\nurl = ../origin\nfetch = +refs/heads/*:refs/remotes/origin/*
    [remote "mirror"]\nurl = ../mirror\nfetch = +refs/*:refs/*\n[branch "topic"]\nmerge = refs/heads/main\n`,
  ...bare("plain", ""),
  ...bare("monitored", "fsmonitor = ./x\n"),
  "split/HEAD": "ref: refs/heads/main\n",
  "split/commondir": "../monitored\n",
  ...bare("hooked", ""),
  "hooked/hooks/post-index-change": "",
});

function table(name: string, rows: string, show: (invocation: ReturnType<typeof invoke>) => string): void {
  const pairs = rows
    .trim()
    .split("\n")
    .map((row) => row.trim().split(" → "));
  describe(name, () =>
    test.each(pairs)("%s", (command, expected) =>
      expect(show(invoke(wordsOf(command), runContextIn(project)))).toBe(expected),
    ),
  );
}

table(
  "the branches that a push changes, and no others",
  `
  git push → topic
  git push origin HEAD v1 tag v2 → topic
  git push --tags → none
  git push origin main:maintenance → maintenance
  git push origin HEAD:refs/for/main → none
  git push origin $X:fix/$X → fix/$X
  git push origin fix/$N → fix/$N
  git push origin fix/$X → <branch>
  git push $X origin → origin, <branch>
  git push --all → main, topic
  git push --prune origin 'refs/heads/t*:refs/heads/fix/*' → fix/opic, -fix/<branch>
  git push -d origin main → -main
  git -c push.default=upstream push → main
  git -c push.default=nothing push → none
  git push --dry-run origin main → none
  git push -n --no-dry-run origin main → main
  git -C $X push → <branch>
  git lfs push origin main → none
  gt submit --stack → topic
  jj git push -b main → main
  jj git push -b topic --revision main → <branch>
  git review → none
  glab stack sync → topic
  glab mr create --fill → topic
  gh repo sync o/r -b main → main
  gh repo sync → none
  gh api -X PUT repos/o/r/contents/a -f branch=fix → fix
  gh api -X PUT repos/o/r/contents/a → <branch>
  gh api -X DELETE repos/o/r/git/refs/heads/release/1 → -release/1
  gh api repos/o/r/git/refs -f ref=refs/tags/v2 → none`,
  ({ actions }) =>
    actions
      .flatMap((action) => (action.kind === "push" ? `${action.deletes ? "-" : ""}${showWord(action.branch)}` : []))
      .join(", ") || "none",
);

table(
  "the branch afterwards",
  `
  git switch main → main
  git switch - → main
  git checkout -B fix origin/main → fix
  git checkout -t origin/fix → fix
  git checkout origin/main → detached
  git checkout v1 → detached
  git checkout main -- src → same
  git checkout src/a.ts → same
  git rebase origin/main main → main
  git rebase main → same
  git branch -M main → main
  git branch -m main old → same
  git stash branch fix → fix
  git worktree add -b fix ../wt → fix
  gh pr checkout 1 → <branch>`,
  ({ actions }) =>
    actions.flatMap((action) => (action.kind === "switch" ? showWord(action.branch) || "detached" : []))[0] ?? "same",
);

table(
  "a fetch that only reads",
  `
  git fetch -q --depth 1 origin main pull/$N/head → read
  git fetch --prune origin +main:refs/remotes/origin/main → read
  git fetch origin pull/1/head:pr-1 → local
  git fetch origin v2:refs/tags/v1 → local
  git fetch mirror → local
  git fetch origin $X → local
  git fetch --refmap '+refs/heads/*:refs/heads/*' origin main → local
  git fetch --upload-pack=x origin → local
  git fetch https://a.example/r → local`,
  ({ access }) => showWord(access),
);

describe("a bare repository in the checkout", () =>
  cases(
    project,
    `
    git -C plain status → reader; chdir plain
    git -C monitored/objects status → foreign; chdir monitored/objects; unknown
    git -C split status → foreign; chdir split; unknown
    git --git-dir=monitored status → foreign; unknown
    git -C hooked --work-tree=.. status → foreign; chdir hooked; unknown`,
  ));

describe("files that git reads", () =>
  cases(
    project,
    `
    git grep -n x → reader; sweep . -(ignored)
    git grep x main -- '*.js' ':!test' → reader; may-read main; may-read *.js; may-read :!test; sweep . +*.js -/test -(ignored)
    git grep --no-index x src → reader; may-read src; sweep src
    git diff --stat --patch-with-stat .env /dev/null → reader; may-read .env; may-read /dev/null
    git log -L 1,9:.env → reader; may-read .env
    git ls-files -o -X .env → reader; read .env
    git -c blame.ignoreRevsFile=.env blame a → reader; may-read a; may-read .env
    git -c format.outputDirectory=src format-patch --stdout → reader; write src/…
    git -c alias.repo=push repo info → reader; command git -c alias.repo=push push info
    gh pr comment 1 -F=.env → foreign; read .env
    gh workflow run ci -F a=@.env → foreign; read .env
    gh secret set -f .env → foreign; read .env
    gh release upload v1 '.env#notes' → foreign; read .env#notes; read .env; publishes`,
  ));
