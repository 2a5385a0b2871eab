import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { policyJsonSchema } from "../../src/policy/file/json-schema";
import { readPolicyFile } from "../../src/policy/file/policy-file";
import { DISK } from "../../src/system/disk";
import { CHECKOUT } from "../support/scratch";

const RULES = join(CHECKOUT, "rules");

function propertiesIn(node) {
  if (typeof node !== "object" || node === null) return [];
  return [...Object.entries(node.properties ?? {}), ...Object.values(node).flatMap(propertiesIn)];
}

test("rules/schema.json is current (node build/schema.mjs writes it)", () => {
  expect(JSON.parse(readFileSync(join(RULES, "schema.json"), "utf8"))).toEqual(policyJsonSchema());
});

test("every key has a description, and a place in the docs", () => {
  const docs = ["policy", "rules", "program-specs"]
    .map((page) => readFileSync(join(CHECKOUT, `docs/reference/${page}.md`), "utf8"))
    .join();
  const properties = propertiesIn(policyJsonSchema());
  expect(properties.map(([key]) => key)).toEqual(expect.arrayContaining(["readOnlyCommands", "reason", "operands"]));
  const lacking = properties.filter(([key, { description }]) => !description || !docs.includes(`\`${key}\``));
  expect(lacking.map(([key]) => key)).toEqual([]);
});

test.each(readdirSync(RULES).filter((name) => name !== "schema.json"))("rules/%s passes the schema", (name) => {
  expect(readPolicyFile(join(RULES, name), DISK, false).json.version).toBe(1);
});
