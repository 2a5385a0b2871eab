// Compiling the hook's bundle is a third of a call's time, so V8's compiled code is kept between calls.
import { lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { Script } from "node:vm";
import { replaceFile } from "./write";

const KEPT_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

interface Cache {
  readonly code: Buffer;
  /** When the first version of this file was written. */
  readonly born: number;
  readonly written: number;
}

/** Runs a CommonJS file that needs only Node's own modules. Call `keep` after the work: the cache holds what has run. */
export function loadCached(file: string, folder: string): { exports: unknown; keep(): void } {
  // V8 checks only the source's length, so it would run a stale cache after an edit of the same length.
  const { ino, ctimeMs } = statSync(file);
  const path = `${folder}/${ino}-${ctimeMs}-${process.version}-${process.arch}`;
  const cache = readCache(path);
  const source = `(function (module, require, __dirname) {${readFileSync(file, "utf8")}\n})`;
  const script = new Script(source, { filename: file, cachedData: cache?.code });
  const module = { exports: {} };
  script.runInThisContext()(module, require, __dirname);
  const used = script.cachedDataRejected ? undefined : cache;
  const keep = (): void => {
    // Other calls run other functions. Saving at doubling intervals picks those up, and soon costs nothing.
    if (used && Date.now() - used.written < used.written - used.born) return;
    try {
      writeCache(path, script.createCachedData(), used?.born ?? Date.now());
      if (!used) removeUnused(folder);
    } catch {
      // Without a cache the hook is only slower.
    }
  };
  return { exports: module.exports, keep };
}

/** V8 crashes on a damaged cache. The file holds it twice, since comparing is cheaper than loading `node:crypto`. */
function writeCache(path: string, code: Buffer, born: number): void {
  const copy = Buffer.concat([Buffer.from(Float64Array.of(born).buffer), code]);
  replaceFile(path, Buffer.concat([copy, copy]));
}

/** Nothing unless the file is whole, and no other user could have written it. */
function readCache(path: string): Cache | undefined {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() || stats.uid !== process.getuid?.() || (stats.mode & 0o022) !== 0) return undefined;
    const bytes = readFileSync(path);
    const copy = bytes.subarray(0, bytes.length / 2);
    if (!copy.equals(bytes.subarray(copy.length))) return undefined;
    return { code: copy.subarray(Float64Array.BYTES_PER_ELEMENT), born: copy.readDoubleLE(), written: stats.mtimeMs };
  } catch {
    return undefined;
  }
}

/** Other builds and other Nodes leave their files behind. One that is still in use is made again. */
function removeUnused(folder: string): void {
  for (const name of readdirSync(folder)) {
    if (lstatSync(`${folder}/${name}`).mtimeMs < Date.now() - KEPT_MILLISECONDS) rmSync(`${folder}/${name}`);
  }
}
