import { describe, expect, test } from "vitest";
import { invoke } from "../../../src/programs/invoke";
import { NOWHERE } from "../../../src/programs/spec/nowhere";
import { scratchProject } from "../../support/scratch";
import { cases, wordsOf } from "../outline";

const project = scratchProject({
  "src/a.ts": "",
  "docs/a.md": "",
  "release/notes.md": "",
  ".git/refs/heads/release": "",
  "a.patch": "--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1 +1 @@\n-a\n+b\n",
});

describe("reading", () =>
  cases(
    project,
    `
    git --version → reader
    git branch --forked origin/main 'fix/*' → reader
    git branch --delete-merged origin → foreign
    git fast-export --export-marks=m HEAD → reader; write m; may-read HEAD
    git merge-tree --trivial-merge a b c → reader
    git url-parse https://a.example → reader
    git status -sb $MANY → reader
    git --no-pager -C src log --oneline -5 -- a.ts → reader; chdir src
    git log -n 3 --grep --output=x -S push → reader
    git log --color --output=x → reader; write x
    git log --stat --out x → reader; write x
    git log -p -- .env → reader; may-read .env
    git log $X → reader; unknown
    git log $SHA..HEAD -- $MANY → reader
    git -C $MANY status → reader; chdir $MANY; unknown
    git diff --output-indicator-new=x .env → reader; may-read .env
    git diff --stat .env → reader
    git diff --no-index a b → reader; sweep a; sweep b
    git diff --ext-diff → foreign
    git show HEAD:.env → reader; may-read HEAD:.env; may-read ROOT/.env
    git cat-file -p :0:./.env → reader; may-read ./.env
    git blame -L 1,3 --output=x a → reader; write x; may-read a
    git shortlog --output x → reader; write x
    git grep -n -e -O src → reader; may-read src; sweep src -(ignored)
    git grep -nOvim x → reader; unknown; shell vim "$@" <…>; sweep . -(ignored)
    git ls-remote --heads origin → reader
    git ls-remote --upload-pack=evil . → reader; unknown; shell evil "$@" <…>
    git format-patch -1 --stdout → reader
    git format-patch --stdout --no-std → foreign; write ….patch
    git format-patch -1 → foreign; write ….patch
    git format-patch -1 --to --stdout → foreign; write ….patch
    git format-patch -o out main → reader; write out/…
    git archive HEAD → reader; sweep . -(ignored)
    git archive -o a.tar HEAD → reader; write a.tar; sweep . -(ignored)
    git bundle verify a.bundle → reader; read a.bundle
    git bundle create - HEAD → reader
    git bundle create a.bundle HEAD → reader; write a.bundle
    git hash-object -w a → foreign; read a
    git fsck --lost → foreign
    git merge-tree a b → foreign
    git merge-tree $SHA a b → reader
    git interpret-trailers --in-place m → foreign; write m
    git commit --help → reader; rehearses
    git commit -m --help → foreign
    git --exec-path=/tmp status → reader; unknown
    git frobnicate → foreign`,
  ));

