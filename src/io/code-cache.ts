import {
  closeSync,
  constants,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";

// V8 runs a stale cache after an edit of the same length, and crashes on a damaged one. So a cache file holds the
// very text that it was made from, and holds everything twice: comparing bytes is far cheaper than loading a hash.

export interface CachedCode {
  readonly source: string;
  readonly bytecode: Buffer;
  /** What the calls that filled it were like. V8 caches only the functions that have run. */
  readonly traits: readonly string[];
}

const MAX_BYTES = 16 * 1024 * 1024;
const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

export function cacheFolder({ XDG_CACHE_HOME: cache, HOME: home }: NodeJS.ProcessEnv): string | undefined {
  if (cache?.startsWith("/")) return `${cache}/stagefence`;
  return home?.startsWith("/") ? `${home}/.cache/stagefence` : undefined;
}

/** Gives nothing unless the file is whole, is this user's alone, and was made from `original`. */
export function readCache(path: string, original: string): CachedCode | undefined {
  try {
    const bytes = readPrivateFile(path);
    const half = bytes.subarray(0, bytes.length / 2);
    if (!half.equals(bytes.subarray(half.length))) return undefined;
    const start = half.indexOf("\n") + 1;
    const { traits, sourceLength, bytecodeLength } = JSON.parse(half.toString("latin1", 0, start));
    const sourceStart = start + original.length;
    const bytecode = half.subarray(sourceStart + sourceLength);
    if (bytecode.length !== bytecodeLength || half.toString("latin1", start, sourceStart) !== original)
      return undefined;
    return { source: half.toString("latin1", sourceStart, sourceStart + sourceLength), bytecode, traits };
  } catch {
    return undefined;
  }
}

function readPrivateFile(path: string): Buffer {
  // Without O_NONBLOCK, a FIFO in its place would stall the hook.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size, uid, mode } = fstatSync(descriptor);
    const isPrivate = uid === process.getuid?.() && (mode & 0o022) === 0;
    const bytes = Buffer.allocUnsafeSlow(isPrivate && size <= MAX_BYTES ? size : 0);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
  } finally {
    closeSync(descriptor);
  }
}

/** Writes atomically, and never throws: without a cache the hook is only slower. `make` runs only if it can be kept. */
export function writeCache(path: string, original: string, make: () => CachedCode): void {
  const folder = path.slice(0, path.lastIndexOf("/"));
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const descriptor = openSync(draft, "wx", 0o600);
    try {
      const { source, bytecode, traits } = make();
      const header = JSON.stringify({ traits, sourceLength: source.length, bytecodeLength: bytecode.length });
      const text = Buffer.from(`${header}\n${original}${source}`, "latin1");
      for (const part of [text, bytecode, text, bytecode]) writeFileSync(descriptor, part);
      renameSync(draft, path);
    } catch {
      rmSync(draft, { force: true });
    } finally {
      closeSync(descriptor);
    }
    // Other versions leave theirs behind. One that is still in use is simply made again.
    for (const name of readdirSync(folder)) {
      if (statSync(`${folder}/${name}`).mtimeMs < Date.now() - KEPT_MILLISECONDS) rmSync(`${folder}/${name}`);
    }
  } catch {}
}
