import { inTurn } from "../spec/amend";
import { CHANGE } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { addsWorktree, leavesBranch, makesTag, movesHead, recogniseBranch } from "./branches";
import { runsAtTop, runsInSubmodules } from "./inner-commands";
import { listsOrFails } from "./modes";
import { printsByFormat, printsCurrentBranch, printsRemotes, printsTags } from "./output";
import { recogniseConfig, recogniseStash } from "./paths";
import { LOG, QUERY, REF_FILTERS } from "./reader-specs";
import { asksRemotes, fetches, fetchesSubmodules, setsRemote } from "./remotes";

export const DRY_RUN = { "--dry-run": { is: "reader" } } as const;

const PRUNE: BuiltInSpec = {
  ignore: "-n|--dry-run -v|--verbose --expire= --expire-unreachable= --all",
  operands: "text...",
  when: DRY_RUN,
};

const LISTING = "--list|--contains|--no-contains|--merged|--no-merged|--points-at";

const STASH_OPTIONS = `-m|--message= -u|--include-untracked -a|--all -k|--keep-index --no-keep-index -p|--patch
  -S|--staged -q|--quiet`;

const CONFIG: BuiltInSpec = {
  // `git config user.name --list` sets a name.
  optionsFirst: true,
  ignore: `--global --system --local --worktree --blob= --get --get-all --get-regexp --get-urlmatch --get-color
    --get-colorbool -l|--list --fixed-value -t|--type= --bool --int --bool-or-int --bool-or-str --path --expiry-date
    -z|--null --name-only --includes --no-includes --show-origin --show-scope --show-names --default= --all --regexp
    --value= --url= --comment=`,
  options: {
    "-f|--file=": "read",
    "--add --append --replace-all --unset --unset-all --rename-section --remove-section -e|--edit": "foreign",
  },
  operands: "text...",
};

