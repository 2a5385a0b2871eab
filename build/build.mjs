import { chmodSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildCli } from "./cli.mjs";
import { buildHook } from "./hook/file.mjs";
import { buildLibrary } from "./library.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
mkdirSync("dist", { recursive: true });

// A registered hook may start at any moment, so no file in dist/ is ever half written.
function publish({ path, text, executable }) {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text);
  if (executable) chmodSync(draft, 0o755);
  renameSync(draft, path);
}

await Promise.all([buildHook, buildCli, buildLibrary].map(async (build) => (await build()).forEach(publish)));
