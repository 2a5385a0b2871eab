import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseCompressor, recogniseTar, recogniseUnzip, recogniseZip, respellTar } from "./members";

const MODES = `-c|--stdout|--to-stdout -d|--decompress|--uncompress -z|--compress -t|--test -l|--list -k|--keep -f|--force
  -q|--quiet -v|--verbose -NUM --fast=? --best -h|--help -V|--version`;

const COMPRESSOR: BuiltInSpec = {
  is: "reader",
  operands: "read...",
  when: { "-r": { operands: "read-tree..." } },
  recognise: recogniseCompressor,
};

/** Checked against GNU tar 1.35, bsdtar 3.6, Info-ZIP 3.0, xz 5.4 and zstd 1.5. */
export const ARCHIVES: BuiltInSpecs = {
  "tar|gtar|bsdtar": {
    is: "reader",
    ignore: `-c|--create -r|--append -u|--update -A|--catenate|--concatenate --delete -x|--extract|--get -t|--list
      -d|--diff|--compare -f|--file= -C|--directory|--cd= -O|--to-stdout -P|--absolute-names --transform|--xform=
      --strip-components|--strip= --remove-files --force-local -v|--verbose -z|--gzip|--gunzip -j|-y|--bzip2 -J|--xz
      -Z|--compress
      --zstd --lzma --lzip --lzop -a|--auto-compress --exclude= --include= --exclude-vcs --exclude-vcs-ignores
      --exclude-caches --exclude-backups --wildcards --no-wildcards --anchored --no-anchored --ignore-case --null
      --no-recursion --recursion -k|--keep-old-files --keep-newer-files --skip-old-files --overwrite --no-overwrite-dir
      -U|--unlink-first -m|--touch -p|--preserve-permissions|--same-permissions --no-same-permissions --same-owner
      -o|--no-same-owner --numeric-owner --owner= --group= --mode= --mtime= --sort= --format= --posix -S|--sparse
      -h|--dereference --one-file-system --xattrs --no-xattrs --acls --no-acls --no-mac-metadata
      -b|--blocking-factor= -i|--ignore-zeros
      --ignore-failed-read --occurrence=? -N|--newer= --newer-mtime= --checkpoint=? --full-time --utc --totals=?
      --quoting-style= --warning= -R|--block-number --help --usage --version --add-file= --test-label --no-seek --seek
      --exclude-caches-all --exclude-caches-under --exclude-tag= --exclude-tag-all= --exclude-tag-under= --no-null
      --unquote --no-unquote --verbatim-files-from --no-verbatim-files-from --no-ignore-case --wildcards-match-slash
      --no-wildcards-match-slash --clamp-mtime --delay-directory-restore --no-delay-directory-restore --same-order
      --selinux --no-selinux --xattrs-exclude= --xattrs-include= -B|--read-full-records --record-size= --pax-option=
      --label= --no-auto-compress --ungzip --uncompress --hard-dereference --starting-file= --after-date= --check-links
      --quote-chars= --no-quote-chars= --show-defaults --show-omitted-dirs --show-transformed-names --show-stored-names
      --verify --restrict --sparse-version= --hole-detection= --old-archive --portability --overwrite-dir`,
    options: {
      "-T|--files-from= -X|--exclude-from= --group-map= --owner-map=": "read",
      "-g|--listed-incremental= --index-file= --volno-file=": "write",
      "-I|--use-compress-program= --to-command= -F|--info-script|--new-volume-script= --rsh-command=": "command",
      "--checkpoint-action= --rmt-command= --one-top-level=?": "foreign",
    },
    operands: "text...",
    respell: respellTar,
    recognise: recogniseTar,
  },
  "gzip|gunzip": { ...COMPRESSOR, ignore: `* ${MODES} -r|--recursive -S|--suffix= -N|--name` },
  "bzip2|bunzip2": { ...COMPRESSOR, ignore: `* ${MODES}` },
  "xz|unxz|lzma|unlzma": {
    ...COMPRESSOR,
    ignore: `${MODES} -e|--extreme -T|--threads= -S|--suffix= -C|--check= --robot`,
  },
  "zstd|unzstd|zstdcat": {
    ...COMPRESSOR,
    ignore: `${MODES} -r --rm -T=? --ultra --long=? --no-progress --progress --single-thread --adapt=? --rsyncable --check --no-check`,
    options: { "-o=": "write", "-D= --patch-from=": "read" },
  },
  "zcat|gzcat|bzcat|xzcat|lzcat": { is: "reader", ignore: "*", operands: "read..." },
  "zdiff|zcmp": { is: "reader", ignore: "-u -q -s -c -b -w -i", operands: "read..." },
  unzip: {
    is: "reader",
    ignore: "-l -t -p -c -v -z -Z -1 -2 -h -f -u -n -o -q -a -b -j -C -L -U -X -V -K -D -d= -P=",
    options: { "-T -:": "foreign" },
    operands: "read text...",
    optionsFirst: true,
    recognise: recogniseUnzip,
  },
  zipinfo: { is: "reader", ignore: "*", operands: "read text..." },
  zip: {
    is: "reader",
    ignore: `-NUM -r|--recurse-paths -q|--quiet -v|--verbose -j|--junk-paths -y|--symlinks -u|--update -f|--freshen
      -d|--delete -m|--move -D -X -FS -@ -P|--password= -sf|--show-files -x|--exclude -i|--include -h|--help`,
    options: {
      "-O|--out|--output-file=": "write",
      "-lf|--logfile-path=": "foreign",
      "-TT|--unzip-command=": "command",
    },
    operands: "text...",
    stopsAt: ["-x", "-i"],
    recognise: recogniseZip,
  },
  "7z|7za|7zz": {
    subcommands: {
      "l|t": { is: "reader", ignore: "-slt -ba -r -p=?", operands: "read text..." },
      "a|u": { ignore: "*", operands: "write read-tree..." },
    },
  },
  ditto: { ignore: "*", operands: "read-tree... write-tree" },
};
