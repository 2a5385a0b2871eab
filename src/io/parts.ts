import { lstatSync } from "node:fs";
import { Script } from "node:vm";
import { decompressed } from "./brotli";
import { cacheFolder, pruneCaches, readCache, writeCache } from "./code-cache";
import type { Part } from "./linker";
import { COMPILE_AT_ONCE, LONG_RUN, reversed, SHORT_RUN, setV8Flags, withV8Flags } from "./v8-flags";

type Block = readonly [start: number, end: number, unpackedLength: number];

/** Where the parts lie in the bundle's text. build/hook/file.mjs lays them out. */
export interface Layout {
  readonly id: string;
  readonly length: number;
  /** Each holds the sources of a run of parts. The first is plain, and the others are Brotli in base64. */
  readonly blocks: readonly Block[];
  /** Three numbers for each part: its block, and its span there once that is unpacked. */
  readonly places: readonly number[];
}

/** A call stops saving once it has saved this much source, so that no one call pays for the whole cache. */
const SAVED_PER_CALL = 40_000;

/** Compiles the parts of the hook's bundle, each from V8's code cache if that holds it. */
export class Parts {
  private readonly folder = cacheFolder();
  private readonly prefix: string;
  private readonly unpacked: (string | undefined)[] = [];
  private leftToSave = SAVED_PER_CALL;
  private isLongRun = false;

  constructor(
    private readonly text: string,
    private readonly layout: Layout,
  ) {
    if (text.length < layout.length) throw new Error("its file is cut short");
    // The time of its last change covers a file that was patched in place, which keeps its id.
    const changed = lstatSync(__filename, { throwIfNoEntry: false })?.ctimeMs;
    this.prefix = `${layout.id}-${changed}-${process.version}-${process.arch}-`;
    setV8Flags(SHORT_RUN.set);
  }

  readonly expectLongRun = (): void => {
    this.isLongRun = true;
    setV8Flags(LONG_RUN.set);
  };

  /** V8 takes a cache only under the flags that it was made with. */
  readonly compile = (part: number): Part =>
    this.isLongRun ? withV8Flags(reversed(LONG_RUN), () => this.compiled(part)) : this.compiled(part);

  private compiled(part: number): Part {
    const [block = 0, start = 0, end = 0] = this.layout.places.slice(part * 3, part * 3 + 3);
    const cache = this.folder ? readCache(`${this.folder}/${this.prefix}${part}`) : undefined;
    // A packed part's cache ends with its source, so that it is unpacked only once.
    const kept = block === 0 ? undefined : cache?.toString("latin1", cache.length - (end - start));
    // A crash can leave a file of zeros, whose two copies agree.
    const source = kept?.startsWith("(function") ? kept : this.block(block).slice(start, end);
    const filename = `stagefence-${part}.js`;
    const cached = cache && new Script(source, { filename, cachedData: cache });
    if (cached?.cachedDataRejected === false) return cached.runInThisContext();
    const script = withV8Flags(COMPILE_AT_ONCE, () => new Script(source, { filename }));
    // Before it runs: V8 marks what one long call made into machine code, and would do so again in every short one.
    if (this.leftToSave > 0) {
      const isSaved = this.save(part, script, block === 0 ? "" : source);
      this.leftToSave = isSaved ? this.leftToSave - source.length : 0;
    }
    return script.runInThisContext();
  }

  private save(part: number, script: Script, keptSource: string): boolean {
    const { folder, prefix } = this;
    if (!folder) return false;
    const content = (): Buffer[] => [script.createCachedData(), Buffer.from(keptSource)];
    const isSaved = writeCache(`${folder}/${prefix}${part}`, content);
    if (isSaved && part === 0) pruneCaches(folder, prefix);
    return isSaved;
  }

  private block(index: number): string {
    const [start, end, length = 0] = this.layout.blocks[index] ?? [];
    const stored = this.text.slice(start, end);
    this.unpacked[index] ??= index === 0 ? stored : decompressed(stored, length);
    return this.unpacked[index];
  }
}
