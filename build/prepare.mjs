// npm's `prepare` script: it builds dist/ after `npm install`, before `npm pack`, and for an install from a git URL.
//
// For `npm install --global GIT_URL`, npm clones the repository and runs `npm install` in the clone, but lets that
// inherit `--global`. So the build's tools are not installed, and the package's global folder becomes a link to a
// clone that is about to be deleted. Both are put right here.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const checkout = realpathSync(fileURLToPath(new URL("..", import.meta.url)));
const { env } = process;

function installTools() {
  const flags = ["--global=false", "--location=project", "--dry-run=false", "--include=dev", "--ignore-scripts"];
  // Its output goes to stderr, since `npm pack` prints its result on stdout.
  execFileSync("npm", ["ci", "--prefix", checkout, "--no-audit", "--no-fund", ...flags], { stdio: ["ignore", 2, 2] });
}

/** npm runs this script twice in its clone, and unpacks the package into that folder after the second time. */
function unlinkClone() {
  const isSecondRun = basename(checkout).startsWith("git-clone") && !env._PACOTE_NO_PREPARE_;
  if (!isSecondRun || !env.npm_config_global_prefix) return;
  const folder = join(env.npm_config_global_prefix, "lib/node_modules/stagefence");
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== checkout) return;
  unlinkSync(folder);
  mkdirSync(folder);
}

if (!existsSync(join(checkout, "node_modules/esbuild"))) installTools();
await import("./build.mjs");
unlinkClone();
