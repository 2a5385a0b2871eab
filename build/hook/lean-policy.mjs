import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";

const UNUSED_KEYS = new Set(["$schema", "description", "examples"]);

const leanRules = (key, value) => (UNUSED_KEYS.has(key) ? undefined : value);

/** Without descriptions, and with each choice of shapes written once. */
function leanSchema(text) {
  const choices = [];
  const schema = JSON.parse(text, (key, value) => {
    if (key === "description" && typeof value === "string") return undefined;
    if (!value?.anyOf) return value;
    const choice = JSON.stringify(value);
    if (!choices.includes(choice)) choices.push(choice);
    return { $ref: `#/definitions/${choices.indexOf(choice)}` };
  });
  return { ...schema, definitions: { ...schema.definitions, ...choices.map((choice) => JSON.parse(choice)) } };
}

/** An esbuild plugin that keeps out of the hook what only the CLI needs from the policy's code and data. */
export const leanPolicy = {
  name: "lean-policy",
  setup(build) {
    build.onLoad({ filter: /\.json$/ }, ({ path }) => {
      if (dirname(path) !== resolve("rules")) return undefined;
      const text = readFileSync(path, "utf8");
      const lean = basename(path) === "schema.json" ? leanSchema(text) : JSON.parse(text, leanRules);
      // V8 reads JSON faster than the same object as code.
      return { contents: `export default JSON.parse(${JSON.stringify(JSON.stringify(lean))});` };
    });
    // jsonc-parser's formatter builds 1,200 strings when it is loaded, and the hook formats nothing.
    build.onResolve({ filter: /^\.\/impl\/(format|edit)$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};
