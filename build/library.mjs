import { readFileSync } from "node:fs";
import { bundle } from "./bundle.mjs";

// The library shares code with the CommonJS hook, which finds its own folder by `__dirname`.
const COMMONJS_NAMES = `import { fileURLToPath as __toPath } from "node:url";
const __dirname = __toPath(new URL(".", import.meta.url)).slice(0, -1);`;

export async function buildLibrary() {
  return [
    { path: "dist/index.js", text: await bundle("src/index.ts", { format: "esm", banner: { js: COMMONJS_NAMES } }) },
    // It holds only declarations, and src/index.ts is checked against it.
    { path: "dist/index.d.ts", text: readFileSync("src/library/api.ts", "utf8") },
  ];
}
