import { inTurn } from "../spec/amend";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { runsHelper } from "./inner-commands";
import { recogniseMergeTree } from "./modes";
import { printsByFormat, printsDescription, printsParsedRevision, printsRevisionList } from "./output";
import { readsBlobs, recogniseFormatPatch } from "./paths";

/**
 * The commands that walk history or show a diff share some 300 options, of which one writes and one runs. So the list
 * is open, and names those that take a value and those that would pass for an abbreviation of one.
 */
const HISTORY = `* -NUM -n|--max-count= --skip= --since|--after= --until|--before= --since-as-filter= --author=
  --committer= --grep= --grep-reflog= --glob= --exclude= --date= --encoding= --format=? --pretty=? --decorate=?
  --decorate-refs= --decorate-refs-exclude= -L= -S= -G= -I|--ignore-matching-lines= -O= -l= -U|--unified=? -M=? -C=?
  -B=? -X=? --diff-filter= --diff-algorithm= --diff-merges= --find-object= --anchored= --color=? --color-moved=?
  --color-moved-ws= --word-diff=? --word-diff-regex= --stat=? --stat-width= --stat-count= --src-prefix= --dst-prefix=
  --line-prefix= --inter-hunk-context= --ws-error-highlight= --skip-to= --rotate-to= --output-indicator-new=
  --output-indicator-old= --output-indicator-context= -p|-u|--patch -s|--no-patch -i|--regexp-ignore-case`;

const HISTORY_EFFECTS = { "--output=": "write", "--ext-diff": "foreign" } as const;

const DIFF: BuiltInSpec = {
  is: "reader",
  ignore: `${HISTORY} --no-index --cached|--staged`,
  options: HISTORY_EFFECTS,
  operands: "may-read...",
  when: { "--name-only|--name-status|--stat|--numstat|--shortstat|--quiet": { operands: "text..." } },
  recognise: readsBlobs,
};

export const LOG: BuiltInSpec = {
  is: "reader",
  ignore: HISTORY,
  options: HISTORY_EFFECTS,
  operands: "text...",
  when: { "--patch|--unified|--word-diff|--cc": { operands: "may-read..." } },
  recognise: printsByFormat,
};

/** No option of it writes or runs anything. */
export const QUERY: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };

export const REF_FILTERS = `--contains= --no-contains= --merged= --no-merged= --points-at= --sort= --format= --color=?
  --no-color --column=? --no-column -i|--ignore-case --omit-empty`;

export const GIT_READERS: BuiltInSpecs = {
  status: QUERY,
  log: LOG,
  diff: {
    ...DIFF,
    when: { ...DIFF.when, "--patch": { operands: "may-read..." }, "--no-index": { operands: "read..." } },
  },
  show: { ...DIFF, when: undefined, recognise: inTurn(readsBlobs, printsByFormat) },
  whatchanged: LOG,
  "diff-files": DIFF,
  "diff-index": DIFF,
  "diff-tree": DIFF,
  "range-diff": { ...LOG, recognise: undefined },
  "rev-list": { ...LOG, recognise: printsRevisionList },
  shortlog: { is: "reader", ignore: "* -w=? --group=", options: HISTORY_EFFECTS, operands: "text..." },
  "blame|annotate|pickaxe": {
    is: "reader",
    ignore: "* -L= -M=? -C=? --ignore-rev= --date= --since=",
    options: { ...HISTORY_EFFECTS, "--contents= --ignore-revs-file= -S=": "read" },
    operands: "may-read...",
  },
  grep: {
    is: "reader",
    ignore: `* -NUM -e= -A|--after-context= -B|--before-context= -C|--context= -m|--max-count= --max-depth= --threads=
      --or`,
    options: { "-f=": "read", "-O|--open-files-in-pager=?": "unknown" },
    operands: "text may-read...",
    when: { "-e|-f": { operands: "may-read..." } },
    recognise: runsHelper,
  },
  "format-patch": {
    is: "reader",
    ignore: `* -NUM --stdout --no-stdout --suffix= --start-number= -v|--reroll-count= --filename-max-length= --subject-prefix=
      --cover-from-description= --add-header= --to= --cc= --in-reply-to= --signature= --base= --interdiff=
      --range-diff= --creation-factor= -U=? -M=? -C=? -B=? -S= -G= -I= -O=`,
    options: {
      ...HISTORY_EFFECTS,
      "-o|--output-directory=": "write-inside",
      "--signature-file= --description-file=": "read",
    },
    operands: "text...",
    recognise: recogniseFormatPatch,
  },
  archive: {
    is: "reader",
    ignore: "-NUM --format= --prefix= --add-virtual-file= --worktree-attributes -v|--verbose -l|--list --mtime=",
    options: { "-o|--output=": "write", "--add-file=": "read", "--remote=": "foreign", "--exec=": "shell" },
    operands: "text may-read...",
  },
  "ls-remote": {
    is: "reader",
    ignore: "-q|--quiet -t|--tags -h|-b|--heads|--branches --refs --get-url --sort= --exit-code --symref",
    options: { "--upload-pack|--exec=": "unknown" },
    operands: "text...",
    recognise: runsHelper,
  },
  "rev-parse": { ...QUERY, ignore: "* -q|--quiet", recognise: printsParsedRevision },
  "merge-base": { ...QUERY, prints: "revision" },
  describe: { ...QUERY, ignore: "* --match= --exclude= --dirty=? --broken=?", recognise: printsDescription },
  "for-each-ref": { ...QUERY, ignore: `* ${REF_FILTERS} --count= --exclude=`, recognise: printsByFormat },
  "cat-file": { ...QUERY, recognise: readsBlobs },
  "ls-files": QUERY,
  "ls-tree": QUERY,
  "show-ref": QUERY,
  "show-branch": QUERY,
  "show-index": QUERY,
  "name-rev": QUERY,
  cherry: QUERY,
  "check-attr": QUERY,
  "check-ignore": QUERY,
  "check-mailmap": QUERY,
  "check-ref-format": QUERY,
  "count-objects": QUERY,
  "verify-commit": QUERY,
  "verify-pack": QUERY,
  "verify-tag": QUERY,
  "get-tar-commit-id": QUERY,
  "patch-id": QUERY,
  stripspace: QUERY,
  column: QUERY,
  var: QUERY,
  version: QUERY,
  help: { ...QUERY, options: { "-w|--web -i|--info": "foreign" } },
  "fsck|fsck-objects": { ...QUERY, options: { "--lost-found": "foreign" } },
  "hash-object": {
    is: "reader",
    ignore: "-t= --stdin --stdin-paths --no-filters --literally --path=",
    options: { "-w": "foreign" },
    operands: "read...",
    prints: "revision",
  },
  "interpret-trailers": {
    is: "reader",
    ignore: `--in-place --trim-empty --where= --if-exists= --if-missing= --only-trailers --only-input --unfold --parse
      --no-divider --trailer=`,
    operands: "read...",
    when: { "--in-place": { is: "foreign", operands: "write..." } },
  },
  "merge-tree": { operands: "text...", recognise: recogniseMergeTree },
};
