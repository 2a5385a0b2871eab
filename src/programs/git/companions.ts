// Tools beside git that push to its remotes. Checked against the manuals of Graphite 1.7, Jujutsu 0.33 and git-lfs 3.
import { UNKNOWN_BRANCH } from "../../git/refs";
import { prefixOf, type Word } from "../../model/word";
import { amountsTo } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import { query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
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
    "ls-files": query("-l|--long -s|--size -a|--all -n|--name-only --deleted -I|--include= -X|--exclude="),
    version: query(),
  },
};

const FLOW_BRANCH: BuiltInSpec = { subcommands: { publish: PUSHES_CURRENT } };

/** Subcommands of git that are programs of their own. */
export const GIT_EXTENSIONS: BuiltInSpecs = {
  lfs: LFS,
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
    ignore: "-R|--repository= --at-operation|--at-op= --color= --config= --config-file= --quiet --no-pager",
    options: { "-h|--help": "help" },
    subcommands: {
      git: {
        subcommands: {
          push: {
            ignore: `-b|--bookmark|--branch= --remote= --all|--tracked|--deleted -N|--allow-new -r|--revisions=
              -c|--change= --named= --allow-empty-description --allow-private`,
            options: DRY_RUN,
            recognise: pushesBranches(jujutsuBookmarks),
          },
        },
      },
    },
  },
};
