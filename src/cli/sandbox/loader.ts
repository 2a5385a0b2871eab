// dist/sandbox.cjs. It only starts the command's bundle, from the code cache where it can.
import { loadCached } from "../../system/code-cache";
import { cacheRoot } from "../../system/user-folders";
import type * as command from "./command";

const { exports, keep } = loadCached(`${__dirname}/sandbox-main.cjs`, cacheRoot(process.env));
const args = process.argv.slice(2);
void (exports as typeof command).runSandbox(args.slice(args[0] === "sandbox" ? 1 : 0)).then((status) => {
  keep();
  process.exit(status);
});
