import { publisher } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseInterpreter, recogniseLineEditor, recogniseNode, recognisePython } from "./recognisers";
import { recogniseOtherShell, recogniseShell } from "./shells";

/** Foreign, since its code is never interpreted. The words after its script are the script's own. */
const INTERPRETER: BuiltInSpec = { operands: "text...", optionsFirst: true, recognise: recogniseInterpreter };

export const INTERPRETERS: BuiltInSpecs = {
  "sh|bash|zsh|dash|ksh|ash|mksh|rbash": {
    ignore: "* -o= -O= --rcfile|--init-file=",
    operands: "text...",
    optionsFirst: true,
    recognise: recogniseShell,
  },
  "fish|csh|tcsh|nu|pwsh|powershell|powershell.exe|cmd.exe": { ignore: "*", recognise: recogniseOtherShell },
  "python|python2|python3|python3.8|python3.9|python3.10|python3.11|python3.12|python3.13|python3.14|pypy|pypy3": {
    ...INTERPRETER,
    ignore: "* -V|--version -m= -W= -X=",
    options: { "-c=": "code" },
    stopsAt: ["-c", "-m"],
    recognise: recognisePython,
  },
  "node|nodejs": {
    ...INTERPRETER,
    ignore: "-v|--version -c|--check -p|--print --input-type= --no-warnings --run=",
    options: { "-e|--eval=": "code", "-r|--require= --import= --loader= --env-file|--env-file-if-exists=": "foreign" },
    when: { "-p": { operands: "code text..." }, "-c": { is: "reader", operands: "read text..." } },
    recognise: recogniseNode,
  },
  "tsx|ts-node": {
    ...INTERPRETER,
    ignore: "* -v|--version --env-file|--env-file-if-exists=",
    options: { "-e|--eval= -p|--print=": "code" },
  },
  deno: {
    ignore: "* -V|--version --env-file|--env=?",
    subcommands: {
      eval: { ignore: "*", operands: "code text..." },
      publish: publisher(
        "--allow-dirty --allow-slow-types --no-provenance --no-check -c|--config= --token=",
        "--dry-run",
      ),
    },
    recognise: recogniseInterpreter,
  },
  perl: {
    ...INTERPRETER,
    ignore: "* -v|--version -i=? -I= -M=? -m=? -F=? -C=? -D=? -x=? -V=?",
    options: { "-e|-E=": "code" },
    recognise: recogniseLineEditor,
  },
  ruby: {
    ...INTERPRETER,
    ignore: "* -v|--version -i=? -I= -r= -E= -F=? -K=? -W=? -x=?",
    options: { "-e=": "code", "-C=": "chdir" },
    recognise: recogniseLineEditor,
  },
  php: { ...INTERPRETER, ignore: "* -v|--version -d= -c= -f=", options: { "-r= -B= -R= -E=": "code" } },
  "lua|luajit|Rscript|julia|osascript": {
    ...INTERPRETER,
    ignore: "* --version",
    options: { "-e|--eval=": "code" },
  },
};
