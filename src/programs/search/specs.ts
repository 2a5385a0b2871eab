import { query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseAwk } from "./awk";
import { recogniseFd } from "./fd";
import { recogniseFind } from "./find";
import { recogniseAck, recogniseAg, recogniseGrep, recogniseRipgrep } from "./grep";
import { recogniseJq, recogniseYq } from "./queries";
import { recogniseSed } from "./sed";

/** The Go program and the Python one that wraps jq. Where they differ, an option gets the graver meaning. */
const YQ: BuiltInSpec = {
  is: "reader",
  ignore: `-i|--inplace|--in-place -o|--output-format= -p|--input-format= -I|--indent= -P|--prettyPrint -C|--colors
    -M|--no-colors -N|--no-doc -n|--null-input -e|--exit-status -r|--unwrapScalar|--raw-output -j|--tojson -0|--nul-output
    -c|--compact-output -S|--sort-keys -y|--yaml-output -Y|--yaml-roundtrip -w|--width= -x|--xml-output -t|--toml-output
    -R|--raw-input --slurp --tab --arg== --argjson== --front-matter= -f --expression= --header-preprocess=?
    --csv-separator= -v|--verbose -h|--help -V|--version --csv-auto-parse --tsv-auto-parse --string-interpolation
    --properties-array-brackets --properties-separator= --shell-key-separator= --lua-globals --lua-unquoted --lua-prefix=
    --lua-suffix= --xml-attribute-prefix= --xml-content-name= --xml-directive-name= --xml-proc-inst-prefix=
    --xml-keep-namespace --xml-raw-token --xml-skip-directives --xml-skip-proc-inst --xml-strict-mode
    --yaml-compact-seq-indent --yaml-fix-merge-anchor-to-spec --security-disable-env-ops --security-disable-file-ops`,
  options: { "-s|--split-exp= --split-exp-file=": "unknown", "--from-file= --slurpfile== --rawfile==": "read" },
  operands: "may-read read...",
  when: {
    "-i": { is: "writer", operands: "text write..." },
    "-i 1": { operands: "write" },
    "-i --from-file|--expression": { operands: "write..." },
  },
};

/** rg has a `--no-` form of nearly every flag. */
const RG_SWITCHES = `--auto-hybrid-regex --no-auto-hybrid-regex --binary --no-binary --block-buffered
  --no-block-buffered --byte-offset --no-byte-offset --column --no-column --crlf --no-crlf
  --fixed-strings --no-fixed-strings --glob-case-insensitive --no-glob-case-insensitive --heading
  --no-heading --ignore --no-ignore --ignore-dot --no-ignore-dot --ignore-exclude
  --no-ignore-exclude --ignore-file-case-insensitive --no-ignore-file-case-insensitive
  --ignore-files --no-ignore-files --ignore-global --no-ignore-global --ignore-messages
  --no-ignore-messages --ignore-parent --no-ignore-parent --ignore-vcs --no-ignore-vcs
  --include-zero --no-include-zero --invert-match --no-invert-match --json --no-json --line-buffered
  --no-line-buffered --max-columns-preview --no-max-columns-preview --messages --no-messages --mmap
  --no-mmap --multiline-dotall --no-multiline-dotall --one-file-system --no-one-file-system
  --pcre2-unicode --no-pcre2-unicode --require-git --no-require-git --search-zip --no-search-zip
  --sort-files --no-sort-files --stats --no-stats --text --no-text --trim --no-trim --unicode
  --no-unicode`;

/**
 * Programs that search, and those with a little language of their own. Checked against grep 3.8, rg 15.2, fd 10.4,
 * findutils 4.9, sed 4.9, gawk 5.2, jq 1.6 and yq 4.53.
 */
