// Writes rules/schema.json from the zod schema. Run it after changing the policy's format: node build/schema.mjs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, importSource } from "./bundle.mjs";

const { policyJsonSchema } = await importSource('export * from "./src/policy/file/json-schema";');
writeFileSync(join(CHECKOUT, "rules/schema.json"), `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
