import { ABOUT } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recognisePatch } from "./patch";
import {
  expandsResponseFiles,
  readsByDotCommand,
  readsWhatItEdits,
  recogniseDiff,
  recogniseSplit,
  recogniseTee,
  respellXxd,
} from "./recognisers";

/** Reads its operands, and has no option that writes, runs or reads. */
const FILTER: BuiltInSpec = { is: "reader", ignore: "*", operands: "read..." };

const BINUTILS: BuiltInSpec = { ...FILTER, options: { "--plugin=": "foreign" }, recognise: expandsResponseFiles };

/** Checked against coreutils 9.1, diffutils 3.8, binutils 2.40 and bat 0.26. */
export const TEXT_TOOLS: BuiltInSpecs = {
  "cat|gcat|rev|sum|tsort|col|colrm|look": FILTER,
  "expand|unexpand": { ...FILTER, ignore: "* -NUM -t|--tabs=" },
  pr: {
    ...FILTER,
    ignore: "* -NUM -h|--header= -l|--length= -o|--indent= -w|--width= -W|--page-width= -D|--date-format=",
  },
  "head|ghead": { ...FILTER, ignore: "* -NUM -n|--lines= -c|--bytes=" },
  "tail|gtail": { ...FILTER, ignore: "* -NUM -n|--lines= -c|--bytes= -f|--follow -s|--sleep-interval= --pid=" },
  wc: {
    ...FILTER,
    ignore: "* -c|--bytes -m|--chars -l|--lines -w|--words --help --version",
    options: { "--files0-from=": "read-list" },
    // With an operand it prints the file's name too.
    when: { "0": { prints: "number" }, "--files0-from": { prints: undefined } },
  },
  nl: { ...FILTER, ignore: "* -b= -d= -f= -h= -i= -l= -n= -s= -v= -w=" },
  tac: { ...FILTER, ignore: "* -s|--separator=" },
  cut: { ...FILTER, ignore: "* -b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= --output-delimiter=" },
  paste: { ...FILTER, ignore: "* -d|--delimiters=" },
  join: { ...FILTER, ignore: "* -a= -e= -j= -o= -t= -v= -1= -2=" },
  comm: FILTER,
  column: { ...FILTER, ignore: "* -c|--output-width= -s|--separator= -o|--output-separator= -N|--table-columns=" },
  "fold|fmt": { ...FILTER, ignore: "* -NUM -w|--width=" },
  od: { ...FILTER, ignore: "* -A|--address-radix= -j|--skip-bytes= -N|--read-bytes= -t|--format=" },
  "hexdump|hd": {
    ...FILTER,
    ignore: "* -e|--format= -n|--length= -s|--skip=",
    options: { "-f|--format-file=": "read" },
  },
  strings: { ...BINUTILS, ignore: "* -NUM -n|--bytes= -t|--radix= -e|--encoding= -s|--output-separator= -T|--target=" },
  "nm|size": { ...BINUTILS, ignore: "* --format= --radix= --target=" },
  objdump: {
    ...BINUTILS,
    ignore: "* -b|--target= -m|--architecture= -j|--section= -M|--disassembler-options= -I|--include= -P|--private=",
  },
  readelf: { ...BINUTILS, ignore: "* -x|--hex-dump= -p|--string-dump= -R|--relocated-dump= -w=?" },
  "c++filt": { ...BINUTILS, operands: "text..." },
  otool: { ...FILTER, ignore: "-L -l -h -f -D -t -v -V -arch=" },
  "md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|b3sum|cksum|shasum|md5": {
    ...FILTER,
    ignore: "* -a|--algorithm=",
  },
  cmp: { ...FILTER, ignore: "* -i|--ignore-initial= -n|--bytes=" },
  diff: {
    ...FILTER,
    ignore: `* -r|--recursive -u -q|--brief -C= -U= -W|--width= -F|--show-function-line= -L|--label= -x|--exclude=
      -S|--starting-file= -I|--ignore-matching-lines= -D|--ifdef=`,
    options: { "-X|--exclude-from= --from-file= --to-file=": "read" },
    recognise: recogniseDiff,
  },
  "sdiff|diff3": {
    ...FILTER,
    ignore: `-a|--text -b|--ignore-space-change -B|--ignore-blank-lines -e -E -i|--ignore-case -l|--left-column -m|--merge
      -s|--suppress-common-lines -t|--expand-tabs -W|--ignore-all-space -Z|--ignore-trailing-space -d|--minimal -A
      -w|--width= -L|--label= -I|--ignore-matching-lines= --strip-trailing-cr --tabsize= --help -v|--version`,
    options: { "-o|--output=": "write", "--diff-program=": "command" },
  },
  seq: {
    is: "reader",
    ignore: "* -f|--format= -s|--separator= -t|--terminator= --help --version",
    operands: "text...",
    prints: "number",
    when: { "-f|-s|-t": { prints: undefined } },
  },
  "tr|expr|numfmt|factor|yes|cal|ncal": { is: "reader", ignore: "*", operands: "text..." },
  bc: FILTER,

  "sort|gsort": {
    ...FILTER,
    ignore: `-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort
      -i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort -r|--reverse
      --sort= -V|--version-sort --batch-size= -c|--check -C --debug -k|--key= -m|--merge -s|--stable -S|--buffer-size=
      -t|--field-separator= -T|--temporary-directory= --parallel= -u|--unique -z|--zero-terminated --radixsort
      --mergesort --qsort --heapsort --mmap --help --version`,
    options: {
      "-o|--output=": "write",
      "--compress-program=": "command",
      "--files0-from=": "read-list",
      "--random-source=": "read",
    },
  },
  uniq: {
    is: "reader",
    ignore: "* -NUM -f|--skip-fields= -s|--skip-chars= -w|--check-chars=",
    operands: "read output",
  },
  shuf: {
    ...FILTER,
    ignore: "-e|--echo -i|--input-range= -n|--head-count= -r|--repeat -z|--zero-terminated --help --version",
    options: { "-o|--output=": "write", "--random-source=": "read" },
    when: { "-e": { operands: "text..." } },
  },
  xxd: {
    is: "reader",
    ignore: "* -c= -g= -l= -n= -o= -s= -R=",
    operands: "read output",
    optionsFirst: true,
    respell: respellXxd,
  },
  // BSD's -i names the input, and GNU's takes no value. Either way the next word is read.
  "base64|base32|basenc": {
    ...FILTER,
    ignore: `-d|-D|--decode -i|--ignore-garbage -w|--wrap= -b|--break= --base64 --base64url --base32 --base16 -h|--help
      --version`,
    options: { "-o|--output=": "output", "--input=": "read" },
  },
  iconv: {
    ...FILTER,
    ignore: "-l|--list -c -s|--silent --verbose --help --usage -V|--version",
    // With a slash, the name of an encoding is a file that describes it.
    options: { "-o|--output=": "output", "-f|--from-code= -t|--to-code=": "may-read" },
  },
  "less|more|zless|zmore": {
    ...FILTER,
    ignore: `-NUM -E -e -F|--quit-if-one-screen -f -G -g -I -i|--ignore-case -J -K -M -m -N|--LINE-NUMBERS -n -Q -q
      -R|--RAW-CONTROL-CHARS -r -S|--chop-long-lines -s -U -u -X|--no-init -d -c -p= -x= --help -V|--version`,
    options: { "-o|-O|--log-file|--LOG-FILE=": "write" },
  },
  // `bat cache --build` writes, but needs an option that is not listed.
  "bat|batcat": {
    ...FILTER,
    ignore: `-A|--show-all -p|--plain -l|--language= -H|--highlight-line= --file-name= -d|--diff --tabs= --wrap=
      --terminal-width= -n|--number --color= --decorations= -f|--force-colorization --paging= -P|--no-paging --theme=
      --list-themes --style= -r|--line-range= -L|--list-languages -u|--unbuffered -s|--squeeze-blank -h|--help
      -V|--version -S|--chop-long-lines --nonprintable-notation= --binary= --diff-context= --italic-text= -m|--map-syntax=
      --ignored-suffix= --theme-light= --theme-dark= --squeeze-limit= --strip-ansi= --completion= --acknowledgements
      --no-config --no-custom-assets --config-file --config-dir --cache-dir --set-terminal-title -E|--quiet-empty`,
    grammar: "pflag",
    options: { "--pager=": "command" },
  },

  tee: { is: "reader", ignore: "* -a|--append", operands: "text...", recognise: recogniseTee },
  sponge: { is: "reader", ignore: "-a", operands: "text", recognise: recogniseTee },
  "split|gsplit": {
    is: "writer",
    ignore: `-NUM -a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -d --numeric-suffixes=? -x
      --hex-suffixes=? -e|--elide-empty-files -l|--lines= -n|--number= -p= -t|--separator= -u|--unbuffered --verbose`,
    options: { ...ABOUT, "--filter=": "command" },
    operands: "read text",
    recognise: recogniseSplit,
  },
  csplit: {
    is: "writer",
    ignore:
      "-f|--prefix= -k|--keep-files --suppress-matched -n|--digits= -s|-q|--quiet|--silent -z|--elide-empty-files",
    options: { ...ABOUT, "-b|--suffix-format=": "foreign" },
    operands: "read text...",
    recognise: recogniseSplit,
  },
  patch: {
    is: "writer",
    ignore: `-p|--strip= -F|--fuzz= -l|--ignore-whitespace -c|--context -n|--normal -u|--unified -N|--forward
      -R|--reverse -D|--ifdef= --merge=? -E|--remove-empty-files -Z|--set-utc -T|--set-time --no-backup-if-mismatch
      -t|--batch -f|--force -s|--quiet|--silent --verbose --reject-format= --quoting-style= --posix --binary`,
    options: {
      ...ABOUT,
      "--dry-run|--check|-C": "dry-run",
      "-i|--input=": "read",
      "-o|--output= -r|--reject-file=": "output",
      "-d|--directory=": "chdir",
      "-b|--backup -e|--ed -B|--prefix= -Y|--basename-prefix= -z|--suffix= -V|--version-control= -g|--get=": "foreign",
    },
    operands: "read read",
    recognise: recognisePatch,
  },
  "dos2unix|unix2dos": { ignore: "*", operands: "write...", when: { "-i|--info": { operands: "read..." } } },
  // These do much else, so they stay foreign. Deny rules still see the files that they are given.
  openssl: { ignore: "*", options: { "-in= -inkey= -key=": "may-read" }, operands: "may-read..." },
  "gpg|gpg2|age|sops|pandoc|delta|difft|colordiff|glow|mlr|csvlook|hexyl": { ignore: "*", operands: "may-read..." },
  // An editor takes commands that write other files and start shells, so it stays foreign.
  "ed|red": { ignore: "* -p|--prompt=", operands: "write", recognise: readsWhatItEdits },
  "ex|vi|vim|nvim|nano": {
    ignore: "* -u= -i=",
    options: { "-c|--cmd=": "code", "-S=": "read" },
    operands: "write...",
    recognise: readsWhatItEdits,
  },
  sqlite3: {
    ignore: "* -separator= -nullvalue= -newline=",
    options: { "-init|--init=": "may-read", "-cmd|--cmd=": "text" },
    operands: "may-read text...",
    recognise: readsByDotCommand,
  },
  ldd: { options: ABOUT, operands: "may-read..." },
};
