import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readvSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { makePrivateFolder } from "./private-folder";

// V8 runs a stale cache after an edit of the same length, and crashes on a damaged one. So a file is named for the
// bundle that made it, and holds its content twice: comparing is far cheaper than loading a hash function.

const MAX_BYTES = 1024 * 1024;
const CHUNK_BYTES = 32 * 1024;
const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

/** Fresh memory costs a page fault for every 4 KB, so every file is read here, with its second copy in chunks. */
const memory = new ArrayBuffer(CHUNK_BYTES + MAX_BYTES);

export function cacheFolder(): string | undefined {
  const { XDG_CACHE_HOME: cache, HOME: given } = process.env;
  if (cache?.startsWith("/")) return `${cache}/stagefence`;
  const home = given || process.getBuiltinModule?.("node:os").homedir();
  return home?.startsWith("/") ? `${home}/.cache/stagefence` : undefined;
}

/** Gives nothing unless the file is whole, and is this user's alone. The next read overwrites what it gives. */
export function readCache(path: string): Buffer | undefined {
  try {
    // Without O_NONBLOCK, a FIFO in its place would stall the hook.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return verifiedHalf(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

function verifiedHalf(descriptor: number): Buffer | undefined {
  const { size, uid, mode } = fstatSync(descriptor);
  const length = size / 2;
  if (uid !== process.getuid?.() || (mode & 0o022) !== 0 || length > MAX_BYTES || size % 2 !== 0) return undefined;
  const half = Buffer.from(memory, CHUNK_BYTES, length);
  if (readvSync(descriptor, [half]) !== length) return undefined;
  for (let at = 0; at < length; at += CHUNK_BYTES) {
    const count = Math.min(CHUNK_BYTES, length - at);
    const chunk = new Uint8Array(memory, 0, count);
    if (readvSync(descriptor, [chunk]) !== count) return undefined;
    if (Buffer.compare(chunk, new Uint8Array(memory, CHUNK_BYTES + at, count)) !== 0) return undefined;
  }
  return half;
}

/** Writes atomically, and says whether it could. `make` runs only if its result can be kept. */
export function writeCache(path: string, make: () => readonly Buffer[]): boolean {
  const draft = `${path}.${process.pid}`;
  try {
    makePrivateFolder(path.slice(0, path.lastIndexOf("/")));
    const descriptor = openSync(draft, "wx", 0o600);
    try {
      const copy = make();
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
