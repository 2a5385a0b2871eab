// Writes rules/schema.json from the zod schema. Run it after changing the policy's format: node build/schema.mjs
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bundle } from "./bundle.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const code = await bundle("src/policy/json-schema.ts", { format: "esm" });
const { policyJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
writeFileSync("rules/schema.json", `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
