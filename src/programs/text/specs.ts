import { recognisePatch, recogniseSplit, recogniseTee } from "../files/recognisers";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { respellXxd } from "./recognisers";

/** Reads its operands, and has no option that writes, runs or reads. */
const FILTER: BuiltInSpec = { is: "reader", ignore: "*", operands: "read..." };

export const TEXT_TOOLS: BuiltInSpecs = {
  "cat|rev|sum|tsort|expand|unexpand|pr|col|colrm|look": FILTER,
  "head|ghead": { ...FILTER, ignore: "* -NUM -n|--lines= -c|--bytes=" },
  "tail|gtail": { ...FILTER, ignore: "* -NUM -n|--lines= -c|--bytes= -f|--follow -s|--sleep-interval= --pid=" },
  wc: {
    ...FILTER,
    ignore: "* -c|--bytes -m|--chars -l|--lines -w|--words --help --version",
    options: { "--files0-from=": "read" },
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
  strings: { ...FILTER, ignore: "* -NUM -n|--bytes= -t|--radix= -e|--encoding=" },
  "md5sum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|cksum|shasum|md5": {
    ...FILTER,
    ignore: "* -a|--algorithm=",
  },
  cmp: { ...FILTER, ignore: "* -i|--ignore-initial= -n|--bytes=" },
  diff: {
    ...FILTER,
    ignore: `* -r|--recursive -u -q|--brief -C= -U= -W|--width= -F|--show-function-line= -L|--label= -x|--exclude=
      -S|--starting-file= -I|--ignore-matching-lines= -D|--ifdef=`,
    options: { "-X|--exclude-from= --from-file= --to-file=": "read" },
  },
  "sdiff|diff3": {
    ...FILTER,
    ignore: "-a -b -B -e -E -i -l -m -s -t -W -w= -L= -I=",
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
    options: { "-o|--output=": "write", "--compress-program=": "command", "--files0-from= --random-source=": "read" },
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
    ignore: "-f|--from-code= -t|--to-code= -l|--list -c -s|--silent --verbose --help --usage -V|--version",
    options: { "-o|--output=": "output" },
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
      --list-themes --style= -r|--line-range= -L|--list-languages -u|--unbuffered -s|--squeeze-blank -S -h|--help
      -V|--version`,
    options: { "--pager=": "command" },
  },

  tee: { is: "reader", ignore: "* -a|--append", operands: "text...", recognise: recogniseTee },
  sponge: { is: "reader", ignore: "-a", operands: "text", recognise: recogniseTee },
  "split|gsplit": {
    is: "writer",
    ignore: `-NUM -a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -d --numeric-suffixes=? -x
      --hex-suffixes=? -e|--elide-empty-files -l|--lines= -n|--number= -p= -t|--separator= -u|--unbuffered --verbose`,
    options: { "--filter=": "command" },
    operands: "read text",
    recognise: recogniseSplit,
  },
  csplit: {
    is: "writer",
    ignore:
      "-f|--prefix= -k|--keep-files --suppress-matched -n|--digits= -s|-q|--quiet|--silent -z|--elide-empty-files",
    options: { "-b|--suffix-format=": "foreign" },
    operands: "read text...",
    recognise: recogniseSplit,
  },
  patch: {
    is: "writer",
    ignore: `-p|--strip= -F|--fuzz= -l|--ignore-whitespace -c|--context -n|--normal -u|--unified -N|--forward
      -R|--reverse -D|--ifdef= --merge=? -E|--remove-empty-files -Z|--set-utc -T|--set-time --no-backup-if-mismatch
      -t|--batch -f|--force -s|--quiet|--silent --verbose --dry-run|--check|-C --posix --binary`,
    options: {
      "-i|--input=": "read",
      "-o|--output= -r|--reject-file=": "output",
      "-d|--directory=": "chdir",
      "-b|--backup -e|--ed -B|--prefix= -Y|--basename-prefix= -z|--suffix= -V|--version-control= -g|--get=": "foreign",
    },
    operands: "read read",
    recognise: recognisePatch,
  },
  "dos2unix|unix2dos": { ignore: "*", operands: "write...", when: { "-i|--info": { operands: "read..." } } },
  // An editor takes commands that write other files and start shells, so it stays foreign.
  "ed|red": { ignore: "* -p|--prompt=", operands: "write" },
  "ex|vi|vim|nvim|nano": { ignore: "* -u= -i=", options: { "-c|--cmd=": "code", "-S=": "read" }, operands: "write..." },
};
