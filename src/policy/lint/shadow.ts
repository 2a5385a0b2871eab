import { changesFiles, takesCommand, takesPath } from "../../rules/tools";
import type { Rule } from "../policy";

/** A command rule's text before its final `:*` or ` *`. Nothing for an exact rule. */
export function commandPrefix(specifier: string): string | undefined {
  return /^(.*)[: ]\*$/s.exec(specifier)?.[1];
}

/** Whether `wide` surely matches all that `narrow` does. It goes by their text, and says no when in doubt. */
export function covers(wide: Rule, narrow: Rule): boolean {
  if (!coversTool(wide, narrow)) return false;
  if (wide.specifier === undefined || wide.specifier === narrow.specifier) return true;
  if (narrow.specifier === undefined) return false;
  if (takesCommand(wide.tool)) return coversCommand(wide.specifier, narrow.specifier);
  return takesPath(wide.tool) && coversPath(wide.specifier, narrow.specifier);
}

function coversTool(wide: Rule, narrow: Rule): boolean {
  if (wide.tool === narrow.tool) return true;
  if (changesFiles(wide.tool)) return changesFiles(narrow.tool) && (wide.tool === "Edit" || !!wide.specifier);
  if (wide.tool.endsWith("*")) return `${narrow.tool}__`.startsWith(wide.tool.slice(0, -1));
  return wide.tool.startsWith("mcp__") && narrow.tool.startsWith(`${wide.tool}__`);
}

function coversCommand(wide: string, narrow: string): boolean {
  const prefix = commandPrefix(wide);
  const command = commandPrefix(narrow) ?? narrow;
  if (prefix !== undefined) return `${command} `.startsWith(`${prefix} `);
  return wide.endsWith("*") && command.startsWith(wide.slice(0, -1));
}

function coversPath(wide: string, narrow: string): boolean {
  const unanchored = (path: string): string => path.replace(/^\.?\/(?!\/)/, "");
  const isInProject = !/^(~\/|\/\/)/.test(narrow);
  if (wide === "**") return isInProject;
  const folder = unanchored(wide).replace(/\/(\*\*)?$/, "");
  // A name with no slash matches at any depth, so no anchored folder holds all of it.
  if (narrow.includes("/") && `${unanchored(narrow)}/`.startsWith(`${folder}/`)) return true;
  const name = wide.replace(/^\*\*\//, "");
  if (name.includes("/") || !isInProject) return false;
  return /^\*[^*?[]+$/.test(name) ? narrow.endsWith(name.slice(1)) : narrow.split("/").includes(name);
}
