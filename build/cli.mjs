import { bundle } from "./bundle.mjs";

export async function buildCli() {
  const text = await bundle("src/cli/main.ts", { banner: { js: "#!/usr/bin/env node" } });
  return [{ path: "dist/cli.cjs", text, executable: true }];
}
