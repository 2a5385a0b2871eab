import { readvSync, writeSync } from "node:fs";
import { Fault } from "../model/fault";
import { LIMITS } from "../model/limits";

// Streams cost 7 ms to load, so this uses the descriptors themselves. A non-blocking one answers EAGAIN.

/** Pages that are never touched cost nothing. */
const FIRST_BYTES = 640 * 1024;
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
  let bytes = Buffer.from(new ArrayBuffer(FIRST_BYTES));
  for (let size = 0; size <= LIMITS.payloadBytes; ) {
    if (size === bytes.length) bytes = Buffer.concat([bytes], size * 4);
    // `readSync` would have Node compile six of its own functions first.
    const count = retrying(() => readvSync(0, [new Uint8Array(bytes.buffer, size)]), giveUpWaiting);
    if (count === 0) return Buffer.from(bytes.buffer, 0, size).toString();
    size += count;
  }
  throw new Fault(
    "limit",
    `The payload passes the size limit of ${LIMITS.payloadBytes >> 20} MB.`,
    "Write the file in parts.",
  );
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
