/**
 * FNV-1a, since `node:crypto` would cost every call 5 ms. It tells texts apart, and is no proof against forgery.
 * Stored state is found by it, so it can never change.
 */
export function digest(text: string): string {
  // The 64 bits are kept in two halves, since BigInt is slow. The prime is 2^40 + 0x1b3.
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (const byte of Buffer.from(text)) {
    const mixed = (low ^ byte) >>> 0;
    const product = mixed * 0x1b3;
    high = (Math.imul(high, 0x1b3) + Math.floor(product / 2 ** 32) + (mixed << 8)) >>> 0;
    low = product >>> 0;
  }
  return high.toString(16).padStart(8, "0") + low.toString(16).padStart(8, "0");
}
