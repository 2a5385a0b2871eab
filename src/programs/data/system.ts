import { recogniseCurl, recogniseWget } from "../languages/downloads";
import { recogniseDate } from "../languages/text-tools";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";

/** Reports on the machine, whatever its arguments. */
const REPORTS: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };
const PLUMBING: BuiltInSpec = { ...REPORTS, is: "plumbing" };

export const SYSTEM_TOOLS: BuiltInSpecs = {
  // The shell has builtins of these names. The programs run when env, xargs or find starts them.
  "echo|printf|test|[|true|false|sleep": PLUMBING,
  pwd: { ...PLUMBING, prints: "path" },

  "uname|whoami|id|groups|logname|users|who|w|tty|uptime|printenv|locale|getconf|hostid|whereis|sw_vers|lsb_release":
    REPORTS,
  "ps|pgrep|pidof|pstree|df|free|vm_stat|vmstat|lscpu|lsblk|netstat|uuidgen": REPORTS,
  nproc: { ...REPORTS, prints: "number" },
  which: { ...REPORTS, ignore: "* --help -v|-V|--version", prints: "path" },
  "date|gdate": {
    ...REPORTS,
    ignore: `-d|--date= -I|--iso-8601=? -R|--rfc-email|--rfc-2822 --rfc-3339= -r|--reference= -u|--utc|--universal
      -j -n -v= -z= --debug --resolution --help --version`,
    options: { "-f|--file=": "may-read", "-s|--set=": "foreign" },
    recognise: recogniseDate,
  },
  // An operand sets the name.
  hostname: {
    is: "reader",
    ignore: "-a|--alias -A|--all-fqdns -d|--domain -f|--fqdn|--long -i|--ip-address -I|--all-ip-addresses -s|--short",
  },
  // BSD's arch runs its operands.
  arch: { is: "plumbing", ignore: "-arm64 -arm64e -x86_64 -i386 -32 -64 -arch= --help --version", operands: "command" },
  lsof: {
    ...REPORTS,
    ignore: "-a -b -l -n -P -R -t -U -V -v -w -h -i=? -s=? -F=? -T=? -c= -d= -g=? -p= -u=",
    options: { "-D=": "foreign" },
  },
  ss: {
    ...REPORTS,
    ignore: `-a|--all -l|--listening -n|--numeric -p|--processes -t|--tcp -u|--udp -x|--unix -w|--raw -4 -6 -e|--extended
      -i|--info -m|--memory -o|--options -s|--summary -H|--no-header`,
    options: { "-D|--diag=": "write", "-K|--kill": "foreign" },
  },
  top: { is: "reader", ignore: "-b -c -H -i -n= -d= -p= -u= -o= -l= -s= -w=?" },
  "man|whatis|apropos": {
    ...REPORTS,
    ignore: "-a|--all -f|--whatis -k|--apropos -w|--where|--path -s|-S|--sections= --help --version",
    options: { "-P|--pager=": "command", "-H|--html=?": "foreign" },
    operands: "may-read...",
  },
  "tput|clear": { ...REPORTS, ignore: "-T= -x" },
  dircolors: { ...REPORTS, operands: "read" },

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
};
