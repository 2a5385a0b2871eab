import { createHash } from "node:crypto";
import { brotliCompressSync, constants } from "node:zlib";
import { bundle } from "./bundle.mjs";
import { leanPolicy } from "./lean-policy.mjs";

/** The code that the hook runs, as a function for src/hook.ts to call. */
export async function hookSource() {
  const code = await bundle("src/io/hook-main.ts", { minify: true, plugins: [leanPolicy] });
  // The cache stores it as one byte to a character. esbuild escapes all but regular expressions.
  const ascii = code.replace(
    /[^\0-\x7f]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `(function(module,require,__dirname){${ascii}})`;
}

export async function buildHook() {
  const source = await hookSource();
  const packed = brotliCompressSync(source, { params: { [constants.BROTLI_PARAM_QUALITY]: 6 } }).toString("base64");
  const id = createHash("sha256").update(packed).digest("hex").slice(0, 16);
  const define = { PACKED_HOOK: JSON.stringify(packed), BUILD_ID: JSON.stringify(id) };
  return [{ path: "dist/hook.cjs", text: await bundle("src/hook.ts", { minify: true, define }) }];
}
