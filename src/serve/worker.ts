// dist/worker.cjs: one thread of the resident server.
import { parentPort, workerData } from "node:worker_threads";
import type { Policy } from "../policy/policy";
import { answerJob, type Job } from "./job";
import { createReuse } from "./reuse";

// Each read of `process.env` leaves JavaScript, so a plain copy serves.
const place = { env: { ...process.env }, cwd: String(workerData), reuse: createReuse<Policy>() };

parentPort?.on("message", (job: Job) => parentPort?.postMessage(answerJob(job, place)));
parentPort?.postMessage("ready");
