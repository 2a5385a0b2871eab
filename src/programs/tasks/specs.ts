import { runsScript } from "../node/scripts";
import { amountsTo, inTurn } from "../spec/amend";
import type { BuiltInSpecs, Recogniser } from "../spec/invocation";
import { JUST } from "./just";
import { followsRecipes } from "./make/recipes";
import { MISE } from "./mise";
import { TASK } from "./taskfile";
import { TERMINALS } from "./terminals";

/** nr runs a script with whichever package manager the project has. */
const standsForRun: Recogniser = (base, { operands }) =>
  ["npm", "pnpm", "yarn", "bun"].reduce(
    (invocation, manager) => amountsTo(invocation, `${manager} run`, operands),
    base,
  );

export const TASK_RUNNERS: BuiltInSpecs = {
  "make|gmake": {
    ignore: `-f|--file|--makefile= -n|--dry-run|--just-print|--recon -q|--question -t|--touch -s|--silent|--quiet
      -k|--keep-going -B|--always-make -j|--jobs=? -l|--load-average|--max-load=? -O|--output-sync=? -I|--include-dir=
      -o|--old-file|--assume-old= -W|--what-if|--new-file|--assume-new= --jobserver-style= -E|--eval=
      -v|--version -h|--help`,
    options: { "-C|--directory=": "chdir" },
    operands: "text...",
    when: { "0 --version|--help": { is: "reader" } },
    recognise: followsRecipes,
  },
  just: JUST,
  "task|go-task": TASK,
  nr: {
    optionsFirst: true,
    ignore: "--if-present",
    options: { "-C=": "chdir" },
    operands: "text...",
    recognise: inTurn(runsScript, standsForRun),
  },
  "mise|rtx": MISE,
  ...TERMINALS,
};
