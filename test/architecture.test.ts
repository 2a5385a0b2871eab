import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "./support/scratch";

/** What each pure folder may import, besides itself. Only io/ and cli/ touch the machine. */
const MAY_IMPORT = {
  model: [],
  shell: ["model", "unbash"],
  programs: ["model"],
  effects: ["model", "shell", "programs"],
  policy: ["model", "programs", "rules", "zod", "picomatch", "shell-quote", "jsonc-parser"],
  host: ["model", "policy", "zod", "shell-quote", "jsonc-parser"],
};

const source = join(CHECKOUT, "src");

function areaOf(file, specifier) {
  if (!specifier.startsWith(".")) return specifier.split("/")[0];
  return relative(source, join(dirname(file), specifier))
    .replace("../", "")
    .split("/")[0];
}

test.each(Object.entries(MAY_IMPORT))("%s imports only %j, and never uses `process`", (folder, allowed) => {
  const files = readdirSync(join(source, folder), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const strays = files.flatMap((name) => {
    const file = join(source, folder, name);
    const text = readFileSync(file, "utf8");
    const imports = [...text.matchAll(/(?:\bfrom |^import |\bimport\(|\brequire\()"([^"]+)"/gm)].map(([, specifier]) =>
      areaOf(file, specifier),
    );
    const globals = text.match(/\bprocess\.(env|cwd|argv|exit|std)/g) ?? [];
    return [...imports.filter((area) => area !== folder && !allowed.includes(area)), ...globals].map(
      (stray) => `${name}: ${stray}`,
    );
  });
  expect(files).not.toEqual([]);
  expect(strays).toEqual([]);
});
