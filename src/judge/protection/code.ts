// Python, JavaScript and PowerShell are never interpreted. But code that both quotes a file of the fence and has a
// call that changes files is evidence enough to ask a person.

const WRITING_CALL =
  /,\s*(?:mode\s*=\s*)?["'](?:[wax]|r\+|>)[bt+>]*["']|write_?(?:text|bytes|file)|appendFile|copyFile|File\.(?:write|delete)|file_put_contents|shutil\.|os\.(?:remove|replace)|\b(?:unlink|rename|rm|cp|truncate)(?:Sync)?\(/i;
const WRITING_CMDLET = /\b(?:(?:Set|Add|Clear)-Content|Out-File|(?:Remove|Move|Rename|New|Copy)-Item)\b/i;

/** The paths that inline code may change, if it mentions one of the `names` at all. */
export function pathsChangedBy(code: string, names: readonly string[]): string[] {
  const text = code.toLowerCase();
  if (!names.some((name) => text.includes(name))) return [];
  if (WRITING_CMDLET.test(code)) return code.replaceAll("\\", "/").split(/[\s"';]+/);
  return WRITING_CALL.test(code) ? (code.match(/(?<=["'])[^\s"']+(?=["'])/g) ?? []) : [];
}
