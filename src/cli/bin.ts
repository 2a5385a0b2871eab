/** The `stagefence` executable. It is apart from the commands, so that `stagefence hook` does not pay to load them. */

/** Runs the very file that a registration runs. It reads its own flags, so no usage error can make it exit 1. */
function runHook(flags: readonly string[]): void {
  try {
    require("./hook.cjs");
  } catch {
    process.stderr.write(`stagefence could not load ${__dirname}/hook.cjs. Install stagefence again.\n`);
    process.exitCode = flags.includes("--audit") || flags.includes("--fail-open") ? 0 : 2;
  }
}

const [command, ...flags] = process.argv.slice(2);
const wantsHelp = flags.includes("--help") || flags.includes("-h");
if (command === "hook" && !wantsHelp) runHook(flags);
else if (command === "serve" && !wantsHelp) require("./serve.cjs");
// A later `--help` is the confined command's.
else if (command === "sandbox" && flags[0] !== "--help" && flags[0] !== "-h") require("./sandbox.cjs");
else require("./commands.cjs");
