import { fieldsOf } from "../../model/json";
import { isWithin, parentOf, realPath } from "../../model/path";
import { textAt } from "../common/registration";
import { valueIn } from "../setup/json-edit";
import type { Site } from "../setup/setup";
import { userFolder } from "./guard";

/** Whether Gemini CLI 0.72.0 trusts a folder. In one that it does not, it runs no hook, not even the user's. */
export function isTrusted(folder: string, asksForTrust: boolean, site: Site): boolean {
  const { env, files } = site.machine;
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || !asksForTrust) return true;
  const file = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || `${userFolder(site.machine)}/trustedFolders.json`;
  const real = (path: string): string => realPath(path, files) ?? path;
  const [longest] = Object.entries(fieldsOf(valueIn(textAt(file, site))))
    .filter(([path, level]) => isWithin(real(folder), real(level === "TRUST_PARENT" ? parentOf(path) : path)))
    .sort(([left], [right]) => right.length - left.length);
  return longest?.[1] === "TRUST_FOLDER" || longest?.[1] === "TRUST_PARENT";
}
