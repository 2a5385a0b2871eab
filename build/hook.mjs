import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { bundle } from "./bundle.mjs";
import { hookParts } from "./parts.mjs";

/** One file: the loader, and then every part, compressed, in a comment that V8 only has to skip. */
export async function hookFile(parts) {
  const index = {};
  let packed = "";
  const compressed = await Promise.all([...parts.values()].map((source) => promisify(brotliCompress)(source)));
  for (const [at, name] of [...parts.keys()].entries()) {
    const start = packed.length;
    packed += compressed[at].toString("base64");
    index[name] = [start, packed.length];
  }
  const id = createHash("sha256").update(packed).digest("hex").slice(0, 16);
  const define = { PART_INDEX: JSON.stringify(index), BUILD_ID: JSON.stringify(id) };
  return `${await bundle("src/hook.ts", { minify: true, define })}//#parts ${packed}\n`;
}

export async function buildHook() {
  return [{ path: "dist/hook.cjs", text: await hookFile(await hookParts()) }];
}
