// Splits the hook into parts that are compiled only when a call needs them. The source imports them as usual: an
// import of a part becomes a stub that loads it on first use, so only functions can cross from one part to another.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { bundle } from "./bundle.mjs";
import { leanPolicy } from "./lean-policy.mjs";

const CATALOGUE = resolve("src/programs/catalogue.ts");

/** Modules that many calls never reach. What else one imports is copied into its part. */
const MODULES = [
  "effects/commands",
  "programs/invoke",
  "programs/languages/sed",
  "programs/languages/awk",
  "programs/languages/find",
  "programs/languages/xargs",
  "programs/languages/transfer",
  "programs/languages/git/aliases",
  "programs/languages/git/paths",
  "programs/languages/gh/api",
  "programs/languages/make/recipes",
  "programs/languages/packages/scripts",
  "policy/message",
  "policy/schema-fault",
  "host/config-change",
  "host/frontmatter",
  "host/repair",
];

const LIBRARIES = {
  "picomatch/posix": ["default"],
  "jsonc-parser": ["getNodeValue", "parseTree", "printParseErrorCode"],
  "shell-quote": ["parse", "quote"],
};

const EXPORTED_FUNCTIONS = /^export (?:function (\w+)|const (\w+): Recogniser\b)/gm;

function modulePart(module) {
  const path = resolve(`src/${module}.ts`);
  const found = [...readFileSync(path, "utf8").matchAll(EXPORTED_FUNCTIONS)];
  return {
    name: module.replaceAll("/", "-"),
    path,
    names: found.map(([, declared, assigned]) => declared ?? assigned),
  };
}

/** Each family of specs is a part, with the names of its programs. */
async function familyParts() {
  const imports = readFileSync(CATALOGUE, "utf8").matchAll(/^import \{ (\w+) \} from "\.\/data\/([\w-]+)";/gm);
  const families = [...imports].map(([, constant, file]) => ({
    name: `specs-${file}`,
    path: resolve(`src/programs/data/${file}.ts`),
    names: [constant],
  }));
  const code = await bundleText(families.map(reexports).join("\n"), { format: "esm" });
  const specs = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return families.map((family) => ({ ...family, programs: Object.keys(specs[family.names[0]]).join("|") }));
}

function reexports({ path, names }) {
  return `export { ${names.join(", ")} } from ${JSON.stringify(path)};`;
}

function bundleText(contents, options) {
  return bundle(undefined, { entryPoints: [], stdin: { contents, resolveDir: resolve(".") }, ...options });
}

/** Stands in for catalogue.ts, and loads one family where that looks through them all. */
function lazyCatalogue(families) {
  const rows = families.map(({ name, names, programs }) => [`|${programs}|`, name, names[0]]);
  return `import { findByAlias } from "./option-table";
    const FAMILIES = ${JSON.stringify(rows)};
    const found = new Map();
    export function builtInSpec(name) {
      if (!found.has(name)) {
        const row = FAMILIES.find(([programs]) => programs.includes("|" + name + "|"));
        found.set(name, row && findByAlias(loadPart(row[1])[row[2]], name)?.spec);
      }
      return found.get(name);
    }`;
}

function stubsFor(parts, families) {
  const stub = ({ name, names }) =>
    names.map(
      (used) => `const _${used} = (...args) => loadPart("${name}").${used}(...args); export { _${used} as ${used} };`,
    );
  return {
    name: "parts",
    setup(build) {
      build.onResolve({ filter: /./ }, ({ path, resolveDir, importer }) => {
        const target = path.startsWith(".") ? `${resolve(resolveDir, path)}.ts` : path;
        const part = importer === "<stdin>" ? undefined : parts.find((each) => each.path === target);
        return part && { path: part.name, namespace: "part", pluginData: part };
      });
      build.onLoad({ filter: /./, namespace: "part" }, ({ pluginData }) => ({ contents: stub(pluginData).join("\n") }));
      build.onLoad({ filter: /catalogue\.ts$/ }, () => ({ contents: lazyCatalogue(families) }));
    },
  };
}

/** The source of each part, by name: a function that src/io/parts.ts calls, and that gives the part's exports. */
export async function hookParts(options = {}) {
  const families = await familyParts();
  const libraries = Object.entries(LIBRARIES).map(([path, names]) => ({ name: path.split("/")[0], path, names }));
  const lazy = [...MODULES.map(modulePart), ...libraries];
  const plugins = [stubsFor(lazy, families), leanPolicy];
  const sourceOf = async ({ path, names }) => {
    const fields = names.map((name) => `${name}: _${name}`).join(", ");
    const entry = `import { ${names.map((name) => `${name} as _${name}`).join(", ")} } from ${JSON.stringify(path)}; exported = { ${fields} };`;
    const code = await bundleText(entry, { minify: true, plugins, ...options });
    // The cache stores one byte to a character. esbuild escapes all but regular expressions.
    const ascii = code.replace(
      /[^ -~\n\t]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    return `(function(loadPart,require,__dirname){"use strict";let exported;${ascii};return exported})`;
  };
  const all = [{ ...modulePart("io/hook-main"), name: "main" }, ...lazy, ...families];
  return new Map(await Promise.all(all.map(async (part) => [part.name, await sourceOf(part)])));
}
