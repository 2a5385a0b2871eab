import { resolve } from "node:path";

/** Beside Claude Code's managed settings, where only an administrator can write. No variable moves it. */
export const ORGANISATION_FILE =
  process.platform === "darwin"
    ? "/Library/Application Support/ClaudeCode/stagefence.json"
    : "/etc/claude-code/stagefence.json";

/** Where `npm install --global` puts packages. The fixed places come first, since PATH chooses the running Node. */
export const GLOBAL_PACKAGE_FOLDERS: readonly string[] = [
  "/usr/local/lib/node_modules",
  "/usr/lib/node_modules",
  "/opt/homebrew/lib/node_modules",
  resolve(process.execPath, "../../lib/node_modules"),
];
