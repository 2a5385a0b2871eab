import { effects } from "../shell/table";

effects("the environment", [
  ["LC_ALL=C NO_COLOR=1 k", "k"],
  ["x=1; k", "k"],
  ["x=1 k", "k", "unknown"],
  ["PATH=.; k", "k", "unknown"],
  ["set -a; LD_PRELOAD=x; k", "k", "unknown"],
  ["export LD_PRELOAD=x; echo hi"],
  ["PAGER='k2 a' k", "k", "k2 a"],
  ["unset GIT_DIR; env -i k", "k"],
]);
