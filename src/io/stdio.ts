import { readSync, writeSync } from "node:fs";
import { Fault } from "../model/fault";
import { LIMITS } from "../model/limits";

// Streams cost 7 ms to load, so this uses the descriptors themselves. A non-blocking one answers EAGAIN.

const CHUNK_BYTES = 64 * 1024;
const PAUSE_MILLISECONDS = 2;

function retrying(attempt: () => number, giveUp: () => void): number {
  for (let waited = 0; ; waited += PAUSE_MILLISECONDS) {
    try {
      return attempt();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "EAGAIN" && code !== "EINTR") return 0;
    }
    if (waited >= LIMITS.milliseconds) {
      giveUp();
      return 0;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
  }
}

export function readInput(): string {
  const chunks: Buffer[] = [];
  let size = 0;
  for (;;) {
    const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
    const count = retrying(() => readSync(0, chunk, 0, CHUNK_BYTES, null), giveUpWaiting);
    if (count === 0) return Buffer.concat(chunks).toString("utf8");
    chunks.push(count < CHUNK_BYTES / 2 ? Buffer.from(chunk.subarray(0, count)) : chunk.subarray(0, count));
    size += count;
    if (size > LIMITS.payloadBytes) {
      throw new Fault(
        "limit",
        `The payload passes the size limit of ${LIMITS.payloadBytes >> 20} MB.`,
        "Write the file in parts.",
      );
    }
  }
}

function giveUpWaiting(): void {
  throw new Fault(
    "limit",
    `The hook's input stalled past the time limit of ${LIMITS.milliseconds / 1000} seconds.`,
    "Make the call again.",
  );
}

export function writeAll(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let sent = 0, count = 1; sent < bytes.length && count > 0; sent += count) {
    count = retrying(
      () => writeSync(descriptor, bytes, sent),
      () => undefined,
    );
  }
}
