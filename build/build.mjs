import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { bundle, bundledFiles, CHECKOUT, importSource } from "./bundle.mjs";
import { thirdPartyNotices } from "./notices.mjs";

// The library shares code with the CommonJS hook, which finds its own folder by `__dirname`.
const COMMONJS_NAMES = `import { fileURLToPath as __toPath } from "node:url";
const __dirname = __toPath(new URL(".", import.meta.url)).slice(0, -1);`;

process.chdir(CHECKOUT);

const BUNDLES = {
  "hook-main.cjs": bundle("src/hook/main.ts", { minify: true }),
  "hook.cjs": bundle("src/hook/loader.ts"),
  "worker.cjs": bundle("src/serve/worker.ts", { minify: true }),
  "front.cjs": bundle("src/serve/front.ts", { minify: true }),
  "serve.cjs": bundle("src/serve/main.ts"),
  "sandbox-main.cjs": bundle("src/cli/sandbox/command.ts", { minify: true }),
  "sandbox.cjs": bundle("src/cli/sandbox/loader.ts"),
  "commands.cjs": bundle("src/cli/main.ts"),
  "cli.cjs": bundle("src/cli/bin.ts", { bundle: false, banner: { js: "#!/usr/bin/env node" } }),
  "index.js": bundle("src/library/index.ts", { format: "esm", banner: { js: COMMONJS_NAMES } }),
};
await Promise.all(Object.values(BUNDLES));
const { pluginFiles } = await importSource('export * from "./src/hosts/claude-code/registration/plugin";');

const FILES = {
  ...BUNDLES,
  ...pluginFiles(),
  // It holds only declarations, and the library is checked against it.
  "index.d.ts": readFileSync("src/library/api.ts", "utf8"),
  "THIRD-PARTY-NOTICES.txt": thirdPartyNotices(bundledFiles),
};

for (const [name, content] of Object.entries(FILES)) {
  const text = await content;
  // A registered hook may start at any moment, so no file in dist/ is ever half written.
  const draft = `dist/${name}.${process.pid}.tmp`;
  mkdirSync(dirname(draft), { recursive: true });
  writeFileSync(draft, text);
  if (text.startsWith("#!")) chmodSync(draft, 0o755);
  renameSync(draft, `dist/${name}`);
}
