import { bundle } from "./bundle.mjs";

export async function buildHook() {
  return [{ path: "dist/hook.cjs", text: await bundle("src/hook.ts", { minify: true }) }];
}
