import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const UNUSED_KEYS = new Set(["$schema", "description", "examples"]);

/** An esbuild plugin that keeps out of the hook what only the CLI needs from the policy's code and data. */
export const leanPolicy = {
  name: "lean-policy",
  setup(build) {
    build.onLoad({ filter: /\.json$/ }, ({ path }) => {
      if (dirname(path) !== resolve("rules")) return undefined;
      const policy = JSON.parse(readFileSync(path, "utf8"), (key, value) => (UNUSED_KEYS.has(key) ? undefined : value));
      return { contents: JSON.stringify(policy), loader: "json" };
    });
    // jsonc-parser's formatter builds 1,200 strings when it is loaded, and the hook formats nothing.
    build.onResolve({ filter: /^\.\/impl\/(format|edit)$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};
