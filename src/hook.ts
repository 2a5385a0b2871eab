import { writeSync } from "node:fs";
import { Script } from "node:vm";
import { cacheFolder, readCache, writeCache } from "./io/code-cache";
import type { runHook } from "./io/hook-main";

// The entry of dist/hook.cjs. It carries io/hook-main.ts, bundled and compressed, and runs it from V8's code cache.

/** Set by the build: that bundle as Brotli in base64, and a name for this build. */
declare const PACKED_HOOK: string;
declare const BUILD_ID: string;

const packed = PACKED_HOOK;
const args = process.argv.slice(2);

function unpack(): string {
  const { brotliDecompressSync } = require("node:zlib") as typeof import("node:zlib");
  return brotliDecompressSync(Buffer.from(packed, "base64"), { chunkSize: 1 << 20 }).toString("latin1");
}

function run(): 0 | 2 {
  const folder = cacheFolder(process.env);
  const path = folder && `${folder}/${BUILD_ID}-${process.version}-${process.arch}`;
  const cached = path ? readCache(path, packed) : undefined;
  const source = cached?.source ?? unpack();
  const script = new Script(source, { filename: "stagefence-hook.js", cachedData: cached?.bytecode });
  const bundle = { exports: {} as { runHook: typeof runHook } };
  script.runInThisContext()(bundle, require, __dirname);
  const { exitCode, traits } = bundle.exports.runHook(args);
  const known = cached && !script.cachedDataRejected ? cached.traits : [];
  if (path && traits.some((trait) => !known.includes(trait))) {
    const grown = [...new Set([...known, ...traits])];
    writeCache(path, packed, () => ({ source, bytecode: script.createCachedData(), traits: grown }));
  }
  return exitCode;
}

try {
  process.exitCode = run();
} catch (error) {
  // An uncaught error would exit 1, and the host runs the call on that.
  if (!args.includes("--audit") && !args.includes("--fail-open")) {
    process.exitCode = 2;
    writeSync(2, `stagefence could not start (${(error as Error).message}), so this call is blocked. Reinstall it.\n`);
  }
}
