// Checked against `gh help reference` of gh 2.102.

import { leavesBranch } from "../git/branches";
import { inTurn } from "../spec/amend";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseApi } from "./api";
import {
  createsRepository,
  downloadsHere,
  recogniseComment,
  recogniseGh,
  recogniseView,
  sendsFields,
  syncsRepository,
  uploadsFiles,
} from "./command";
import { GLAB } from "./gitlab";
import { printsField } from "./output";

const FORMAT = "--json= -q|--jq= --template=";

/** Whatever its options, it only prints or opens a browser. */
const VIEW: BuiltInSpec = {
  is: "reader",
  ignore: `* ${FORMAT} -w|--web -S|--search= -L|--limit= -l|--label= -s|--state= -A|--author= -t=`,
  operands: "text...",
  recognise: recogniseView,
};

const CHANGE: BuiltInSpec = { ignore: "-y|--yes", operands: "text..." };

function withBody(ignore: string): BuiltInSpec {
  return {
    ignore: `-b|--body= ${ignore}`,
    options: { "-F|--body-file= --attach= --recover=": "read" },
    operands: "text...",
  };
}

const CREATE = "-t|--title= -a|--assignee= -l|--label= -m|--milestone= -p|--project= -T|--template= -w|--web";
const EDIT = withBody("-t|--title= -B|--base= -m|--milestone= --add-label= --remove-label= --add-assignee=");
const COMMENT = {
  ...withBody("--edit-last --delete-last --create-if-none -e|--editor -w|--web --yes"),
  recognise: recogniseComment,
};
const CLOSE: BuiltInSpec = { ignore: "-c|--comment= -r|--reason= -d|--delete-branch", operands: "text..." };
const RELEASE_NOTES: BuiltInSpec = {
  ignore: "-t|--title= -n|--notes= -d|--draft -p|--prerelease --target= --tag= --notes-start-tag=",
  options: { "-F|--notes-file=": "read" },
  publishes: true,
};
const LISTS: BuiltInSpec = { subcommands: { "list|ls": VIEW } };
const KEYS: BuiltInSpec = {
  subcommands: { "list|ls": VIEW, add: { ignore: "-t|--title= --type=", operands: "read" } },
};
const SET: BuiltInSpec = {
  ignore: "-b|--body= -e|--env= -o|--org= -a|--app= -r|--repos= -v|--visibility=",
  options: { "-f|--env-file=": "read" },
  operands: "text...",
};
const LISTS_AND_VIEWS = { "list|ls": VIEW, view: VIEW };

