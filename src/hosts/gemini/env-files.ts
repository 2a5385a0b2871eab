// Gemini CLI fills its environment from the nearest `.env`, which an agent may edit.
import type { Machine } from "../../model/files";
import { foldersUpFrom } from "../../model/path";

const MAX_BYTES = 16 * 1024 * 1024;

/** How `run` names the stage. In CI, Gemini CLI hands a hook few variables but those with this prefix. */
export const RUN_STAGE_VARIABLE = "GEMINI_CLI_STAGEFENCE_STAGE";

export interface EnvSetting {
  readonly file: string;
  readonly variable: string;
}

/** The first of `variables` that is set by a file which Gemini CLI may load when it starts in `folder`. */
export function setByEnvFile(variables: readonly string[], folder: string, machine: Machine): EnvSetting | undefined {
  if (variables.length === 0) return undefined;
  const assignment = new RegExp(`^\\s*(?:export\\s+)?(${variables.join("|")})\\s*[=:]`, "m");
  const folders = [...foldersUpFrom(folder), machine.home];
  for (const file of folders.flatMap((above) => [`${above}/.gemini/.env`, `${above}/.env`])) {
    const variable = assignment.exec(machine.files.text(file, MAX_BYTES) ?? "")?.[1];
    if (variable !== undefined) return { file, variable };
  }
  return undefined;
}
