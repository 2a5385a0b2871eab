// Splits the hook into parts, so that a call compiles little more than the code that it runs.
import { dirname, join } from "node:path";
import { bundleText, CHECKOUT } from "../bundle.mjs";
import { withAssignedObjects } from "./assigned-objects.mjs";
import { indexedArrays } from "./indexed-arrays.mjs";
import { lazyCatalogue } from "./lazy-catalogue.mjs";
import { leanPolicy } from "./lean-policy.mjs";
import { link } from "./link.mjs";
import { teamsUsedBySamples } from "./trace.mjs";
import { unitsOf } from "./units.mjs";

const MAIN = join(CHECKOUT, "src/io/hook-main.ts");

/** In characters, before white space is dropped. Loading a part costs about as much as this much code does. */
const SMALL_PART = 3000;

/** Each part as `{ name, source, isEveryday }`: what each group of samples brings in, and then the rest by module. */
export async function hookParts() {
  const plugins = [leanPolicy, lazyCatalogue, indexedArrays(MAIN)];
  const entry = `export { runHook } from ${JSON.stringify(MAIN)};`;
  const units = unitsOf(
    withAssignedObjects(await bundleText(entry, { format: "esm", minifyIdentifiers: true, plugins })),
  );
  const first = units.find(({ isExported }) => isExported);
  const isKept = ({ constant, isAssigned, team }) => constant === undefined || isAssigned || team.length > 1;
  const teams = [...new Set([first, ...units.filter(isKept)].map(({ team }) => team))];
  const parts = new Map();
  const placed = new Set();
  for (const { name, used } of teamsUsedBySamples(teams)) {
    for (const team of teams.filter((each) => used.has(each) && !placed.has(each))) {
      // What is known of one program is of no use to the next, so it stands apart.
      const part = /programs\/(data|languages)\//.test(team[0].module) ? `${name} specs` : name;
      parts.set(part, [...(parts.get(part) ?? []), ...team]);
      placed.add(team);
    }
  }
  const everyday = parts.size;
  for (const [name, rest] of partsByModule(teams.filter((team) => !placed.has(team)).flat())) parts.set(name, rest);
  const sources = await Promise.all(link([...parts.values()], { firstIsCore: true }).map(minified));
  return [...parts.keys()].map((name, index) => ({ name, source: sources[index], isEveryday: index < everyday }));
}

/** A part for each module, or for each library that is needed whole. Small neighbours in one folder share a part. */
function partsByModule(units) {
  const parts = new Map();
  let open = { module: "", length: SMALL_PART };
  for (const unit of units) {
    const module = /node_modules\/(?!unbash)[^/]+/.exec(unit.module)?.[0] ?? unit.module;
    const isNeighbour = dirname(module) === dirname(open.module) && !module.includes("/data/");
    if (module !== open.module && !(isNeighbour && open.length < SMALL_PART)) open = { name: module, length: 0 };
    open.module = module;
    open.length += unit.code.filter((piece) => typeof piece === "string").join("").length;
    parts.set(open.name, [...(parts.get(open.name) ?? []), unit]);
  }
  return parts;
}

/** As one line of ASCII. esbuild leaves line breaks in templates, and other characters in regular expressions. */
async function minified(source) {
  const code = await bundleText(`part = ${source}`, { minifySyntax: true, minifyWhitespace: true });
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const line = code.slice(code.indexOf("function"), code.lastIndexOf(";")).replaceAll("\n", "\\n");
  return `(${line.replace(/[^ -~\t]/g, escaped)})`;
}
