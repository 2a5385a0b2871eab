// Python, JavaScript and PowerShell are never interpreted. But code that both quotes a file of the fence and has a
// call that changes files is evidence enough to ask a person.
import type { Effect } from "../../model/effect";
import { baseName } from "../../model/path";
import { flatten } from "../../model/word";

const INTERPRETER = /^(?:python[\d.]*|node|nodejs|bun|deno|ruby|perl|php|pwsh|powershell)$/;

const WRITING_CALL =
  /,\s*(?:mode\s*=\s*)?["'](?:[wax]|r\+|>)[bt+>]*["']|write_?(?:text|bytes|file)|appendFile|copyFile|File\.(?:write|delete)|file_put_contents|shutil\.|os\.(?:remove|replace)|\b(?:unlink|rename|rm|cp|truncate)(?:Sync)?\(/i;
const WRITING_CMDLET = /\b(?:(?:Set|Add|Clear)-Content|Out-File|(?:Remove|Move|Rename|New|Copy)-Item)\b/i;

/** The code that an effect hands to an interpreter. A heredoc or a pipe is in the whole `command`, not in its words. */
function codeOf(effect: Effect, command: string): string {
  if (effect.kind !== "run" || !INTERPRETER.test(baseName(flatten(effect.argv[0] ?? [])))) return "";
  const args = effect.argv.slice(1).map(flatten);
  return args.every((arg) => arg.startsWith("-")) ? command : args.join(" ");
}

/** The paths that inline code may change. `isPowerShell` says that `command` is such code as a whole. */
export function pathsChangedByCode(effect: Effect, command: string, isPowerShell: boolean): string[] {
  const code = isPowerShell && effect.kind === "unknown" ? command : codeOf(effect, command);
  if (code === "" || !/claude|stagefence/i.test(code)) return [];
  if (WRITING_CMDLET.test(code)) return code.replaceAll("\\", "/").split(/[\s"';]+/);
  return WRITING_CALL.test(code) ? (code.match(/(?<=["'])[^\s"']+(?=["'])/g) ?? []) : [];
}
