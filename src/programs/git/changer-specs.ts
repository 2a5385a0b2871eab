import { inTurn } from "../spec/amend";
import { CHANGE } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { clones, rebasesBranch, recogniseSwitch, updatesRef } from "./branches";
import { runsAtTop, runsHelper, runsInEachRepository } from "./inner-commands";
import { DRY_RUN } from "./mode-specs";
import {
  appliesPatch,
  recogniseCheckout,
  recogniseClean,
  recogniseMv,
  recogniseReset,
  recogniseRestore,
  recogniseRm,
} from "./paths";
import { pushesSubtree, recognisePush } from "./push";
import { fetches, recogniseFetch } from "./remotes";

const NOISE = "-q|--quiet -v|--verbose --progress";
const PATHSPEC_FILE = { "--pathspec-from-file=": "read" } as const;
const REHEARSAL = { "-n|--dry-run": "dry-run" } as const;
const STRATEGY = "-X|--strategy-option= -S|--gpg-sign=? --continue --abort --skip --quit --cleanup=";
const SWITCHING = `${NOISE} -f|--force -m|--merge -d|--detach -t|--track=? --no-track --guess --no-guess --orphan= --conflict=`;
const FETCHING = `${NOISE} --all -f|--force -t|--tags -p|--prune --depth= --deepen= --shallow-since= --shallow-exclude=
  --unshallow --filter= -n|--no-tags --dry-run --atomic --negotiation-tip|--negotiation-restrict= --negotiation-include=
  --upload-pack=`;

const PUSH: BuiltInSpec = {
  ignore: `${NOISE} -f|--force --force-with-lease=? --force-if-includes -d|--delete --mirror --prune --all|--branches
    --tags --follow-tags -u|--set-upstream --stdin --no-verify --verify --atomic --porcelain --signed=? --thin
    --repo= --remote= -o|--push-option= --recurse-submodules= --receive-pack|--exec= -4|--ipv4 -6|--ipv6`,
  options: REHEARSAL,
  operands: "text...",
  recognise: inTurn(runsHelper, recognisePush),
};

const PICK: BuiltInSpec = {
  ignore: `${STRATEGY} --strategy= -n|--no-commit -e|--edit -s|--signoff -m|--mainline=`,
  operands: "text...",
};

