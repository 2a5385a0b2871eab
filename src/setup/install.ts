import { version } from "../../package.json";
import type { Site } from "../hosts/setup/setup";
import { startScript } from "../hosts/setup/start-script";

const GLOBAL_INSTALL = `\`npm install --global ./stagefence-${version}.tgz\``;

/** The package is not on the npm registry, so its bare name would install nothing, or a stranger's code. */
export const INSTALL_ADVICE = {
  global: `Install it from its tarball: ${GLOBAL_INSTALL}.`,
  any: `Run \`npm install\` if the project depends on it. Otherwise add its tarball or git URL with \`npm install --save-dev\`, or run ${GLOBAL_INSTALL}.`,
} as const;

/** Whether a registration's script would find the package from `folder`. */
export function isInstalledFor(folder: string, site: Site): boolean {
  const script = startScript({ projectFolder: "$PWD", readingTools: [], shellTool: "" });
  return site.run({ argv: ["/bin/sh", "-c", script, "sh", "--version"], cwd: folder }).status === 0;
}
