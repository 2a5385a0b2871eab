// Checked against the help of OpenSSH 9.2, rsync 3.5, OpenBSD's netcat 1.219 and Ncat 7.93. telnet, ftp and socat are
// not checked against the programs.
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { CURL } from "./curl";
import { recogniseRsync, recogniseScp } from "./rsync";
import { opensConnection, recogniseSftp, recogniseSocat, recogniseSsh } from "./ssh";
import { WGET } from "./wget";

const NETCAT_EFFECTS = { "-e|--exec= -c|--sh-exec=": "command", "-o|--output=": "write" } as const;

const NCAT: BuiltInSpec = {
  ignore: `-4 -6 -C|--crlf -k|--keep-open -l|--listen -n|--nodns -t|--telnet -U|--unixsock -u|--udp -v|--verbose -z
    -h|--help --ssl --ssl-verify --ssl-servername= --send-only --recv-only --no-shutdown -G= -d|--delay= -m|--max-conns=
    -i|--idle-timeout= -p|--source-port= -s|--source= -w|--wait= --proxy= --proxy-type= --proxy-auth=`,
  options: { ...NETCAT_EFFECTS, "-x|--hex-dump=": "write" },
  operands: "text...",
  recognise: opensConnection,
};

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
      -c|--checksum -u|--update -l|--links -L|--copy-links|--copy-unsafe-links|-k|--copy-dirlinks -p|--perms -t|--times -g|--group -o|--owner -D -H|--hard-links
      -A|--acls -X|--xattrs -S|--sparse -W|--whole-file -x|--one-file-system -z|--compress -h|--human-readable -P
      -i|--itemize-changes -m|--prune-empty-dirs -C|--cvs-exclude --progress --partial --stats --info= --inplace --existing
      --ignore-existing --size-only --no-perms --no-owner --no-group --mkpath --exclude= --include= -f|--filter= --chmod=
      --max-size= --min-size= --bwlimit= --timeout= --port= --contimeout= --chown= --usermap= --groupmap= --max-delete=
      --out-format= --compress-level= --modify-window= -B|--block-size= --iconv= --debug= --no-times -O|--omit-dir-times
      -I|--ignore-times -E|--executability --numeric-ids --safe-links --backup-dir= --partial-dir=
      -d|--dirs -J|--omit-link-times -U|--atimes -N|--crtimes -y|--fuzzy -4|--ipv4 -6|--ipv6 -8|--8-bit-output --append
      --append-verify --devices --specials --preallocate --no-whole-file --ignore-errors --ignore-missing-args --no-motd
      --delay-updates --fsync --checksum-choice|--cc= --checksum-seed= --compress-choice|--zc= --compress-threads=
      --skip-compress= --max-alloc= --address= --sockopts= --outbuf= --stderr= --log-file-format= --stop-after= --stop-at=
      --protocol= -T|--temp-dir= --help -V|--version`,
    options: {
      "-e|--rsh=": "command",
      "--rsync-path=": "remote-shell",
      "--log-file= --write-batch= --only-write-batch=": "write",
      "--exclude-from= --include-from= --password-file= --files-from= --early-input=": "read",
      "--link-dest= --copy-dest= --compare-dest= --suffix= --read-batch= --copy-as= -M|--remote-option=": "foreign",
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
  // OpenBSD's and the traditional one. Some systems give these names to Ncat, so its long options are known too.
  "nc|netcat": {
    ...NCAT,
    ignore: `${NCAT.ignore} -D -d -F -N -r -S -Z -I= -M= -O= -P= -q= -T= -V= -W= -X= -x|--proxy=`,
    options: NETCAT_EFFECTS,
  },
  ncat: NCAT,
  "telnet|ftp": { ignore: "-4 -6 -8 -a -d -E -i -K -L -p -v -e= -l=", operands: "text...", recognise: opensConnection },
  socat: { ignore: "* -b= -t= -T= -lf= -lp=", operands: "text...", recognise: recogniseSocat },
};
