import { execFileSync } from "node:child_process";

export default function buildFirst() {
  if (!process.env.SKIP_BUILD) execFileSync(process.execPath, ["build/build.mjs"], { stdio: "inherit" });
}
