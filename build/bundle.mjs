import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));

/** Every source file that has code in a bundle so far. */
export const bundledFiles = new Set();

/** Bundles one entry for Node 20 and gives its text. */
export async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // jsonc-parser's `main` is a UMD file whose requires esbuild cannot follow.
    mainFields: ["module", "main"],
    legalComments: "none",
    logLevel: "warning",
    ...options,
  });
  for (const [file, { bytesInOutput }] of Object.entries(Object.values(metafile.outputs)[0].inputs)) {
    if (bytesInOutput > 0) bundledFiles.add(file);
  }
  return outputFiles[0].text;
}

/** The same for an entry that is given as text, with its imports relative to the checkout. */
export function bundleText(contents, options = {}) {
  return bundle(undefined, { entryPoints: [], stdin: { contents, resolveDir: CHECKOUT }, ...options });
}

/** Loads what a piece of the TypeScript source exports. */
export async function importSource(contents) {
  const code = await bundleText(contents, { format: "esm" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}
