import { IS_TRIED, nodeBinding, reversed, SHORT_RUN, withV8Flags } from "./v8-flags";

/** What `node:zlib` itself drives, unchanged from Node 20 to 26. */
interface Decoder {
  onerror: () => void;
  init(options: Uint32Array, left: Uint32Array, onWritten: () => void): void;
  writeSync(
    flush: number,
    from: Buffer,
    fromAt: number,
    fromLength: number,
    to: Buffer,
    at: number,
    length: number,
  ): void;
}

const DECODE = 8;
const FINISH = 2;

/** The ASCII text that was compressed, whose length is known. Throws if the data is damaged. */
export function decompressed(base64: string, length: number): string {
  const packed = Buffer.from(base64, "base64");
  return (byBinding(packed, length) ?? byModule(packed, length)).toString("latin1");
}

/** `node:zlib` loads all of Node's streams, which takes a fifth as long as starting Node. */
function byBinding(packed: Buffer, length: number): Buffer | undefined {
  try {
    if (!IS_TRIED) return undefined;
    const decoder = new (nodeBinding("zlib") as { BrotliDecoder: new (mode: number) => Decoder }).BrotliDecoder(DECODE);
    const unpacked = Buffer.allocUnsafeSlow(length);
    // The room and the input that are left over. A failure leaves them as they are.
    const left = Uint32Array.of(1, 1);
    decoder.onerror = () => undefined;
    decoder.init(new Uint32Array(0), left, () => undefined);
    decoder.writeSync(FINISH, packed, 0, packed.length, unpacked, 0, length);
    return left[0] === 0 && left[1] === 0 ? unpacked : undefined;
  } catch {
    return undefined;
  }
}

function byModule(packed: Buffer, length: number): Buffer {
  // Node's own modules have a code cache too, which V8 refuses unless its flags are as they were.
  const zlib = withV8Flags(reversed(SHORT_RUN), () => require("node:zlib") as typeof import("node:zlib"));
  return zlib.brotliDecompressSync(packed, { chunkSize: length });
}
