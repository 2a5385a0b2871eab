import { statSync } from "node:fs";
import { Script } from "node:vm";
import { cacheFolder, pruneCaches, readCache, writeCache } from "./code-cache";
import type { Part } from "./linker";
import { COMPILE_AT_ONCE, SHORT_RUN, setV8Flags, withV8Flags } from "./v8-flags";

type Span = readonly [start: number, end: number];

/** Where the parts lie in the bundle's text. build/hook/file.mjs lays them out. */
export interface Layout {
  readonly id: string;
  readonly length: number;
  /** Each holds the sources of a run of parts. The first is plain, and the others are Brotli in base64. */
  readonly blocks: readonly Span[];
  /** Three numbers for each part: its block, and its span there once that is unpacked. */
  readonly places: readonly number[];
}

/** Compiles the parts of the hook's bundle, each from V8's code cache if that holds it. */
export class Parts {
  private readonly folder = cacheFolder();
  private readonly prefix: string;
  private readonly unpacked: (string | undefined)[] = [];
  private isWritable = true;

  constructor(
    private readonly text: string,
    private readonly layout: Layout,
  ) {
    if (text.length < layout.length) throw new Error("its file is cut short");
    // The time of its last change covers a file that was patched in place, which keeps its id.
    const changed = statSync(__filename, { throwIfNoEntry: false })?.ctimeMs;
    this.prefix = `${layout.id}-${changed}-${process.version}-${process.arch}-`;
    setV8Flags(SHORT_RUN.set);
  }

  readonly compile = (part: number): Part => {
    const [block = 0, start = 0, end = 0] = this.layout.places.slice(part * 3, part * 3 + 3);
    // A packed part's cache starts with its source, so that it is unpacked only once.
    const keptLength = block === 0 ? 0 : end - start;
    const cache = this.folder ? readCache(`${this.folder}/${this.prefix}${part}`) : undefined;
    const kept = block === 0 ? undefined : cache?.toString("latin1", 0, keptLength);
    // A crash can leave a file of zeros, whose two copies agree.
    const source = kept?.startsWith("(function") ? kept : this.block(block).slice(start, end);
    const filename = `stagefence-${part}.js`;
    const cached = cache && new Script(source, { filename, cachedData: cache.subarray(keptLength) });
    if (cached?.cachedDataRejected === false) return cached.runInThisContext();
    const script = withV8Flags(COMPILE_AT_ONCE, () => new Script(source, { filename }));
    // Before it runs: V8 marks what one long call made into machine code, and would do so again in every short one.
    this.save(part, source.slice(0, keptLength), script);
    return script.runInThisContext();
  };

  private save(part: number, keptSource: string, script: Script): void {
    const { folder, prefix } = this;
    if (!folder || !this.isWritable) return;
    const content = (): Buffer[] => [Buffer.from(keptSource, "latin1"), script.createCachedData()];
    this.isWritable = writeCache(`${folder}/${prefix}${part}`, content);
    if (part === 0) pruneCaches(folder, prefix);
  }

  private block(index: number): string {
    const stored = this.text.slice(...(this.layout.blocks[index] ?? []));
    this.unpacked[index] ??= index === 0 ? stored : inflated(stored);
    return this.unpacked[index];
  }
}

function inflated(base64: string): string {
  // Node's own modules have a code cache too, which V8 refuses unless its flags are as they were.
  const asTheyWere = { set: SHORT_RUN.undo, undo: SHORT_RUN.set };
  const zlib = withV8Flags(asTheyWere, () => require("node:zlib") as typeof import("node:zlib"));
  return zlib.brotliDecompressSync(Buffer.from(base64, "base64"), { chunkSize: 512 * 1024 }).toString("latin1");
}
