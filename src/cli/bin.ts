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

/**
 * Left to itself, V8 lets the garbage of many calls pile up to four times what is in use. Only a worker's heap can be
 * sized from inside. Its stack is the size of a main thread's, so that the same commands pass the nesting limit.
 */
function runInSmallHeap(argv: string[]): void {
  const { Worker }: typeof import("node:worker_threads") = require("node:worker_threads");
  const resourceLimits = { stackSizeMb: 1.15, maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 };
  const fail = (error: NodeJS.ErrnoException): never => {
    if (error.code === "EPIPE") process.exit();
    process.stderr.write(`error: ${error.message}\n`);
    process.exit(2);
  };
  process.stdout.on("error", fail);
  process.stderr.on("error", () => {});
  new Worker(`${__dirname}/commands.cjs`, { argv, resourceLimits }).on("error", fail).on("exit", (code) => {
    process.exitCode = code;
  });
}

const [command, ...flags] = process.argv.slice(2);
const wantsHelp = flags.includes("--help") || flags.includes("-h");
if (command === "hook" && !wantsHelp) runHook(flags);
else if (command === "serve" && !wantsHelp) require("./serve.cjs");
else if (command === "replay" && !wantsHelp) runInSmallHeap([command, ...flags]);
// A later `--help` is the confined command's.
else if (command === "sandbox" && flags[0] !== "--help" && flags[0] !== "-h") require("./sandbox.cjs");
else require("./commands.cjs");
