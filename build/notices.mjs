import { readdirSync, readFileSync } from "node:fs";

const BARE_IMPORT = /^(?:import|export|\}) (?!type )[^;"]*?from "((?:@[\w.-]+\/)?\w[\w.-]*)[/"]/gm;

function manifestOf(name) {
  return JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
}

/** The libraries that src/ imports, and those that they depend on. */
function bundledLibraries() {
  const sources = readdirSync("src", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const imports = sources.flatMap((name) => [...readFileSync(`src/${name}`, "utf8").matchAll(BARE_IMPORT)]);
  const names = new Set(imports.map(([, name]) => name));
  for (const name of names) for (const other of Object.keys(manifestOf(name).dependencies ?? {})) names.add(other);
  return [...names].sort();
}

function noticeOf(name) {
  const { version, license } = manifestOf(name);
  const file = readdirSync(`node_modules/${name}`).find((candidate) => /^licen[sc]e/i.test(candidate));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  const text = readFileSync(`node_modules/${name}/${file}`, "utf8").replaceAll("\r\n", "\n").trim();
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${text}\n`;
}

/** The bundles drop their libraries' licence comments, and the licences require a copy to go with the code. */
export function thirdPartyNotices() {
  return ["stagefence's bundles contain these libraries.\n", ...bundledLibraries().map(noticeOf)].join("\n");
}
