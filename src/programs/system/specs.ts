import { query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseDate } from "./date";

/** Reports on the machine, whatever its arguments. */
const REPORTS: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };
const PLUMBING: BuiltInSpec = { ...REPORTS, is: "plumbing" };
const SHOWS: BuiltInSpec = { is: "reader", subcommands: { "show|list|ls": query() } };

export const SYSTEM_TOOLS: BuiltInSpecs = {
  // The shell has builtins of these names. The programs run when env, xargs or find starts them.
  "echo|printf|test|[|true|false|sleep": PLUMBING,
  pwd: { ...PLUMBING, prints: "path" },

  "uname|whoami|id|groups|logname|users|who|w|tty|uptime|printenv|locale|getconf|hostid|whereis|sw_vers|lsb_release":
    REPORTS,
  "ps|pgrep|pidof|pstree|df|free|vm_stat|vmstat|lscpu|lsblk|netstat|uuidgen|getent": REPORTS,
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
  ip: {
    ignore: "-4 -6 -br|-brief -j|-json -p|-pretty -o|-oneline -s|-stats -d|-details -c|-color",
    subcommands: { "address|addr|a": SHOWS, "route|r": SHOWS, "link|l": SHOWS, "neighbour|neigh|n": SHOWS },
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
};
