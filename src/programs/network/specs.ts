import type { BuiltInSpecs } from "../spec/invocation";
import { CURL } from "./curl";
import { recogniseRsync, recogniseScp } from "./rsync";
import { opensConnection, recogniseSftp, recogniseSocat, recogniseSsh } from "./ssh";
import { WGET } from "./wget";

export const NETWORK: BuiltInSpecs = {
  curl: CURL,
  wget: WGET,
  ssh: {
    ignore: `-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y -B= -b= -c= -D= -e= -F= -I= -i= -J= -L= -l=
      -m= -O= -o= -P= -p= -Q= -R= -S= -W= -w=`,
    options: { "-E=": "write" },
    operands: "text remote-shell",
    recognise: recogniseSsh,
  },
  rsync: {
    is: "writer",
    ignore: `-a|--archive -r|--recursive -R|--relative -n|--dry-run --list-only --remove-source-files
      --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded -v|--verbose -q|--quiet
      -c|--checksum -u|--update -l|--links -L|--copy-links -p|--perms -t|--times -g|--group -o|--owner -D -H|--hard-links
      -A|--acls -X|--xattrs -S|--sparse -W|--whole-file -x|--one-file-system -z|--compress -h|--human-readable -P
      -i|--itemize-changes -m|--prune-empty-dirs -C|--cvs-exclude --progress --partial --stats --info= --inplace --existing
      --ignore-existing --size-only --no-perms --no-owner --no-group --mkpath --exclude= --include= -f|--filter= --chmod=
      --max-size= --min-size= --bwlimit= --timeout= --port= --contimeout= --chown= --usermap= --groupmap= --max-delete=
      --out-format= --compress-level= --modify-window= -B|--block-size= --iconv= --debug= --no-times -O|--omit-dir-times
      -I|--ignore-times -E|--executability --numeric-ids --safe-links --backup-dir= --partial-dir=
      -T|--temp-dir= --help -V|--version`,
    options: {
      "-e|--rsh=": "command",
      "--rsync-path=": "remote-shell",
      "--log-file= --write-batch= --only-write-batch=": "write",
      "--exclude-from= --include-from= --password-file= --files-from=": "read",
      "--link-dest= --copy-dest= --compare-dest= --suffix= --read-batch= -M|--remote-option=": "foreign",
    },
    operands: "text...",
    recognise: recogniseRsync,
  },
  scp: {
    ignore: "* -r -c= -F= -i= -J= -l= -o= -P= -X=",
    options: { "-S= -D=": "command" },
    operands: "text...",
    recognise: recogniseScp,
  },
  sftp: {
    ignore: "* -B= -c= -F= -i= -J= -l= -o= -P= -R= -s= -X=",
    options: { "-S= -D=": "command", "-b=": "read" },
    operands: "text...",
    recognise: recogniseSftp,
  },
  // OpenBSD's, nmap's and the traditional one.
  "nc|ncat|netcat": {
    ignore: `-4 -6 -C|--crlf -D -d -F -k|--keep-open -l|--listen -N -n|--nodns -r -S -t -U|--unixsock -u|--udp
      -v|--verbose -z -h|--help --ssl --send-only --recv-only -G= -I= -i|--idle-timeout= -M= -m= -O= -P= -q= -T= -V= -W=
      -p|--source-port= -s|--source= -w|--wait= -X|--proxy-type= -x|--proxy=`,
    options: { "-e|--exec= -c|--sh-exec=": "command", "-o|--output=": "write" },
    operands: "text...",
    recognise: opensConnection,
  },
  "telnet|ftp": { ignore: "-4 -6 -8 -a -d -E -i -K -L -p -v -e= -l=", operands: "text...", recognise: opensConnection },
  socat: { ignore: "* -b= -t= -T= -lf= -lp=", operands: "text...", recognise: recogniseSocat },
};
