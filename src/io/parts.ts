import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import { type CachedCode, pruneCaches, readCache, writeCache } from "./code-cache";

/** Where each part lies in the last line of the bundle, as Brotli in base64. build/parts.mjs makes them. */
export type PartIndex = Readonly<Record<string, readonly [start: number, end: number]>>;

interface Loaded {
  readonly exports: unknown;
  readonly source: string;
  readonly script: Script;
  /** Absent when it was compiled from source. */
  readonly traits: CachedCode["traits"] | undefined;
}

/** Runs the parts of the hook's bundle as a call comes to need them, each from V8's code cache if that holds it. */
export class Parts {
  private readonly loaded = new Map<string, Loaded>();
  private readonly folder: string | undefined;
  private readonly prefix: string;
  private packed: string | undefined;

  constructor(
    private readonly index: PartIndex,
    buildId: string,
  ) {
    const { XDG_CACHE_HOME: cache, HOME: given } = process.env;
    const home = given || process.getBuiltinModule?.("node:os").homedir();
    const base = cache?.startsWith("/") ? cache : home?.startsWith("/") ? `${home}/.cache` : undefined;
    this.folder = base && `${base}/stagefence`;
    this.prefix = `${buildId}-${process.version}-${process.arch}-`;
  }

  readonly load = (name: string): unknown => (this.loaded.get(name) ?? this.start(name)).exports;

  /** Caches each part that ran from source, or that this call used in a new way. */
  save(traits: readonly string[]): void {
    const { folder, prefix } = this;
    for (const [name, { source, script, traits: known }] of folder ? this.loaded : []) {
      if (known && traits.every((trait) => known.includes(trait))) continue;
      const grown = [...new Set([...(known ?? []), ...traits])];
      if (
        !writeCache(`${folder}/${prefix}${name}`, () => ({
          source,
          bytecode: script.createCachedData(),
          traits: grown,
        }))
      )
        return;
      if (name === "main" && !known) pruneCaches(folder ?? "", prefix);
    }
  }

  private start(name: string): Loaded {
    const cached = this.folder ? readCache(`${this.folder}/${this.prefix}${name}`) : undefined;
    const source = cached?.source ?? this.unpack(name);
    // After `unpack`, since Node's own modules load slowly once a flag has changed.
    if (name === "main") tuneForShortRun();
    const script = new Script(source, { filename: `stagefence-${name}.js`, cachedData: cached?.bytecode });
    const exports = script.runInThisContext()(this.load, require, __dirname);
    const part = { exports, source, script, traits: script.cachedDataRejected ? undefined : cached?.traits };
    this.loaded.set(name, part);
    return part;
  }

  private unpack(name: string): string {
    this.packed ??= readFileSync(__filename, "latin1");
    const [start = 0, end = 0] = this.index[name] ?? [];
    const line = this.packed.lastIndexOf("\n//#parts ") + "\n//#parts ".length;
    const { brotliDecompressSync } = require("node:zlib") as typeof import("node:zlib");
    return brotliDecompressSync(Buffer.from(this.packed.slice(line + start, line + end), "base64")).toString("latin1");
  }
}

/**
 * A call ends before machine code repays its making: optimising doubles the cost of a long command, and each regular
 * expression would be compiled on its second use.
 */
const V8_FLAGS = "--no-opt --regexp-tier-up-ticks=1000 --baseline-batch-compilation-threshold=32768";

/** `node:v8` is the public way to set them, but it takes 5 ms to load. */
function tuneForShortRun(): void {
  try {
    process.noDeprecation = true;
    const legacy = process as unknown as { binding(name: "v8"): { setFlagsFromString(flags: string): void } };
    legacy.binding("v8").setFlagsFromString(V8_FLAGS);
  } catch {
    // A Node without that binding is only slower.
  }
}
