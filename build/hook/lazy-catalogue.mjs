import { readFileSync } from "node:fs";
import { importSource } from "../bundle.mjs";

const FAMILY_IMPORT = /^import \{ (\w+) \} from "\.\/(data\/[\w-]+)";/gm;

/** An esbuild plugin that stands in for catalogue.ts. It knows each family's programs, and so touches only one family. */
export const lazyCatalogue = {
  name: "lazy-catalogue",
  setup(build) {
    build.onLoad({ filter: /programs[\\/]catalogue\.ts$/ }, async ({ path }) => {
      const imports = [...readFileSync(path, "utf8").matchAll(FAMILY_IMPORT)];
      const families = await importSource(
        imports.map(([, name, file]) => `export { ${name} } from "./src/programs/${file}";`).join("\n"),
      );
      const searches = imports.map(([, name]) => {
        const programs = JSON.stringify(`|${Object.keys(families[name]).join("|")}|`);
        return `if (${programs}.includes(wanted)) return ${name};`;
      });
      return {
        contents: `${imports.map(([line]) => line).join("\n")}
          import { findByAlias } from "./option-table";
          const found = new Map();
          function familyOf(wanted) { ${searches.join("\n")} }
          export function builtInSpec(name) {
            if (!found.has(name)) found.set(name, findByAlias(familyOf("|" + name + "|") ?? {}, name)?.spec);
            return found.get(name);
          }`,
      };
    });
  },
};
