// dist/serve.cjs, which `stagefence serve` runs. It takes the hook's flags, and ends when its input does.
import { Worker } from "node:worker_threads";

if (process.stdin.isTTY)
  process.stderr.write("This server is for Claude Code to start: `stagefence init --resident`.\n");

// Only a worker's heap can be sized from inside, and the SDK's garbage would grow this thread's to its largest.
const front = new Worker(`${__dirname}/front.cjs`, {
  argv: process.argv.slice(process.argv[2] === "serve" ? 3 : 2),
  stdin: true,
  resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 256 },
});
front.on("exit", (code) => process.exit(code));
if (front.stdin) process.stdin.pipe(front.stdin);
