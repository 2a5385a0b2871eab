// dist/worker.cjs: one thread of the resident server.
import { parentPort, workerData } from "node:worker_threads";
import { answerJob, type Job } from "./job";

// Each read of `process.env` leaves JavaScript, so a plain copy serves.
const place = { env: { ...process.env }, cwd: String(workerData) };

parentPort?.on("message", (job: Job) => parentPort?.postMessage(answerJob(job, place)));
parentPort?.postMessage("ready");
