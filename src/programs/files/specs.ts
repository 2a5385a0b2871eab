import { ABOUT } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import {
  keepsContent,
  recogniseDd,
  recogniseMkdir,
  recogniseMktemp,
  recogniseTree,
  respellChmod,
  respellTree,
} from "./recognisers";
import { recogniseCp, recogniseInstall, recogniseLn, recogniseMv } from "./transfer";

/** Looks at names and metadata, never at a file's text. */
const LOOKS: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };

const WRITER: BuiltInSpec = { is: "writer", options: ABOUT };

/** What GNU's cp, mv, ln and install share. */
const TRANSFER = "-b --backup=? -S|--suffix= -t|--target-directory= -T|--no-target-directory -v|--verbose -f|--force";

/** On macOS, cp's and install's -S takes no value, so the operands may be others than they seem. */
const SUFFIX = { "-S|--suffix=": "foreign" } as const;

const CHANGES_METADATA: BuiltInSpec = {
  ...WRITER,
  ignore: "* -R|--recursive --reference= --from=",
  operands: "text write...",
  when: {
    "-R": { operands: "text write-tree..." },
    // macOS's chmod changes an access list with these letters, and then takes no mode either.
    "--reference|-N|-E|-I|-i": { operands: "write..." },
    "-R --reference|-N|-E|-I|-i": { operands: "write-tree..." },
  },
  recognise: keepsContent,
};

/** Checked against coreutils 9.1, file 5.44 and tree 2.1. */
export const FILE_TOOLS: BuiltInSpecs = {
  "ls|gls|dir|vdir|stat|gstat|basename|dirname|pathchk|namei|getfacl|lsattr": LOOKS,
  du: { ...LOOKS, options: { "--files0-from= -X|--exclude-from=": "read" }, ignore: "* --exclude=" },
  "realpath|grealpath": {
    ...LOOKS,
    ignore: "* --relative-to= --relative-base=",
    prints: "path",
    when: { "--relative-to|--relative-base": { prints: undefined } },
  },
  "readlink|greadlink": {
    ...LOOKS,
    ignore: "* -f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing",
    when: { "-f|-e|-m": { prints: "path" } },
  },
  file: {
    ...LOOKS,
    ignore: `-b|--brief -i|-I|--mime --mime-type --mime-encoding --extension --apple -e|--exclude= -F|--separator=
      -k|--keep-going -L|--dereference -h|--no-dereference -n|--no-buffer -N|--no-pad -0|--print0 -P|--parameter= -r|--raw
      -s|--special-files -z|--uncompress -Z|--uncompress-noreport -c|--checking-printout --exclude-quiet= -d|--debug -E -l|--list --help -v|--version`,
    options: { "-f|--files-from= -m|--magic-file=": "read", "-C|--compile": "write-inside" },
    // Patterns of one's own can print any part of a file.
    when: { "-m": { operands: "read..." } },
  },
  tree: {
    ...LOOKS,
    ignore: `-a -d -l -f -x -L= -R -P= -I= --gitignore --ignore-case --matchdirs --metafirst --prune --info --noreport
      --charset= --filelimit= -q -N -Q -p -u -g -s -h --si --du -D --timefmt= -F --inodes --device -v -t -c -U -r
      --dirsfirst --filesfirst --sort= -i -A -S -n -C -X -J -H= -T= --nolinks --fromfile --fflinks --condense --compress=? --hyperlink --acl --selinux --opt-toggle --help --version`,
    options: { "-o=": "write", "--gitfile= --infofile= --hintro= --houtro=": "read" },
    when: { "--fromfile": { operands: "read..." } },
    respell: respellTree,
    recognise: recogniseTree,
  },
  "eza|exa|lsd": LOOKS,

  rm: {
    ...WRITER,
    ignore: "* -r|-R|--recursive -f|--force -d|--dir -v|--verbose",
    operands: "remove...",
  },
  "rmdir|unlink": { ...WRITER, ignore: "*", operands: "remove..." },
  mkdir: { ...WRITER, ignore: "* -p|--parents -m|--mode=", operands: "write...", recognise: recogniseMkdir },
  mkfifo: { ...WRITER, ignore: "* -m|--mode=", operands: "write..." },
  mktemp: {
    ...WRITER,
    ignore: "-d|--directory -u|--dry-run -q|--quiet --suffix= -p= --tmpdir=? -t",
    operands: "text...",
    prints: "temporary",
    recognise: recogniseMktemp,
  },
  touch: {
    ...WRITER,
    ignore: "* -d|--date= -r|--reference= -t= -A= --time=",
    operands: "write...",
    recognise: keepsContent,
  },
  truncate: { ...WRITER, ignore: "* -s|--size= -r|--reference=", operands: "write..." },
  fallocate: { ...WRITER, ignore: "* -l|--length= -o|--offset=", operands: "write..." },
  shred: {
    ...WRITER,
    ignore: "* -n|--iterations= -s|--size=",
    options: { ...ABOUT, "--random-source=": "read" },
    operands: "write...",
  },
  dd: { is: "reader", ignore: "*", operands: "text...", recognise: recogniseDd },
  chmod: { ...CHANGES_METADATA, respell: respellChmod },
  "chown|chgrp|chflags": CHANGES_METADATA,
  "cp|gcp": {
    ...WRITER,
    ignore: `${TRANSFER} -r|-R|--recursive -a|--archive -l|--link -s|--symbolic-link --parents --attributes-only -c -d -H
      -i|--interactive -L|--dereference -n|--no-clobber -P -p --preserve=? --no-preserve= --reflink=? --remove-destination
      --sparse= --strip-trailing-slashes -u --update=? -x|--one-file-system -N -X -Z --no-dereference`,
    options: { ...ABOUT, ...SUFFIX },
    operands: "text...",
    recognise: recogniseCp,
  },
  "mv|gmv": {
    ...WRITER,
    ignore: `${TRANSFER} -i|--interactive -n|--no-clobber -h|--no-dereference --strip-trailing-slashes -u --update=? -Z`,
    operands: "text...",
    recognise: recogniseMv,
  },
  "ln|gln|link": {
    ...WRITER,
    ignore: `${TRANSFER} -s|--symbolic -r|--relative -n|-h|--no-dereference -i|--interactive -L|--logical -P|--physical`,
    operands: "text...",
    recognise: recogniseLn,
  },
  install: {
    ...WRITER,
    ignore: `${TRANSFER} -c -C|--compare -d|--directory -D -g|--group= -m|--mode= -o|--owner= -p|--preserve-timestamps
      -s|--strip -Z`,
    options: { ...ABOUT, ...SUFFIX, "--strip-program=": "command" },
    operands: "text...",
    recognise: recogniseInstall,
  },
};
