import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseApi } from "./api";
import { createsRepository, downloadsHere, recogniseComment, recogniseGh, recogniseView } from "./command";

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
  return { ignore: `-b|--body= ${ignore}`, options: { "-F|--body-file=": "read" }, operands: "text..." };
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
};
const LISTS: BuiltInSpec = { subcommands: { "list|ls": VIEW } };
const LISTS_AND_VIEWS = { "list|ls": VIEW, view: VIEW };

export const GH: BuiltInSpecs = {
  gh: {
    is: "reader",
    ignore: "-R|--repo= --help --version",
    recognise: recogniseGh,
    subcommands: {
      api: {
        is: "reader",
        ignore: `-X|--method= -f|--raw-field= -F|--field= -H|--header= --hostname= -i|--include -q|--jq= -t|--template=
          --paginate --slurp -p|--preview= --silent --verbose --cache= --input=`,
        operands: "text...",
        recognise: recogniseApi,
      },
      pr: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          diff: VIEW,
          checks: VIEW,
          status: VIEW,
          "create|new": withBody(`${CREATE} -B|--base= -H|--head= -r|--reviewer= -d|--draft -f|--fill`),
          merge: withBody(`-t|--subject= -m|--merge -r|--rebase -s|--squash -d|--delete-branch --admin --auto
            -A|--author-email= --match-head-commit=`),
          review: withBody("-a|--approve -c|--comment -r|--request-changes"),
          comment: COMMENT,
          edit: EDIT,
          close: CLOSE,
          reopen: CLOSE,
          "checkout|co": { ignore: "-b|--branch= -f|--force --detach", operands: "text..." },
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
        subcommands: { ...LISTS_AND_VIEWS, run: { ...CHANGE, ignore: "-f|--raw-field= -F|--field= -r|--ref=" } },
      },
      release: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          "create|new": { ...RELEASE_NOTES, operands: "text may-read..." },
          edit: { ...RELEASE_NOTES, operands: "text..." },
          upload: { ignore: "--clobber", operands: "text read..." },
          delete: CHANGE,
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
          "set-default": { ignore: "-v|--view", when: { "--view": { is: "reader" } } },
          "deploy-key": LISTS,
          autolink: { subcommands: LISTS_AND_VIEWS },
          gitignore: { subcommands: LISTS_AND_VIEWS },
          license: { subcommands: LISTS_AND_VIEWS },
        },
      },
      gist: {
        subcommands: {
          ...LISTS_AND_VIEWS,
          "create|new": { ignore: "-d|--desc= -f|--filename= -p|--public -w|--web", operands: "read..." },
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
      variable: { subcommands: { "list|ls": VIEW, get: VIEW } },
      // `gh config get -h github.com oauth_token` prints the token.
      config: { subcommands: { "list|ls": VIEW, get: { is: "reader", operands: "text" } } },
      "extension|extensions|ext": { subcommands: { "list|ls": VIEW, search: VIEW } },
      "codespace|cs": { subcommands: LISTS_AND_VIEWS },
      secret: { subcommands: { "list|ls": VIEW, set: withBody("-e|--env= -o|--org=") } },
      label: LISTS,
      cache: LISTS,
      alias: LISTS,
      org: LISTS,
      "ssh-key": LISTS,
      "gpg-key": LISTS,
      browse: {
        ignore: "-n|--no-browser -b|--branch=",
        operands: "text...",
        when: { "--no-browser": { is: "reader" } },
      },
      status: VIEW,
      help: VIEW,
      version: VIEW,
      completion: VIEW,
    },
  },
};
