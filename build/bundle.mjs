import { build } from "esbuild";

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
