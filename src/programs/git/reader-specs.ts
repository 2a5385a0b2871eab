import { inTurn } from "../spec/amend";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { runsHelper } from "./inner-commands";
import { recogniseMergeTree } from "./modes";
import {
  printsByFormat,
  printsCurrentBranch,
  printsDescription,
  printsParsedRevision,
  printsRevisionList,
} from "./output";
import { readsBlobs, recogniseFormatPatch } from "./paths";
import { asksNamedRemote, fetches } from "./remotes";
import { archivesFiles, searchesFiles, tracesLines } from "./searches";

/**
 * The commands that walk history or show a diff share some 300 options, of which one writes and one runs. So the list
 * is open, and names those that take a value and those that would pass for an abbreviation of one.
 */
const HISTORY = `* -NUM -n|--max-count= --skip= --since|--after= --until|--before= --since-as-filter= --author=
  --committer= --grep= --grep-reflog= --glob= --exclude= --date= --encoding= --format=? --pretty=? --decorate=?
  --decorate-refs= --decorate-refs-exclude= -L= -S= -G= -I|--ignore-matching-lines= -l= -U|--unified=? -M=? -C=?
  -B=? -X=? --diff-filter= --diff-algorithm= --diff-merges= --find-object= --anchored= --color=? --color-moved=?
  --color-moved-ws= --word-diff=? --word-diff-regex= --stat=? --stat-width= --stat-count= --src-prefix= --dst-prefix=
  --line-prefix= --inter-hunk-context= --ws-error-highlight= --skip-to= --rotate-to= --output-indicator-new=
  --output-indicator-old= --output-indicator-context= -p|-u|--patch -s|--no-patch -i|--regexp-ignore-case
  --oneline --graph --all --no-merges --merges --first-parent --reverse --follow --name-only --name-status --numstat
  --shortstat --no-color --no-ext-diff -w|--ignore-all-space`;

const HISTORY_EFFECTS = { "--output=": "write", "-O=": "read", "--ext-diff": "foreign" } as const;

/** Options that show the lines of a file, even beside `--stat`. */
const SHOWS_LINES =
  "--patch|--unified|--patch-with-stat|--patch-with-raw|--binary|--check|--word-diff|--color-words|--cc|-c|--dd|--remerge-diff|--diff-merges";

const DIFF: BuiltInSpec = {
  is: "reader",
  ignore: `${HISTORY} --no-index --cached|--staged`,
  options: HISTORY_EFFECTS,
  operands: "may-read...",
  when: {
    "--name-only|--name-status|--stat|--numstat|--shortstat|--quiet": { operands: "text..." },
    [SHOWS_LINES]: { operands: "may-read..." },
  },
  recognise: readsBlobs,
};

export const LOG: BuiltInSpec = {
  is: "reader",
  ignore: HISTORY,
  options: HISTORY_EFFECTS,
  operands: "text...",
  when: { [SHOWS_LINES]: { operands: "may-read..." } },
  recognise: inTurn(tracesLines, printsByFormat),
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
    when: { ...DIFF.when, "--no-index": { operands: "read-tree..." } },
  },
  show: { ...DIFF, when: undefined, recognise: inTurn(readsBlobs, printsByFormat) },
  whatchanged: LOG,
  "diff-files": DIFF,
  "diff-index": DIFF,
  "diff-tree": DIFF,
  "diff-pairs": DIFF,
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
      --or --no-index --untracked --exclude-standard --no-exclude-standard --cached -n|--line-number -i|--ignore-case
      -l|--files-with-matches -w|--word-regexp -E|--extended-regexp -F|--fixed-strings -I -h`,
    options: { "-f=": "read", "-O|--open-files-in-pager=?": "unknown" },
    operands: "text may-read...",
    when: { "-e|-f": { operands: "may-read..." } },
    recognise: inTurn(runsHelper, searchesFiles),
  },
  "format-patch": {
    is: "reader",
    ignore: `* -NUM --stdout --no-stdout --suffix= --start-number= -v|--reroll-count= --filename-max-length= --subject-prefix=
      --cover-from-description= --add-header= --to= --cc= --in-reply-to= --signature= --base= --interdiff=
      --range-diff= --creation-factor= -U=? -M=? -C=? -B=? -S= -G= -I=`,
    options: {
      ...HISTORY_EFFECTS,
      "-o|--output-directory=": "write-inside",
      "--signature-file= --description-file=": "read",
    },
    operands: "text...",
    recognise: recogniseFormatPatch,
  },
  "fast-export": {
    is: "reader",
    ignore: `${HISTORY} --progress= --refspec= --anonymize --anonymize-map=`,
    options: { ...HISTORY_EFFECTS, "--export-marks=": "write", "--import-marks|--import-marks-if-exists=": "read" },
    operands: "may-read...",
  },
  archive: {
    is: "reader",
    ignore: "-NUM --format= --prefix= --add-virtual-file= --worktree-attributes -v|--verbose -l|--list --mtime=",
    options: { "-o|--output=": "write", "--add-file=": "read", "--remote=": "foreign", "--exec=": "shell" },
    operands: "text may-read...",
    recognise: inTurn(asksNamedRemote, archivesFiles),
  },
  "ls-remote": {
    is: "reader",
    ignore:
      "-q|--quiet -t|--tags -h|-b|--heads|--branches --refs --get-url --sort= --exit-code --symref -o|--server-option=",
    options: { "--upload-pack|--exec=": "unknown" },
    operands: "text...",
    recognise: inTurn(runsHelper, fetches),
  },
  "rev-parse": { ...QUERY, ignore: "* -q|--quiet", recognise: inTurn(printsParsedRevision, printsCurrentBranch) },
  "merge-base": { ...QUERY, prints: "revision" },
  describe: { ...QUERY, ignore: "* --match= --exclude= --dirty=? --broken=?", recognise: printsDescription },
  "for-each-ref": { ...QUERY, ignore: `* ${REF_FILTERS} --count= --exclude=`, recognise: printsByFormat },
  "cat-file": { ...QUERY, recognise: readsBlobs },
  "ls-files": { ...QUERY, ignore: "* -x|--exclude= --exclude-standard", options: { "-X|--exclude-from=": "read" } },
  "ls-tree": QUERY,
  "show-ref": QUERY,
  "show-branch": QUERY,
  "show-index": QUERY,
  "name-rev": QUERY,
  cherry: QUERY,
  "last-modified": QUERY,
  "format-rev": QUERY,
  "url-parse": QUERY,
  "check-attr": QUERY,
  "check-ignore": QUERY,
  "check-mailmap": { ...QUERY, options: { "--mailmap-file=": "read" } },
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
    ignore: "-t= --stdin --filters --no-filters --literally --path=",
    options: { "-w --stdin-paths": "foreign" },
    operands: "read...",
    prints: "revision",
  },
  "interpret-trailers": {
    is: "reader",
    ignore: `--in-place --trim-empty --where= --if-exists= --if-missing= --only-trailers --only-input --unfold --parse
      --divider --no-divider --trailer=`,
    operands: "read...",
    when: { "--in-place": { is: "foreign", operands: "write..." } },
  },
  "merge-tree": { ignore: "--trivial-merge", operands: "text...", recognise: recogniseMergeTree },
};