/** Subcommands that read in one mode and change the repository in another. */
export const GIT_MODES: BuiltInSpecs = {
  branch: {
    ignore: `${REF_FILTERS} -l|--list -a|--all -r|--remotes|--remote -v|--verbose -q|--quiet --show-current --abbrev=?
      --no-abbrev --forked=`,
    options: {
      "-d|--delete -D -m|--move -M -c|--copy -C -f|--force -u|--set-upstream-to= --unset-upstream": "foreign",
      "-t|--track=? --no-track --edit-description --create-reflog --recurse-submodules --delete-merged=": "foreign",
    },
    operands: "text...",
    when: { 0: { is: "reader" }, [`${LISTING}|--forked`]: { is: "reader" } },
    recognise: inTurn(listsOrFails, recogniseBranch, printsByFormat, printsCurrentBranch),
  },
  tag: {
    ignore: `${REF_FILTERS} -l|--list -n=? -v|--verify`,
    options: {
      "-d|--delete -a|--annotate -s|--sign --no-sign -f|--force -e|--edit -m|--message= -u|--local-user=": "foreign",
      "--cleanup= --create-reflog --trailer=": "foreign",
      "-F|--file=": "read",
    },
    operands: "text...",
    when: { 0: { is: "reader" }, [`${LISTING}|-n|--verify`]: { is: "reader" } },
    recognise: inTurn(listsOrFails, printsTags, makesTag),
  },
  stash: {
    optionsFirst: true,
    options: { [STASH_OPTIONS]: "foreign", "--pathspec-from-file=": "read" },
    operands: "text...",
    subcommands: {
      list: LOG,
      show: LOG,
      "push|save": { ignore: STASH_OPTIONS, options: { "--pathspec-from-file=": "read" }, operands: "text..." },
      pop: CHANGE,
      apply: CHANGE,
      drop: CHANGE,
      clear: CHANGE,
      branch: { ...CHANGE, recognise: movesHead },
      create: CHANGE,
      store: { ignore: "-m|--message= -q|--quiet", operands: "text..." },
    },
    recognise: recogniseStash,
  },
  config: {
    ...CONFIG,
    when: {
      1: { is: "reader" },
      "--list|--get|--get-all|--get-regexp|--get-urlmatch|--get-color|--get-colorbool": { is: "reader" },
    },
    subcommands: {
      get: { ...CONFIG, is: "reader" },
      list: { ...CONFIG, is: "reader" },
      set: CONFIG,
      unset: CONFIG,
      edit: CONFIG,
      "rename-section": CONFIG,
      "remove-section": CONFIG,
    },
    recognise: inTurn(listsOrFails, recogniseConfig),
  },
  remote: {
    is: "reader",
    ignore: "-v|--verbose",
    recognise: printsRemotes,
    subcommands: {
      show: { ...QUERY, recognise: asksRemotes },
      "get-url": QUERY,
      prune: { ...PRUNE, recognise: asksRemotes },
      update: { ...CHANGE, recognise: asksRemotes },
      "remove|rm": CHANGE,
      add: { ignore: "-f|--fetch -t|--track= -m|--master= --mirror=?", operands: "text...", recognise: setsRemote },
      "set-url": { ignore: "--push", operands: "text...", recognise: setsRemote },
    },
  },
  reflog: {
    ...LOG,
    subcommands: { show: LOG, list: LOG, exists: QUERY, expire: PRUNE, delete: CHANGE, drop: CHANGE, write: CHANGE },
  },
  notes: {
    is: "reader",
    ignore: "--ref= -m|--message=",
    options: { "-F|--file=": "read" },
    subcommands: { list: QUERY, show: QUERY, "get-ref": QUERY, prune: PRUNE, add: CHANGE, append: CHANGE },
  },
  worktree: {
    subcommands: {
      list: QUERY,
      prune: PRUNE,
      add: { ignore: "-b= -B= -f|--force -d|--detach --reason=", operands: "text...", recognise: addsWorktree },
      remove: { ignore: "-f|--force", operands: "text..." },
    },
  },
  submodule: {
    is: "reader",
    ignore: "-q|--quiet --cached",
    subcommands: {
      status: QUERY,
      summary: QUERY,
      add: { ignore: "-b|--branch= --name= --reference= --depth=", operands: "text...", recognise: fetches },
      update: { ignore: "-j|--jobs= --depth= --reference=", operands: "text...", recognise: fetchesSubmodules },
      foreach: { is: "reader", ignore: "--recursive", operands: "command", recognise: runsInSubmodules },
    },
  },
  bisect: {
    subcommands: {
      log: QUERY,
      terms: QUERY,
      "start|reset": { recognise: leavesBranch },
      run: { operands: "command", recognise: runsAtTop },
    },
  },
  bundle: {
    subcommands: {
      verify: { is: "reader", ignore: "-q|--quiet", operands: "read" },
      "list-heads": { is: "reader", operands: "read text..." },
      create: { is: "reader", ignore: "*", options: { "--output=": "write" }, operands: "output text..." },
    },
  },
  "symbolic-ref": {
    ignore: "-q|--quiet --short --recurse --no-recurse",
    options: { "-d|--delete -m=": "foreign" },
    operands: "text...",
    when: { 1: { is: "reader", prints: "revision" } },
    recognise: inTurn(movesHead, printsCurrentBranch),
  },
  replace: {
    ignore: "-l|--list --format=",
    operands: "text...",
    when: { 0: { is: "reader" }, "--list": { is: "reader" } },
  },
  rerere: { subcommands: { status: QUERY, diff: QUERY, remaining: QUERY } },
  "sparse-checkout": { subcommands: { list: QUERY } },
  "commit-graph": { subcommands: { verify: QUERY } },
  "multi-pack-index": { subcommands: { verify: QUERY } },
  repo: { subcommands: { info: QUERY, structure: QUERY } },
  refs: { subcommands: { verify: QUERY, list: QUERY, exists: QUERY } },
  hook: { subcommands: { list: QUERY } },
  prune: PRUNE,
};