describe("modes", () =>
  cases(
    project,
    `
    git branch -avv → reader
    git branch --list 'f*' → reader
    git branch -r --contains HEAD~1 → reader
    git branch --merged → reader
    git branch -v new → foreign; note git refs  refs/heads/new
    git branch --list --no-list new → foreign; note git refs  refs/heads/new
    git branch --unset-upstream → foreign
    git branch --sort=refname new → foreign; note git refs  refs/heads/new
    git branch $X → foreign; note git refs  refs/heads/$X
    git branch --list $X → reader
    git branch --list $X new → foreign; note git refs  refs/heads/$X
    git tag -l $MANY → foreign; note git refs  refs/tags/$MANY
    git config --get $X → reader
    git branch -D old → foreign; = git branch --delete --force old
    git branch -df old → foreign; = git branch -D old
    git tag -n5 'v*' → reader
    git tag -v v1 → reader
    git tag --sort=-v:refname → reader; prints revision
    git tag v2 → foreign; note git refs  refs/tags/v2
    git tag -a x -m --list → foreign; note git refs  refs/tags/x
    git tag -l -d v1 → foreign
    git stash show -p → reader
    git stash list --output=x → reader; write x
    git stash -m list → foreign; = git stash push --
    git stash -- list → foreign; = git stash push --
    git stash -q -- list → foreign
    git stash pop → foreign
    git config user.name → reader
    git config --global --get-regexp alias x → reader
    git config get --all user.name → reader
    git config -f .env --list → reader; read .env
    git config user.name --list → foreign; note git config user.name --list
    git config --unset user.name → foreign; note git config user.name <user.name>
    git config -e → foreign
    git config $MANY → foreign
    git config set Alias.P push → foreign; note git config alias.p push
    git config -f x a.b c → foreign; read x; write x; note git config a.b c
    git remote → reader; prints revision
    git remote -v → reader
    git remote show origin → reader
    git remote prune -n origin → reader
    git remote update → foreign
    git reflog -5 main → reader
    git reflog expire --all → foreign
    git reflog expire -n --all → reader
    git reflog $X → foreign; unknown
    git notes → reader
    git notes remove → foreign
    git worktree list --porcelain → reader
    git worktree add ../x → foreign; switch; note git refs  refs/heads/x
    git submodule status → reader
    git submodule update → foreign
    git symbolic-ref HEAD refs/heads/x → foreign; switch; note git previous branch <branch>; note git refs  refs/heads/x
    git symbolic-ref -d HEAD → foreign
    git bisect log → reader
    git add -n . → reader; rehearses
    git add -n --no-dry-run . → foreign
    git add $X → foreign
    git commit --dry-run → reader; rehearses
    git commit --dry-run -a → foreign; rehearses
    git add -nN . → foreign; rehearses
    git commit -n -m 'git push' → foreign
    git commit -F notes.txt → foreign; read notes.txt
    git fetch --dry-run → foreign`,
  ));

describe("what it prints", () =>
  cases(
    project,
    `
    git merge-base main HEAD → reader; prints revision
    git rev-parse --show-toplevel → reader; prints repository
    git -C docs rev-parse --show-toplevel → reader; chdir docs; prints path
    git rev-parse --abbrev-ref HEAD → reader; prints revision
    git rev-parse --short=8 $SHA → reader; prints revision
    git rev-parse --output=x → reader
    git rev-parse --sq-quote a → reader
    git rev-parse -- a → reader
    git rev-parse 'a --output=x' → reader
    git rev-parse $X → reader
    git rev-list -2 --reverse HEAD → reader; prints revision
    git rev-list --count HEAD → reader; prints number
    git rev-list --boundary a..b → reader
    git log -1 --format=%H → reader; prints revision
    git log --pretty=format:%h --no-merges → reader; prints revision
    git log --format=%H --name-only → reader
    git log --format=%s → reader
    git describe --tags --abbrev=0 → reader; prints revision
    git describe '--dirty= -x' → reader
    git branch --show-current → reader; prints revision
    git for-each-ref '--format=%(refname:short)' → reader; prints revision
    git symbolic-ref --short HEAD → reader; prints revision`,
  ));

describe("changes to the work tree", () =>
  cases(
    project,
    `
    git rm src/a.ts → foreign; write src/a.ts
    git rm -r docs → foreign; write docs/…
    git rm 'docs/*.md' ':!docs/a.md' → foreign; write docs/…
    git rm :/docs/a.md → foreign; write ROOT/docs/a.md
    git rm ':!a' → foreign; write ROOT/…
    git rm --pathspec-from-file=list → foreign; read list; write ROOT/…
    git rm --cached src/a.ts → foreign
    git rm -n src/a.ts → reader; rehearses
    git --work-tree=/srv rm a → foreign; write /srv/a
    git mv src/a.ts docs → foreign; write src/a.ts; write docs/a.ts
    git mv docs manual → foreign; write docs/…; write manual/…
    git restore --staged . → foreign
    git restore -SW -s HEAD~1 src/a.ts → foreign; write src/a.ts; = git checkout -- src/a.ts
    git checkout main → foreign; switch; note git previous branch <branch>; note git refs  refs/heads/main
    git checkout release → foreign; switch; note git previous branch <branch>; note git refs  refs/heads/release
    git checkout -b docs main → foreign; switch; note git previous branch <branch>; note git refs  refs/heads/docs
    git checkout . → foreign; write ./…; = git checkout -- .
    git -C src checkout a.ts → foreign; chdir src; write a.ts; = git checkout -- a.ts
    git checkout main gone.ts → foreign; write gone.ts; = git checkout -- gone.ts
    git checkout -- gone.ts → foreign; write gone.ts; = git checkout -- gone.ts
    git switch --discard-changes main → foreign; switch; note git previous branch <branch>; note git refs  refs/heads/main; = git checkout --force main
    git reset HEAD~1 → foreign
    git reset --hard → foreign; write ROOT/…
    git clean -nd → reader; rehearses
    git clean -fd docs → foreign; write docs/…
    git clean -e -n → foreign; write ./…; = git clean --force
    git apply --check a.patch → reader; read a.patch
    git apply --stat --apply a.patch → foreign; read a.patch; write ROOT/src/a.ts; write ROOT/…
    git apply --cached a.patch → foreign; read a.patch
    git am mail → foreign; may-read mail; write ROOT/…`,
  ));

