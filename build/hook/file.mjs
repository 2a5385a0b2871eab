import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { bundle } from "../bundle.mjs";
import { hookParts } from "./parts.mjs";

/** src/hook.ts says why the parts stand in a function's comment. */
const [OPEN, CLOSE] = ["()=>0//", "\n+0"];

/** The hook requires only Node's own modules, and from Node 20.16 there is a shorter way to them. */
const BUILT_INS_ONLY = '"use strict";require=process.getBuiltinModule??require;';

const sourceOf = (parts) => parts.map(({ source }) => source).join("");
const packed = async (parts) => (await promisify(brotliCompress)(sourceOf(parts))).toString("base64");

/** Node reads and scans the whole file on every call, so only the part that every call needs is left plain. */
async function blocksOf([core, ...others]) {
  const groups = [others.filter(({ isEveryday }) => isEveryday), others.filter(({ isEveryday }) => !isEveryday)];
  const blocks = await Promise.all(groups.map(async (parts) => ({ parts, text: await packed(parts) })));
  return [{ parts: [core], text: core.source }, ...blocks];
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
    blocks: spansOf(texts, OPEN.length).map((span, index) => [...span, sourceOf(blocks[index].parts).length]),
    places: blocks.flatMap((block, index) =>
      spansOf(block.parts.map(({ source }) => source)).flatMap((span) => [index, ...span]),
    ),
  };
  const define = { LAYOUT: JSON.stringify(layout) };
  const loader = await bundle("src/hook.ts", { minify: true, define, banner: { js: BUILT_INS_ONLY } });
  return `${loader}module.parts=${holder};\n`;
}

export async function buildHook() {
  return [{ path: "dist/hook.cjs", text: await hookFile(await hookParts()) }];
}
