import { bundle } from "./bundle.mjs";
import { thirdPartyNotices } from "./notices.mjs";

export async function buildCli() {
  const [launcher, commands] = await Promise.all([
    bundle("src/cli/bin.ts", { bundle: false, banner: { js: "#!/usr/bin/env node" } }),
    bundle("src/cli/main.ts"),
  ]);
  return [
    { path: "dist/commands.cjs", text: commands },
    { path: "dist/cli.cjs", text: launcher, executable: true },
    { path: "dist/THIRD-PARTY-NOTICES.txt", text: thirdPartyNotices() },
  ];
}