describe("pushes", () =>
  cases(
    project,
    `
    git push -f origin main → foreign; push main
    git push origin $MANY → foreign; push <branch>; delete-branch <branch>
    git push origin +main → foreign; push main; = git push --force origin main
    git push origin +$X → foreign; push $X; = git push --force origin $X
    git push origin HEAD:refs/heads/main → foreign; push main; = git push origin main
    git push --force-with-lease=main:abc → foreign; push <branch>; = git push --force
    git push --force-if-includes → foreign; push <branch>
    git push --mirr → foreign; push release; delete-branch <branch>; = git push --force --delete
    git push origin :old → foreign; delete-branch old; = git push --delete origin old
    git -c remote.origin.push=+main push → foreign; push main; = git push --force
    git -c remote.origin.mirror push → foreign; push release; delete-branch <branch>; = git push --force --delete
    git push --receive-pack=evil → foreign; shell evil "$@" <…>; push <branch>
    git send-pack --force ../r main → foreign; push main; = git push --force ../r main
    git http-push url → foreign; push release; = git push url
    git subtree -P docs push origin pages → foreign; push pages; = git push origin pages
    git subtree split -P push → foreign
    /usr/lib/git-core/git-push -f → foreign; command git push -f`,
  ));

describe("inner commands", () =>
  cases(
    project,
    `
    git submodule foreach --recursive git push -f → reader; command git push -f in ROOT/…
    git submodule --quiet foreach 'git push || :' → reader; shell git push || : in ROOT/…
    git submodule foreach 'git push' origin → reader; shell git push "$@" <origin> in ROOT/…
    git rebase -ix 'git push' main → foreign; shell git push in ROOT
    git bisect run npm test → foreign; command npm test in ROOT
    git difftool -x 'git push' → foreign; shell git push "$@" <…>
    git filter-branch --tree-filter 'rm a' → foreign; shell rm a
    git for-each-repo --config=r push -f → foreign; command git push -f in <repository>`,
  ));

describe("settings on the command line", () =>
  cases(
    project,
    `
    git -c color.ui=never -c core.quotePath=off -c diff.renames status → reader
    git -c core.pager= -c core.fsmonitor=false log → reader
    git -c 'core.pager=tee x' log → reader; shell tee x
    git -c core.fsmonitor=evil status → reader; shell evil "$@" <…>
    git -c diff.external=rm diff → reader; shell rm "$@" <…>
    git -c diff.js.textconv=rm diff → reader; shell rm "$@" <…>
    git -c 'credential.helper=!evil' ls-remote → reader; shell evil "$@" <…>
    git --config-env=core.pager=P log → reader; shell $P
    git -c include.path=/tmp/x status → reader; may-read /tmp/x; unknown
    git -c trace2.eventTarget=/tmp/x status → reader; unknown
    git -c protocol.ext.allow=always ls-remote x → reader; unknown
    git -c $X status → reader; unknown
    git -c core.hooksPath=/dev/null commit → foreign; = git commit --no-verify`,
  ));

test.each([
  ["git push -fu origin main", "--force"],
  ["git commit -anm x", "--no-verify"],
  ["git commit --no-veri", "--no-verify"],
  ["git clean -xfd", "--force"],
  ["git add -A", "--all"],
])("%s has the option %s", (command, name) => {
  expect(invoke(wordsOf(command), NOWHERE).reading.options.flatMap(({ names }) => names)).toContain(name);
});
