import type { Grade } from "../judge/layer";
import type { Effect, PathEffect } from "../model/effect";
import type { Rule } from "../policy/policy";
import { gradeCommand, grantsCommand, grantsThroughWrapper, matchesCommandText } from "./command/match";
import { commandPattern } from "./command/pattern";
import type { MatchContext } from "./grade";
import { gradePath, grantsPath } from "./path/match";
import { gradeTool, namesTool } from "./tool/match";
import { READ_TOOLS, WRITE_TOOLS } from "./tools";

export function isCommandRule({ tool, specifier }: Rule): boolean {
  return tool === "Bash" || tool === "*" || (tool === "Monitor" && specifier !== undefined);
}

/** `Bash(curl * | sh)` and `Bash(*DROP TABLE*)` speak of text that no single command has. */
function isTextRule(rule: Rule): boolean {
  return isCommandRule(rule) && /^\*|[|;&<>]/.test(rule.specifier ?? "");
}

/** `Edit` is any change to a file, and so is `Write(path)`; a bare `Write` is that tool alone. Likewise for reads. */
export function coversAccess(rule: Rule, { kind, tool }: Pick<PathEffect, "kind" | "tool">): boolean {
  if (rule.specifier !== undefined) return (kind === "read" ? READ_TOOLS : WRITE_TOOLS).includes(rule.tool);
  return (
    rule.tool === (kind === "read" ? "Read" : "Edit") ||
    rule.tool === "*" ||
    (tool !== undefined && namesTool(rule, tool))
  );
}

/** How surely a deny or ask rule matches an effect. */
export function gradeOf(rule: Rule, effect: Effect, context: MatchContext): Grade {
  const isBare = rule.specifier === undefined;
  switch (effect.kind) {
    case "run":
      if (!isCommandRule(rule)) return "never";
      return isBare ? "always" : gradeCommand(commandPattern(rule, context), effect, context);
    case "read":
    case "write":
      if (!coversAccess(rule, effect)) return "never";
      return isBare ? "always" : gradePath(rule, effect, context);
    case "tool":
      if (!effect.texts) return gradeTool(rule, effect);
      if (isBare) return isCommandRule(rule) || namesTool(rule, effect.name) ? "always" : "never";
      return isTextRule(rule) && matchesCommandText(commandPattern(rule, context), effect.texts) ? "always" : "never";
    case "unknown":
      return isCommandRule(rule) || coversAccess(rule, { kind: "write" }) || coversAccess(rule, { kind: "read" })
        ? "possible"
        : "never";
  }
}

/** Whether an allow rule grants an effect, whatever its holes turn out to be. */
export function grants(rule: Rule, effect: Effect, context: MatchContext): boolean {
  const isBare = rule.specifier === undefined;
  switch (effect.kind) {
    case "run": {
      if (!isCommandRule(rule) || isBare) return isCommandRule(rule);
      const pattern = commandPattern(rule, context);
      return grantsCommand(pattern, effect) || grantsThroughWrapper(pattern, effect);
    }
    case "read":
    case "write":
      return coversAccess(rule, effect) && (isBare || grantsPath(rule, effect, context));
    case "tool":
      return gradeTool(rule, effect) === "always";
    case "unknown":
      return isBare && (isCommandRule(rule) || rule.tool === effect.origin.via[0]?.name);
  }
}
