// dist/front.cjs: the thread of the resident server that speaks to the client, and hands its calls to the workers.
import { Worker } from "node:worker_threads";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Reply } from "../hosts/host";
import { REGISTERED } from "../hosts/setup/hooks-shape";
import { LIMITS } from "../model/limits";
import { PERIOD_MILLISECONDS, tendClaims } from "../state/claims";
import type { Job } from "./job";
import { createPool, type PoolLimits } from "./pool";
import { hookServer } from "./server";

/** A job's limit lies between the decision's own and the registration's 30 seconds. */
const POOL: PoolLimits = { workers: 4, patienceMs: 25, jobMs: 25_000, idleMs: 30_000 };

/**
 * The stack is the size of a main thread's, so that the same commands pass the nesting limit. The young heap holds all
 * that a long command allocates, so that its call is seldom stopped for a collection.
 */
const THREAD = { stackSizeMb: 1.15, maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 256 };

const cwd = process.cwd();
const startWorker = (): Worker => new Worker(`${__dirname}/worker.cjs`, { workerData: cwd, resourceLimits: THREAD });

if (process.env[REGISTERED.variable] === REGISTERED.byPlugin) {
  const tend = (): void => tendClaims(process.env, Date.now());
  tend();
  setInterval(tend, PERIOD_MILLISECONDS / 60).unref();
}
// A longer message ends the server, which blocks that call. The client then starts another.
const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: LIMITS.payloadBytes });
transport.onclose = (): void => process.exit();
void hookServer(process.argv.slice(2), createPool<Job, Reply>(startWorker, POOL)).connect(transport);
