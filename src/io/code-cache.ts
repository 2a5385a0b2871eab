import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { makePrivateFolder } from "./private-folder";

// V8 runs a stale cache after an edit of the same length, and crashes on a damaged one. So a file is named for the
// build that made it, holds the source beside its bytecode, and holds both twice: comparing is far cheaper than
// loading a hash function.

export interface CachedCode {
  readonly source: string;
  readonly bytecode: Buffer;
  /** What the calls that filled it were like. V8 caches only the functions that have run. */
  readonly traits: readonly string[];
}

const MAX_BYTES = 8 * 1024 * 1024;
const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

/** Fresh memory costs a page fault for every 4 KB, so the second copy passes through this. */
const scratch = Buffer.allocUnsafeSlow(32 * 1024);

/** Gives nothing unless the file is whole, and is this user's alone. */
export function readCache(path: string): CachedCode | undefined {
  try {
    // Without O_NONBLOCK, a FIFO in its place would stall the hook.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return decoded(verifiedHalf(descriptor));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

function verifiedHalf(descriptor: number): Buffer | undefined {
  const { size, uid, mode } = fstatSync(descriptor);
  if (uid !== process.getuid?.() || (mode & 0o022) !== 0 || size > MAX_BYTES || size % 2 !== 0) return undefined;
  const half = Buffer.allocUnsafeSlow(size / 2);
  if (readSync(descriptor, half, 0, half.length, 0) !== half.length) return undefined;
  for (let at = 0; at < half.length; at += scratch.length) {
    const count = readSync(descriptor, scratch, 0, scratch.length, half.length + at);
    if (scratch.compare(half, at, Math.min(at + scratch.length, half.length), 0, count) !== 0) return undefined;
  }
  return half;
}

function decoded(bytes: Buffer | undefined): CachedCode | undefined {
  if (!bytes) return undefined;
  const start = bytes.indexOf(10) + 1;
  const { traits, sourceLength, bytecodeLength } = JSON.parse(bytes.toString("latin1", 0, start));
  const bytecode = bytes.subarray(start + sourceLength);
  if (bytecode.length !== bytecodeLength) return undefined;
  return { source: bytes.toString("latin1", start, start + sourceLength), bytecode, traits };
}

/** Writes atomically, and says whether it could. `make` runs only if its result can be kept. */
export function writeCache(path: string, make: () => CachedCode): boolean {
  const draft = `${path}.${process.pid}`;
  try {
    makePrivateFolder(path.slice(0, path.lastIndexOf("/")));
    const descriptor = openSync(draft, "wx", 0o600);
    try {
      const copy = encoded(make());
      for (const piece of [...copy, ...copy]) writeFileSync(descriptor, piece);
      renameSync(draft, path);
    } catch (error) {
      unlinkSync(draft);
      throw error;
    } finally {
      closeSync(descriptor);
    }
    return true;
  } catch {
    return false;
  }
}

function encoded({ source, bytecode, traits }: CachedCode): Buffer[] {
  const header = JSON.stringify({ traits, sourceLength: source.length, bytecodeLength: bytecode.length });
  return [Buffer.from(`${header}\n${source}`, "latin1"), bytecode];
}

/** Other builds and other Nodes leave their files behind. One that is still in use is simply made again. */
export function pruneCaches(folder: string, current: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const path = `${folder}/${name}`;
      if (!name.startsWith(current) && statSync(path).mtimeMs < Date.now() - KEPT_MILLISECONDS) unlinkSync(path);
    }
  } catch {
    // A parallel hook was first.
  }
}
