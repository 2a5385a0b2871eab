import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const CHECKOUT = fileURLToPath(new URL("..", import.meta.url));

/** Bundles one entry for Node 20 and gives its text. */
export async function bundle(entry, options = {}) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: "node",
    target: "node20",
    format: "cjs",
    // jsonc-parser's `main` is a UMD file whose requires esbuild cannot follow.
    mainFields: ["module", "main"],
    legalComments: "none",
    logLevel: "warning",
    ...options,
  });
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