export const GH: BuiltInSpecs = {
  gh: {
    is: "reader",
    grammar: "pflag",
    ignore: "-R|--repo= --version",
    options: { "--help": "help" },
    recognise: recogniseGh,
    subcommands: {
      api: {
        is: "reader",
        ignore: `-X|--method= -f|--raw-field= -F|--field= -H|--header= --hostname= -i|--include -q|--jq= -t|--template=
          --paginate --slurp -p|--preview= --silent --verbose --allow-escape-sequences --cache= --input=`,
        operands: "text...",
        recognise: inTurn(recogniseApi, printsField),
      },
      pr: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          diff: VIEW,
          checks: VIEW,
          status: VIEW,
          "create|new": withBody(`${CREATE} -B|--base= -H|--head= -r|--reviewer= -d|--draft -f|--fill --dry-run`),
          revert: withBody("-t|--title= -d|--draft"),
          merge: {
            ...withBody(`-t|--subject= -m|--merge -r|--rebase -s|--squash -d|--delete-branch --admin --auto
            -A|--author-email= --match-head-commit=`),
            publishes: true,
          },
          review: withBody("-a|--approve -c|--comment -r|--request-changes"),
          comment: COMMENT,
          edit: EDIT,
          close: CLOSE,
          reopen: CLOSE,
          "checkout|co": {
            ignore: "-b|--branch= -f|--force --detach --worktree=",
            operands: "text...",
            recognise: leavesBranch,
          },
          ready: CHANGE,
          "update-branch": CHANGE,
        },
      },
      issue: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          status: VIEW,
          "create|new": withBody(CREATE),
          comment: COMMENT,
          edit: EDIT,
          close: CLOSE,
          reopen: CLOSE,
          delete: CHANGE,
          develop: { ignore: "-l|--list", operands: "text...", when: { "--list": { is: "reader" } } },
        },
      },
      run: {
        subcommands: {
          "list|ls": {
            ...VIEW,
            ignore: `* ${FORMAT} -w|--workflow= -b|--branch= -L|--limit= -s|--status= -e|--event=`,
          },
          view: VIEW,
          watch: VIEW,
          download: {
            ignore: "-n|--name= -p|--pattern=",
            options: { "-D|--dir=": "write-inside" },
            operands: "text...",
            recognise: downloadsHere,
          },
        },
      },
      workflow: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          run: { ...CHANGE, ignore: "-f|--raw-field= -F|--field= -r|--ref=", recognise: sendsFields },
        },
      },
      release: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          "create|new": { ...RELEASE_NOTES, operands: "text may-read...", recognise: uploadsFiles },
          edit: { ...RELEASE_NOTES, operands: "text..." },
          upload: { ignore: "--clobber", operands: "text read...", publishes: true, recognise: uploadsFiles },
          delete: { ...CHANGE, publishes: true },
          "delete-asset": { ...CHANGE, publishes: true },
          verify: VIEW,
          "verify-asset": { ...VIEW, ignore: `* ${FORMAT} --format=`, operands: "may-read..." },
          download: {
            ignore: "-p|--pattern= -A|--archive= --clobber --skip-existing -O|--output=",
            options: { "-D|--dir=": "write-inside" },
            operands: "text...",
            recognise: downloadsHere,
          },
        },
      },
      repo: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          "create|new": {
            ignore: "-d|--description= -s|--source= -r|--remote= -p|--template= --push",
            operands: "text...",
            recognise: createsRepository,
          },
          delete: CHANGE,
          sync: { ignore: "-b|--branch= -s|--source= --force", operands: "text...", recognise: syncsRepository },
          "read-dir": VIEW,
          "read-file": {
            is: "reader",
            ignore: `${FORMAT} -t= --ref= --allow-escape-sequences --clobber`,
            options: { "-o|--output=": "write" },
            operands: "text",
          },
          "set-default": { ignore: "-v|--view", when: { "--view": { is: "reader" } } },
          "deploy-key": KEYS,
          autolink: { subcommands: LISTS_AND_VIEWS },
          gitignore: { subcommands: LISTS_AND_VIEWS },
          license: { subcommands: LISTS_AND_VIEWS },
        },
      },
      gist: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          "create|new": { ignore: "-d|--desc= -f|--filename= -p|--public -w|--web", operands: "read..." },
          edit: {
            ignore: "-d|--desc= -f|--filename= -r|--remove=",
            options: { "-a|--add=": "read" },
            operands: "text read",
          },
        },
      },
      discussion: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          create: withBody("-t|--title= -c|--category= -l|--label="),
          edit: withBody("-t|--title= -c|--category= --add-label= --remove-label="),
          comment: withBody("--edit --delete --yes"),
        },
      },
      "agent-task|agent-tasks|agent|agents": {
        subcommands: {
          ...LISTS_AND_VIEWS,
          create: {
            ignore: "-b|--base= -a|--custom-agent=",
            options: { "-F|--from-file=": "read" },
            operands: "text...",
          },
        },
      },
      "attestation|at": {
        subcommands: {
          verify: {
            ...VIEW,
            ignore: `* ${FORMAT} -t= -o|--owner=`,
            options: { "-b|--bundle= --custom-trusted-root=": "read" },
            operands: "may-read...",
          },
        },
      },
      "skill|skills": {
        subcommands: {
          "list|ls": VIEW,
          search: VIEW,
          "preview|show": VIEW,
          publish: { ignore: "--fix --tag=", options: { "--dry-run": "dry-run" }, operands: "text", publishes: true },
        },
      },
      search: { subcommands: { code: VIEW, commits: VIEW, issues: VIEW, prs: VIEW, repos: VIEW } },
      auth: {
        subcommands: {
          status: {
            is: "reader",
            ignore: `-h|--hostname= -a|--active ${FORMAT}`,
            options: { "-t|--show-token": "foreign" },
          },
        },
      },
      project: { subcommands: { ...LISTS_AND_VIEWS, "item-list": VIEW, "field-list": VIEW } },
      "ruleset|rs": { subcommands: { ...LISTS_AND_VIEWS, check: VIEW } },
      variable: { subcommands: { "list|ls": VIEW, get: VIEW, set: SET } },
      // `gh config get -h github.com oauth_token` prints the token.
      config: { subcommands: { "list|ls": VIEW, get: { is: "reader", operands: "text" } } },
      "extension|extensions|ext": { subcommands: { "list|ls": VIEW, search: VIEW } },
      "codespace|cs": { subcommands: LISTS_AND_VIEWS },
      secret: { subcommands: { "list|ls": VIEW, set: SET } },
      label: LISTS,
      cache: LISTS,
      alias: LISTS,
      org: LISTS,
      "ssh-key": KEYS,
      "gpg-key": KEYS,
      browse: {
        ignore: "-n|--no-browser -b|--branch=",
        operands: "text...",
        when: { "--no-browser": { is: "reader" } },
      },
      status: VIEW,
      licenses: VIEW,
      help: VIEW,
      version: VIEW,
      completion: VIEW,
    },
  },
  glab: GLAB,
};
