import { matchesWildcard } from "../model/wildcard";
import type { Stem } from "./command/pattern";
import type { Rule } from "./rule";
import { changesFiles } from "./tools";

/** Whether `wide` surely matches all that `narrow` does. It goes by their text, and says no when in doubt. */
export function covers(wide: Rule, narrow: Rule): boolean {
  if (wide.kind === "network" && narrow.kind === "domain") return matchesWildcard(wide.host, narrow.host);
  if (!coversTool(wide, narrow) || wide.kind === "project") return false;
  if (wide.kind === "tool" || wide.kind === "publish") return true;
  if (!("specifier" in narrow)) return false;
  if (wide.specifier === narrow.specifier) return true;
  switch (wide.kind) {
    case "path":
      return coversPath(wide.specifier, narrow.specifier);
    case "push":
    case "network":
    case "domain":
      return matchesWildcard(wide.specifier, narrow.specifier);
    case "command":
    case "subject":
      return narrow.kind === wide.kind && coversStem(wide.pattern, narrow.pattern);
  }
}

/** Whether a deny or ask rule leaves nothing of another, its exceptions and conditions included. */
export function shadows(stricter: Rule, rule: Rule): boolean {
  const meets = (exception: Rule): boolean =>
    exception.source.dialect !== "bundled" || covers(exception, rule) || covers(rule, exception);
  return !stricter.when && !stricter.except?.some(meets) && covers(stricter, rule);
}

function coversTool(wide: Rule, narrow: Rule): boolean {
  if (wide.tool === narrow.tool) return true;
  if (changesFiles(wide.tool)) return changesFiles(narrow.tool) && (wide.tool === "Edit" || wide.kind === "path");
  if (wide.tool.endsWith("*")) return `${narrow.tool}__`.startsWith(wide.tool.slice(0, -1));
  return wide.tool.startsWith("mcp__") && narrow.tool.startsWith(`${wide.tool}__`);
}

function coversStem(wide: Stem, { stem }: Stem): boolean {
  if (wide.isPrefix) return `${stem} `.startsWith(`${wide.stem} `);
  return wide.stem.endsWith("*") && stem.startsWith(wide.stem.slice(0, -1));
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