/** Their options are listed so that a deny rule knows each by all its names, and a message is never an operand. */
export const GIT_CHANGERS: BuiltInSpecs = {
  "add|stage": {
    ignore: `-v|--verbose -A|--all -u|--update -f|--force --renormalize --sparse
      --ignore-errors --ignore-missing --ignore-removal --chmod= --pathspec-file-nul`,
    options: {
      ...PATHSPEC_FILE,
      ...REHEARSAL,
      "-i|--interactive -p|--patch -e|--edit --refresh -N|--intent-to-add": "foreign",
    },
    operands: "text...",
    // Once an ignored file is staged, `git diff --cached` and `git grep` show it.
    when: { ...DRY_RUN, "--force": { operands: "may-read..." } },
  },
  commit: {
    ignore: `-q|--quiet -v|--verbose -m|--message= --amend -n|--no-verify --verify --no-edit -e|--edit --author=
      --date= -c|--reedit-message= -C|--reuse-message= --fixup= --squash= --trailer= -s|--signoff -S|--gpg-sign=?
      --no-gpg-sign --cleanup= -i|--include -o|--only --allow-empty --allow-empty-message --reset-author
      --short --branch --porcelain --long -z|--null -u|--untracked-files=? --pathspec-file-nul`,
    options: {
      ...PATHSPEC_FILE,
      "--dry-run": "dry-run",
      "-F|--file= -t|--template=": "read",
      "-a|--all -p|--patch --interactive": "foreign",
    },
    operands: "text...",
    // With files to add, even a dry run stores them.
    when: { "0 --dry-run": { is: "reader" } },
  },
  push: PUSH,
  "send-pack": PUSH,
  "http-push": PUSH,
  subtree: {
    ignore: "-P|--prefix= -m|--message= -b|--branch= --annotate= --onto= -q|--quiet -d|--debug --squash --rejoin",
    subcommands: {
      push: { operands: "text...", recognise: pushesSubtree },
      "add|pull": { operands: "text...", recognise: fetches },
    },
  },
  fetch: {
    ignore: `${FETCHING} -j|--jobs= -m|--multiple -a|--append --no-prune --no-recurse-submodules --no-write-fetch-head
      --no-auto-gc|--no-auto-maintenance --no-progress --porcelain --update-shallow --refetch -k|--keep -4|--ipv4
      -6|--ipv6 --write-fetch-head --show-forced-updates --no-show-forced-updates --no-write-commit-graph`,
    options: { "-P|--prune-tags --refmap= -o|--server-option= -u|--update-head-ok --set-upstream --stdin": "foreign" },
    operands: "text...",
    recognise: inTurn(runsHelper, recogniseFetch),
  },
  pull: {
    ignore: `${FETCHING} ${STRATEGY} -s|--strategy= -r|--rebase=? -o|--server-option= --refmap=`,
    operands: "text...",
    recognise: inTurn(runsHelper, fetches),
  },
  "fetch-pack": {
    ignore: "--upload-pack|--exec= --depth=",
    operands: "text...",
    recognise: inTurn(runsHelper, fetches),
  },
  clone: {
    ignore: `${NOISE} -b|--branch= -o|--origin= -c|--config= -j|--jobs= -u|--upload-pack= --depth= --filter= --template=
      --reference= --reference-if-able= --separate-git-dir= --shallow-since= --shallow-exclude= --revision= --bundle-uri=
      --ref-format= --server-option= -n|--no-checkout`,
    operands: "text...",
    recognise: inTurn(runsHelper, fetches, clones),
  },
  merge: {
    ignore: `${NOISE} ${STRATEGY} -s|--strategy= -m|--message= -e|--edit --into-name= --no-verify --ff --no-ff --ff-only`,
    options: { "-F|--file=": "read" },
    operands: "text...",
  },
  rebase: {
    ignore: `${NOISE} ${STRATEGY} -s|--strategy= -i|--interactive --onto= -f|--force-rebase -m|--merge -C= --no-verify
      -r|--rebase-merges=? --trailer= --empty= --whitespace= --root`,
    options: { "-x|--exec=": "shell" },
    operands: "text...",
    recognise: inTurn(runsAtTop, rebasesBranch),
  },
  "cherry-pick": PICK,
  revert: PICK,
  switch: {
    ignore: `${SWITCHING} -c|--create= -C|--force-create= --discard-changes`,
    operands: "text...",
    recognise: recogniseSwitch,
  },
  checkout: {
    ignore: `${SWITCHING} -b= -B= -2|--ours -3|--theirs -p|--patch --pathspec-file-nul`,
    options: PATHSPEC_FILE,
    operands: "text...",
    recognise: recogniseCheckout,
  },
  restore: {
    ignore: `${NOISE} -s|--source= -S|--staged -W|--worktree -p|--patch -m|--merge --conflict= --pathspec-file-nul`,
    options: PATHSPEC_FILE,
    operands: "text...",
    recognise: recogniseRestore,
  },
  reset: {
    ignore: "-q|--quiet --soft --mixed --hard --merge --keep -p|--patch --pathspec-file-nul",
    options: PATHSPEC_FILE,
    operands: "text...",
    recognise: recogniseReset,
  },
  rm: {
    ignore: "-q|--quiet --cached -f|--force -r --ignore-unmatch --sparse --pathspec-file-nul",
    options: { ...PATHSPEC_FILE, ...REHEARSAL },
    operands: "text...",
    when: DRY_RUN,
    recognise: recogniseRm,
  },
  mv: {
    ignore: "-v|--verbose -f|--force -k --sparse",
    options: REHEARSAL,
    operands: "text...",
    when: DRY_RUN,
    recognise: recogniseMv,
  },
  clean: {
    ignore: "-q|--quiet -f|--force -d -x -X -e|--exclude=",
    options: { ...REHEARSAL, "-i|--interactive": "foreign" },
    operands: "text...",
    when: DRY_RUN,
    recognise: recogniseClean,
  },
  apply: {
    ignore: `--check --stat --numstat --summary --cached --index -R|--reverse -v|--verbose -q|--quiet -p= -C= -z
      --exclude= --include= --directory= --whitespace= --ignore-space-change --ignore-whitespace --recount
      --unidiff-zero --inaccurate-eof --allow-empty --allow-overlap --binary --no-add`,
    options: { "--apply --reject -3|--3way": "foreign", "--build-fake-ancestor=": "write" },
    operands: "read...",
    when: { "--check|--stat|--numstat|--summary": { is: "reader" } },
    recognise: appliesPatch,
  },
  am: {
    ignore: `-3|--3way -s|--signoff -q|--quiet -p= -C= --directory= --exclude= --include= --whitespace=
      --show-current-patch=?`,
    operands: "may-read...",
    when: { "--show-current-patch": { is: "reader" } },
    recognise: appliesPatch,
  },
  "merge-file": {
    ignore: "-p|--stdout -L= --diff3 --zdiff3 --ours --theirs --union --marker-size= --diff-algorithm= -q|--quiet",
    operands: "write read...",
    when: { "--stdout": { is: "reader", operands: "read..." } },
  },
  "checkout-index": { ignore: "-a|--all -f|--force --prefix=", operands: "text...", recognise: appliesPatch },
  difftool: {
    ignore: "-x|--extcmd= -t|--tool= -y|--no-prompt",
    options: { "--output=": "write" },
    operands: "may-read...",
    recognise: runsHelper,
  },
  "filter-branch": {
    ignore: "-f|--force -d= --subdirectory-filter= --original= --state-branch=",
    options: {
      "--setup= --env-filter= --tree-filter= --index-filter= --parent-filter= --msg-filter=": "shell",
      "--commit-filter= --tag-name-filter=": "shell",
    },
    operands: "text...",
  },
  "for-each-repo": {
    optionsFirst: true,
    ignore: "--config= --keep-going",
    operands: "text...",
    recognise: runsInEachRepository,
  },
  "init|init-db": { ignore: "-b|--initial-branch= --template= -q|--quiet", operands: "text..." },
  "update-ref": { ignore: "-d -m=", operands: "text...", recognise: updatesRef },
  "update-index": CHANGE,
  "read-tree": CHANGE,
  gc: { ignore: "--prune=? --aggressive", operands: "text..." },
};
