import type { BuiltInSpecs } from "../spec/invocation";
import { followsRecipes } from "./make/recipes";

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
  just: { ignore: "--version", when: { "0 --version": { is: "reader" } } },
};
