import type { BuiltInSpecs } from "../spec/invocation";
import { recogniseCurl, recogniseWget } from "./downloads";
import { recogniseRsync } from "./rsync";
import { recogniseSsh } from "./ssh";

export const NETWORK: BuiltInSpecs = {
  curl: {
    ignore: `* -o|--output= -O|--remote-name|--remote-name-all -J|--remote-header-name --output-dir= --url=
      -D|--dump-header= -c|--cookie-jar= --trace|--trace-ascii= --stderr= -d|--data|--data-ascii|--data-binary|--json=
      --data-raw= --data-urlencode= -F|--form= --form-string= -H|--header= --head -w|--write-out= -X|--request= -u|--user=
      -A|--user-agent= -e|--referer= -m|--max-time= --connect-timeout= --retry= --retry-delay= --retry-max-time= -x|--proxy=
      -U|--proxy-user= -r|--range= -C|--continue-at= -E|--cert= --key= --cacert= --resolve= --max-redirs= --limit-rate=
      --unix-socket= --proto= -z|--time-cond= -Q|--quote= -P= -t= -y= -Y= --netrc`,
    options: {
      "--etag-save= --libcurl= --alt-svc= --hsts=": "write",
      "-T|--upload-file= -K|--config= --netrc-file=": "read",
      "-b|--cookie=": "may-read",
    },
    operands: "text...",
    recognise: recogniseCurl,
  },
  wget: {
    ignore: `* -O|--output-document= -P|--directory-prefix= --spider -r|--recursive -m|--mirror -p|--page-requisites
      -x|--force-directories -n=? -t|--tries= -T|--timeout= -w|--wait= -U|--user-agent= --header= --post-data= --method=
      --body-data= --user= --password= -l|--level= -A|--accept= -R|--reject= -D|--domains= -I= -X= -Q= -B=`,
    options: {
      "-o|--output-file= -a|--append-output= --save-cookies=": "write",
      "-i|--input-file= --post-file= --body-file= --load-cookies= --config=": "read",
      "--use-askpass=": "command",
      "-e|--execute=": "unknown",
    },
    operands: "text...",
    recognise: recogniseWget,
  },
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
      "--exclude-from= --include-from= --password-file=": "read",
      "--files-from= --link-dest= --copy-dest= --compare-dest= --suffix= --read-batch= -M|--remote-option=": "foreign",
    },
    operands: "text...",
    recognise: recogniseRsync,
  },
  scp: {
    ignore: "* -r -c= -F= -i= -J= -l= -o= -P=",
    options: { "-S= -D=": "command" },
    operands: "text...",
    recognise: recogniseRsync,
  },
};
