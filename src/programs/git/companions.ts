// Tools beside git that push to its remotes. Checked against the help of Jujutsu 0.40 and git-lfs 3.7.
// Graphite, git-svn, git-flow, git-town and git-review are not checked against the programs.
import { UNKNOWN_BRANCH } from "../../git/refs";
import { prefixOf, type Word } from "../../model/word";
import { amountsTo } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import { query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs, Recogniser } from "../spec/invocation";
import { pushesBranches } from "./push";

const DRY_RUN = { "--dry-run": "dry-run" } as const;

const PUSHES_CURRENT: BuiltInSpec = { options: DRY_RUN, recognise: pushesBranches((_, current) => [current]) };
const PUSHES_ANY: BuiltInSpec = { options: DRY_RUN, recognise: pushesBranches(() => [UNKNOWN_BRANCH]) };

const LFS: BuiltInSpec = {
  subcommands: {
    "push|pre-push": {
      ignore: "-a|--all -o|--object-id --stdin",
      options: { "-d|--dry-run": "dry-run" },
      publishes: true,
      recognise: pushesBranches(() => []),
    },
    "ls-files": query(
      "-l|--long -s|--size -a|--all -n|--name-only -d|--debug -j|--json --deleted -I|--include= -X|--exclude=",
    ),
    status: query("-p|--porcelain -j|--json"),
    env: query(),
    version: query(),
  },
};

const FLOW_BRANCH: BuiltInSpec = { subcommands: { publish: PUSHES_CURRENT } };

/** git-review pushes to Gerrit's `refs/for/`, which is no branch, unless it is asked to fetch or list. */
const submitsForReview: Recogniser = (base, parsed, runContext) =>
  hasOption(parsed, "--download", "--cherrypick", "--compare", "--list", "--setup")
    ? base
    : pushesBranches(() => [])(base, parsed, runContext);

/** Subcommands of git that are programs of their own. */
export const GIT_EXTENSIONS: BuiltInSpecs = {
  lfs: LFS,
  review: {
    ignore: "-d|--download= -x|--cherrypick= -m|--compare= -l|--list -s|--setup -t|--topic= -r|--remote=",
    options: { "-n|--dry-run": "dry-run" },
    operands: "text...",
    recognise: submitsForReview,
  },
  svn: { subcommands: { dcommit: PUSHES_ANY } },
  flow: { subcommands: { publish: PUSHES_CURRENT, "feature|bugfix": FLOW_BRANCH, "release|hotfix": FLOW_BRANCH } },
  town: { subcommands: { "sync|propose": PUSHES_CURRENT, ship: PUSHES_ANY } },
};

/** A stack's trunk is never submitted. */
const SUBMIT: BuiltInSpec = {
  ignore: `-s|--stack --no-stack -d|--draft -p|--publish -f|--force -e|--edit -n|--no-edit -u|--update-only -c|--confirm
    -m|--merge-when-ready -r|--reviewers= --branch= --always --restack --no-interactive --no-verify`,
  options: DRY_RUN,
  publishes: true,
  recognise: pushesBranches((parsed, current) => [valuesOf(parsed, "--branch").at(-1) ?? current]),
};

function jujutsuBookmarks(parsed: Parsed): Word[] {
  const named = valuesOf(parsed, "--bookmark");
  const isOpen = named.length === 0 || hasOption(parsed, "--all", "--revisions", "--change", "--named");
  // `glob:fix-*` is a pattern.
  return isOpen || named.some((name) => /[:*]/.test(prefixOf(name))) ? [UNKNOWN_BRANCH] : named;
}

export const GIT_COMPANIONS: BuiltInSpecs = {
  "git-lfs": LFS,
  "gt|graphite": {
    ignore: "-q|--quiet --debug --no-interactive --no-verify",
    options: { "--cwd=": "chdir", "--help": "help" },
    subcommands: {
      "submit|s|ss": SUBMIT,
      "stack|downstack|upstack|branch": { subcommands: { "submit|s": SUBMIT } },
      merge: { options: DRY_RUN, publishes: true, recognise: (base) => amountsTo(base, "gh pr merge") },
    },
  },
  jj: {
    grammar: "pflag",
    when: { "0 --version": { is: "reader" } },
    ignore: `-V|--version -R|--repository= --at-operation|--at-op= --color= --config= --config-file= --quiet --no-pager
      --debug --ignore-working-copy --ignore-immutable`,
    options: { "-h|--help": "help" },
    subcommands: {
      git: {
        subcommands: {
          push: {
            ignore: `-b|--bookmark|--branch= --remote= --all|--tracked|--deleted -N|--allow-new -r|--revision|--revisions=
              -c|--change= -o|--option= --named= --allow-empty-description --allow-private`,
            options: DRY_RUN,
            recognise: pushesBranches(jujutsuBookmarks),
          },
        },
      },
    },
  },
};