export const SEARCH_TOOLS: BuiltInSpecs = {
  "grep|egrep|fgrep|rgrep|ggrep|zgrep|zegrep|zfgrep|bzgrep|xzgrep|zstdgrep": {
    is: "reader",
    ignore: `* -NUM -e|--regexp= -m|--max-count= -A|--after-context= -B|--before-context= -C= --context=? -d|--directories=
      -D|--devices= --label= --include= --exclude= --exclude-dir= --binary --binary-files= --group-separator=
      -r|--recursive -R|--dereference-recursive -c|--count -i|--ignore-case -v|--invert-match -E|--extended-regexp
      -F|--fixed-strings -P|--perl-regexp -l|--files-with-matches -n|--line-number -h|--no-filename -H|--with-filename
      -o|--only-matching -q|--quiet|--silent -s|--no-messages -w|--word-regexp -x|--line-regexp -a|--text -I -L`,
    options: { "-f|--file= --exclude-from=": "read" },
    operands: "text read...",
    when: { "-e|-f": { operands: "read..." } },
    recognise: recogniseGrep,
  },
  rg: {
    is: "reader",
    ignore: `${RG_SWITCHES} -e|--regexp= -A|--after-context= -B|--before-context= -C|--context= -E|--encoding= -g|--glob= --iglob=
      -M|--max-columns= -m|--max-count= -d|--max-depth|--maxdepth= -r|--replace= -j|--threads= -t|--type= -T|--type-not=
      --color= --colors= --context-separator= --dfa-size-limit= --engine= --field-context-separator=
      --field-match-separator= --max-filesize= --path-separator= --pre-glob= --regex-size-limit= --sort= --sortr=
      --type-add= --type-clear= --hyperlink-format= --generate= -a|--text -b|--byte-offset -c|--count -F|--fixed-strings
      -H|--with-filename -I|--no-filename -i|--ignore-case -L|--follow -l|--files-with-matches -N|--no-line-number
      -n|--line-number -o|--only-matching -P|--pcre2 -p|--pretty -q|--quiet -S|--smart-case -s|--case-sensitive
      -U|--multiline -u|--unrestricted -v|--invert-match -w|--word-regexp -x|--line-regexp -z|--search-zip -0|--null
      -.|--hidden --count-matches --debug --trace --files --files-without-match --null-data --passthru|--passthrough
      --pcre2-version --stop-on-nonmatch --type-list --vimgrep --no-config --no-context-separator --no-encoding
      --no-follow --no-hidden --no-multiline --no-pcre2 --no-pre -h|--help -V|--version`,
    grammar: "pflag",
    options: { "-f|--file= --ignore-file=": "read", "--pre= --hostname-bin=": "command" },
    operands: "text read...",
    when: { "-e|-f": { operands: "read..." }, "--files": { operands: "text..." } },
    recognise: recogniseRipgrep,
  },
  ag: {
    is: "reader",
    ignore: `-A|--after -B|--before -C|--context -NUM -a|--all-types -c|--count -F|-Q|--literal|--fixed-strings -f|--follow
      -G|--file-search-regex= -g= -H|--heading -i|--ignore-case -L|--files-without-matches -l|--files-with-matches
      -m|--max-count= -n|--norecurse -o|--only-matching -r|-R -S|--smart-case -s|--case-sensitive -t|--all-text
      -U|--skip-vcs-ignores -u|--unrestricted -v|--invert-match -w|--word-regexp -z|--search-zip -0|--null --column
      --depth= --hidden --ignore= --ignore-dir= --nocolor --nogroup --noheading --nofilename --numbers --stats --vimgrep
      --js --ts --python --go --rust --java --ruby --json --yaml --markdown --html --css --shell --cc --cpp --help --version
      --ackmate --color --break --nobreak --filename --nonumbers --group --passthrough --silent --stats-only --print0
      --print-all-files --print-long-lines --one-device --search-binary -W|--width= --list-file-types`,
    options: { "--pager=": "command", "-p|--path-to-ignore=": "read" },
    operands: "text read...",
    recognise: recogniseAg,
  },
  // Foreign, since a project's .ackrc may add any option.
  ack: { ignore: "* -A= -B= -m= --match= --ignore-dir=", operands: "text read...", recognise: recogniseAck },
  // It prints only counts.
  tokei: query(
    "-e|--exclude= -f|--files -s|--sort= -t|--types= -o|--output= -C|--compact --hidden --no-ignore -V|--version",
  ),
  "find|gfind": {
    is: "reader",
    ignore: `* -name= -iname= -path= -ipath= -wholename= -iwholename= -regex= -iregex= -regextype= -lname= -ilname=
      -type= -xtype= -size= -perm= -user= -group= -uid= -gid= -links= -inum= -samefile= -fstype= -context= -flags=
      -amin= -atime= -cmin= -ctime= -mmin= -mtime= -Bmin= -Btime= -used= -newer= -anewer= -cnewer= -mnewer= -Bnewer=
      -maxdepth= -mindepth= -printf= -xattrname= -f= -D= -depth -d -xdev -mount -follow -daystart -noleaf -warn -nowarn
      -ignore_readdir_race -noignore_readdir_race -empty -executable -readable -writable -nouser -nogroup -acl -xattr
      -sparse -true -false -prune -quit -print -print0 -ls -not -and -or -help|--help -version|--version -delete -exec
      -execdir -ok -okdir`,
    options: { "-fprint= -fprint0= -fls= -fprintf==": "write", "-files0-from=": "read" },
    operands: "text...",
    recognise: recogniseFind,
  },
  "fd|fdfind": {
    is: "reader",
    ignore: `-H|--hidden -I|--no-ignore --no-ignore-vcs --no-ignore-parent --no-require-git -u|--unrestricted
      -s|--case-sensitive -i|--ignore-case -g|--glob --regex -F|--fixed-strings --and= -a|--absolute-path -l|--list-details
      -L|--follow -p|--full-path -0|--print0 -d|--max-depth= --min-depth= --exact-depth= -E|--exclude= --prune -t|--type=
      -e|--extension= -S|--size= --changed-within|--changed-after|--change-newer-than|--newer=
      --changed-before|--change-older-than|--older= -o|--owner= --format= --batch-size= --hyperlink=? --ignore-contain=
      -c|--color= -j|--threads= --max-results= -1 -q|--quiet|--has-results --show-errors --search-path=
      --one-file-system -h|--help -V|--version -x|--exec= -X|--exec-batch= --no-hidden --ignore --ignore-vcs
      --ignore-parent --require-git --relative-path --no-follow --no-global-ignore-file --max-buffer-time=
      --strip-cwd-prefix=? --path-separator=`,
    grammar: "pflag",
    options: {
      "-C|--base-directory=": "chdir",
      "--ignore-file=": "read",
    },
    operands: "text...",
    stopsAt: ["-x", "-X"],
    recognise: recogniseFd,
  },
  "sed|gsed": {
    is: "reader",
    ignore: `-n|--quiet|--silent -e|--expression= -E|-r|--regexp-extended -i|-I|--in-place=? -l|--line-length= -s|--separate
      -u|--unbuffered -z|--null-data -a -H -b|--binary --debug --follow-symlinks --posix --sandbox --help --version`,
    options: { "-f|--file=": "read" },
    operands: "text...",
    recognise: recogniseSed,
  },
  "awk|gawk|mawk|nawk": {
    is: "reader",
    ignore: `-F|--field-separator= -v|--assign= -e|--source= -i|--include= -b|--characters-as-bytes -c|--traditional
      -k|--csv -L|--lint=? -M|--bignum -N|--use-lc-numeric -n|--non-decimal-data -O|--optimize -P|--posix -r|--re-interval
      -S|--sandbox -s|--no-optimize -t|--lint-old -C|--copyright -h|--help -V|--version|-version`,
    options: {
      "-f|--file= -E|--exec=": "read",
      "-o|--pretty-print=? -p|--profile=? -d|--dump-variables=?": "write",
      "-l|--load= -D|--debug=? -W=": "unknown",
    },
    operands: "text...",
    optionsFirst: true,
    recognise: recogniseAwk,
  },
  "jq|gojq": {
    is: "reader",
    ignore: "* --arg== --argjson== --indent= -L= -f|--from-file --args --jsonargs --slurp --raw-output --raw-input",
    options: { "--slurpfile== --rawfile== --argfile==": "read" },
    operands: "text read...",
    when: { "--args|--jsonargs": { operands: "text may-read..." }, "-f|--run-tests": { operands: "read..." } },
    recognise: recogniseJq,
  },
  yq: { ...YQ, subcommands: { "eval|e": YQ, "eval-all|ea": YQ }, recognise: recogniseYq },
  xmllint: {
    is: "reader",
    ignore: `--format --noout --xpath= --html --noblanks --nonet --recover --valid --c14n --pretty= --encode= --nowarning
      --version --quiet --huge --nocdata --nsclean --dropdtd --c14n11 --exc-c14n --xmlout --stream --noenc --debug`,
    options: { "-o|--output|-output=": "output", "--schema= --relaxng= --schematron= --dtdvalid=": "read" },
    operands: "read...",
  },
};
