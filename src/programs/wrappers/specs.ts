import { inputAsScript } from "../interpreters/shells";
import { extended } from "../spec/actions";
import { hasOption } from "../spec/argv";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import {
  recogniseEach,
  recogniseEnv,
  recogniseFlock,
  recogniseLogin,
  recogniseSudo,
  respellEnv,
  respellScript,
} from "./launchers";
import { recogniseParallel, recogniseXargs } from "./xargs";

/** Runs its operands as they are, and needs no grant of its own. */
const PLUMBING: BuiltInSpec = { is: "plumbing", operands: "command", optionsFirst: true };

/** Runs its operands with other rights or in another world, so it needs a grant too. */
const LAUNCHER: BuiltInSpec = { operands: "command", optionsFirst: true };

export const WRAPPERS: BuiltInSpecs = {
  "env|genv": {
    ...PLUMBING,
    ignore: `-0|--null -v|--debug -S|--split-string= --block-signal=? --default-signal=? --ignore-signal=?
      --list-signal-handling --help --version`,
    options: {
      "-i|--ignore-environment -u|--unset=": "unset",
      "-C|--chdir=": "chdir",
      "-P= -a|--argv0=": "unknown",
    },
    operands: "env... command",
    // With no command it prints the environment.
    when: { "0": { is: "reader" }, "-S": { is: "plumbing" } },
    stopsAt: ["-S"],
    respell: respellEnv,
    recognise: recogniseEnv,
  },
  "xargs|gxargs": {
    ...PLUMBING,
    ignore: `-0|--null -d|--delimiter= -E= -e|--eof=? -I= -i|--replace=? -J= -L= -l|--max-lines=? -n|--max-args= -R= -S=
      -o|--open-tty -P|--max-procs= -p|--interactive -r|--no-run-if-empty -s|--max-chars= --show-limits -t|--verbose
      -x|--exit --help --version`,
    options: { "-a|--arg-file=": "read", "--process-slot-var=": "unknown" },
    recognise: recogniseXargs,
  },
  "timeout|gtimeout": {
    ...PLUMBING,
    ignore: "-k|--kill-after= -s|--signal= -p|--preserve-status -f|--foreground -v|--verbose --help --version",
    operands: "text command",
  },
  "time|gtime": {
    ...PLUMBING,
    ignore: "-a|--append -f|--format= -p|--portability -q|--quiet -v|--verbose -l -h --help -V|--version",
    options: { "-o|--output=": "write" },
  },
  nice: { ...PLUMBING, ignore: "-NUM -n|--adjustment= --help --version" },
  // It writes nohup.out only when its output is a terminal, which an agent's never is.
  nohup: { ...PLUMBING, ignore: "--help --version" },
  "stdbuf|gstdbuf": { ...PLUMBING, ignore: "-i|--input= -o|--output= -e|--error= --help --version" },
  setsid: { ...PLUMBING, ignore: "-c|--ctty -f|--fork -w|--wait -h|--help -V|--version" },
  ionice: {
    ...PLUMBING,
    ignore: "-c|--class= -n|--classdata= -t|--ignore -h|--help -V|--version",
    options: { "-p|--pid -P|--pgid -u|--uid": "foreign" },
    when: { "-p|-P|-u": { operands: "text..." } },
  },
  "taskset|chrt": {
    ...PLUMBING,
    ignore: "-a|--all-tasks -c|--cpu-list -b|--batch -f|--fifo -i|--idle -o|--other -r|--rr -h|--help -V|--version",
    options: { "-p|--pid": "foreign" },
    operands: "text command",
    when: { "-p": { operands: "text..." } },
  },
  caffeinate: { ...PLUMBING, ignore: "-d -i -m -s -u -t= -w=" },
  "chronic|unbuffer|ifne": { ...PLUMBING, ignore: "-e -v -p -n" },
  "busybox|toybox": { ...PLUMBING, ignore: "--list --help" },
  // macOS has a program for each of these builtins.
  command: { ...PLUMBING, ignore: "-p -v -V", when: { "-v|-V": { operands: "text..." } } },
  flock: {
    is: "plumbing",
    ignore: `-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock|--nonblocking -w|--wait|--timeout=
      -E|--conflict-exit-code= -o|--close -F|--no-fork --verbose -h|--help -V|--version`,
    options: { "-c|--command=": "shell" },
    operands: "write command",
    // Alone, the operand is a file descriptor.
    when: { "1": { operands: "text" }, "1 -c": { operands: "write" } },
    recognise: recogniseFlock,
  },
  watch: {
    ...PLUMBING,
    ignore: `-b|--beep -c|--color -C|--no-color -d|--differences=? -e|--errexit -g|--chgexit -q|--equexit= -n|--interval=
      -p|--precise -r|--no-rerun -t|--no-title -w|--no-wrap -x|--exec -h|--help -v|--version`,
    operands: "shell",
    when: { "-x": { operands: "command" } },
  },
  parallel: {
    is: "plumbing",
    ignore: `-j|-P|--jobs|--max-procs= -k|--keep-order -0|--null -d|--delimiter= -C|--colsep= -n|-N|-L|--max-args= -X|-m|--xargs
      -r|--no-run-if-empty -t|--verbose -u|--ungroup -v --bar --eta --progress --tag --group --line-buffer|--lb
      --halt|--halt-on-error= --timeout= --delay= --retries= --will-cite|--no-notice --help --version`,
    options: {
      "-a|--arg-file=": "read",
      "--joblog=": "write",
      "--results=": "write-tree",
      "-q|--quote -I=": "unknown",
    },
    operands: "text...",
    optionsFirst: true,
    recognise: recogniseParallel,
  },

  sudo: {
    ...LAUNCHER,
    ignore: `-A|--askpass -B|--bell -b|--background -C|--close-from= -E --preserve-env=? -e|--edit -g|--group= -H|--set-home
      -h|--host= -i|--login -K|--remove-timestamp -k|--reset-timestamp -l|--list -N|--no-update -n|--non-interactive
      -P|--preserve-groups -p|--prompt= -r|--role=
      -S|--stdin -s|--shell -T|--command-timeout= -t|--type= -U|--other-user= -u|--user= -v|--validate --help -V|--version`,
    options: { "-D|--chdir=": "chdir", "-R|--chroot=": "unknown" },
    operands: "env... command",
    optionsFirst: false,
    when: { "-e": { operands: "write..." }, "-l": { operands: "text..." } },
    recognise: recogniseSudo,
  },
  sudoedit: { ignore: "* -u= -g=", operands: "write..." },
  doas: { ...LAUNCHER, ignore: "-L -n -s -a= -C= -u=", recognise: recogniseSudo },
  "su|runuser": {
    ignore: "-l|--login -m|-p|--preserve-environment -f|--fast -P|--pty -g|--group= -G= -s|--shell= -u|--user= -w=",
    options: { "-c|--command|--session-command=": "shell" },
    operands: "text...",
    when: { "-u": { operands: "command" } },
    recognise: recogniseLogin,
  },
  pkexec: { ...LAUNCHER, ignore: "--user= --keep-cwd --disable-internal-agent" },
  "gosu|su-exec|faketime": { ...LAUNCHER, ignore: "-f -m", operands: "text command" },
  chroot: { ...LAUNCHER, ignore: "--groups= --userspec= --skip-chdir -u= -g= -G=", operands: "text command" },
  "unshare|nsenter": {
    ...LAUNCHER,
    ignore: `-m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -U|--user -C|--cgroup -T|--time -f|--fork -r|--map-root-user
      -c|--map-current-user -a|--all -t|--target= --kill-child=? --mount-proc=? --propagation= -S|--setuid= -G|--setgid=`,
    recognise: recogniseLogin,
  },
  "strace|ltrace": {
    ...LAUNCHER,
    ignore: "-f|--follow-forks -c -C -e= --trace= -p= -P= -s= -u= -a= -A -D -i -k -n -q -r -t -T -v -w -x -y -z -Z",
    options: { "-o|--output=": "write", "-E|--env=": "env" },
  },
  "fakeroot|proxychains|proxychains4|torsocks|setpriv|valgrind|xvfb-run|dbus-run-session|sandbox-exec|rlwrap": {
    ...LAUNCHER,
    ignore: "-a -q -f= -p= -s= --leak-check= --tool= --auto-servernum --server-args=",
  },
  // BSD's takes its command after the file, and util-linux's after -c.
  script: {
    ignore: "-a|--append -e|--return -f|-F|--flush -q|--quiet -k -r -d --force -E|--echo= -m|--logging-format= -t=?",
    options: { "-c|--command=": "shell", "-I|--log-in= -O|--log-out= -B|--log-io= -T|--log-timing=": "write" },
    operands: "write command",
    respell: respellScript,
    recognise: recogniseLogin,
  },
  hyperfine: {
    ignore: "* -w|--warmup= -r|--runs= -m|--min-runs= -M|--max-runs= -n|--command-name= -S|--shell= -L==",
    options: {
      "-p|--prepare= -s|--setup= -c|--cleanup=": "command",
      "--export-json= --export-csv= --export-markdown=": "write",
    },
    operands: "text...",
    recognise: recogniseEach,
  },
  "at|batch": {
    ignore: "-m -M -v -q= -t= -l -c -r|-d -V",
    options: { "-f=": "script" },
    operands: "text...",
    recognise: (base, parsed, runContext) =>
      hasOption(parsed, "-f", "-l", "-c", "-r", "-V") ? base : extended(base, inputAsScript(runContext)),
  },
  sshpass: { ...LAUNCHER, ignore: "-e -v -p= -d= -P=", options: { "-f=": "read" } },
};
