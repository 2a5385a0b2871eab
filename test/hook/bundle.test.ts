import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { hookParts } from "../../build/parts.mjs";
import { shellEffects } from "../../src/effects/commands";
import { callFor } from "../../src/host/tools";
import { thisMachine } from "../../src/io/disk";
import { FAMILIES } from "../../src/programs/catalogue";
import { rowsOf } from "../support/deciding";
import { HOOK, scratchProject } from "../support/scratch";

const sources = await hookParts();
const loaded = new Map();

function loadPart(name) {
  if (!loaded.has(name))
    loaded.set(name, runInThisContext(sources.get(name))(loadPart, createRequire(import.meta.url)));
  return loaded.get(name);
}

test("the bundle is under 300 KB", () => expect(statSync(HOOK).size).toBeLessThan(300_000));

test("it holds nothing that only the CLI needs, and nothing that could run a command or reach the network", () => {
  const code = [...sources.values()].join("\n");
  expect([...new Set(code.match(/(?<=require\(")[^"]+/g))].sort()).toEqual(["node:fs", "node:vm"]);
  expect(code).not.toMatch(/commander|<!doctype|\bfetch\(/i);
});

test("every part loads", () => {
  expect([...sources.keys()].filter((name) => Object.keys(loadPart(name)).length === 0)).toEqual([]);
});

test("split into parts, it finds the effects that the source does, for every case and every program", () => {
  const { root, env } = scratchProject({}, { fixture: true });
  const programs = FAMILIES.flatMap((family) => Object.keys(family).flatMap((names) => names.split("|")));
  const cases = [...rowsOf("no-push"), ...rowsOf("read-only")].map(({ command }) => command);
  for (const command of [...cases, ...programs.map((program) => `'${program}' -i a "$b" > c`)]) {
    const outline = (find) =>
      JSON.stringify(find(command, callFor("Bash", command, { cwd: root }), thisMachine(env), {}), (key, value) =>
        key === "reading" ? [value.program, value.options, value.positionals] : value,
      );
    expect(outline(loadPart("effects-commands").shellEffects), command).toBe(outline(shellEffects));
  }
});
