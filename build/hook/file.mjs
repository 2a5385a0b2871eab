import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { bundle } from "../bundle.mjs";
import { hookParts } from "./parts.mjs";

/** Node reads and scans the whole file on every call. With the loader, this keeps it under 300 KB. */
const MAX_TEXT_BYTES = 294_000;

/** src/hook.ts says why the parts stand in a function's comment. */
const [OPEN, CLOSE] = ["()=>0//", "\n+0"];

const sourceOf = (parts) => parts.map(({ source }) => source).join("");
const packed = async (parts) => (await promisify(brotliCompress)(sourceOf(parts))).toString("base64");

/** Three blocks: as many everyday parts as fit uncompressed, so that they need no zlib; the other ones; and the rest. */
async function blocksOf(parts) {
  const everyday = parts.filter(({ isEveryday }) => isEveryday);
  const rest = parts.slice(everyday.length);
  const packedRest = packed(rest);
  let fitting;
  for (let count = 0; count <= everyday.length; count++) {
    const [plain, others] = [everyday.slice(0, count), everyday.slice(count)];
    const blocks = [
      { parts: plain, text: sourceOf(plain) },
      { parts: others, text: await packed(others) },
      { parts: rest, text: await packedRest },
    ];
    if (blocks.map(({ text }) => text).join("").length > MAX_TEXT_BYTES) break;
    fitting = blocks;
  }
  if (!fitting) throw new Error(`The hook's parts pass ${MAX_TEXT_BYTES} bytes, even when all are compressed.`);
  return fitting;
}

/** Where each text starts and ends, once they are joined. */
function spansOf(texts, from = 0) {
  let end = from;
  return texts.map(({ length }) => {
    end += length;
    return [end - length, end];
  });
}

/** One file: the loader, and then the parts. */
export async function hookFile(parts) {
  const blocks = await blocksOf(parts);
  const texts = blocks.map(({ text }) => text);
  const holder = OPEN + texts.join("") + CLOSE;
  const layout = {
    id: createHash("sha256").update(holder).digest("hex").slice(0, 16),
    length: holder.length,
    blocks: spansOf(texts, OPEN.length),
    places: blocks.flatMap((block, index) =>
      spansOf(block.parts.map(({ source }) => source)).flatMap((span) => [index, ...span]),
    ),
  };
  const loader = await bundle("src/hook.ts", { minify: true, define: { LAYOUT: JSON.stringify(layout) } });
  return `${loader}module.parts=${holder};\n`;
}

export async function buildHook() {
  return [{ path: "dist/hook.cjs", text: await hookFile(await hookParts()) }];
}
