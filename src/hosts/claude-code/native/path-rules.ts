// Where Claude Code's reading of a path rule depends on more than its text: on the rules around it, and on the folder.

import { baseName } from "../../../model/path";
import { HOLE_MARK, unflatten } from "../../../model/word";
import { gradeValue } from "../../../rules/glob";
import { foldPath } from "../../../rules/path/pattern";
import type { Rule, RuleOf } from "../../../rules/rule";
import { targetOf } from "../../../rules/target";

type PathRule = RuleOf<"path">;

function isRelative(rule: Rule): rule is PathRule {
  return rule.kind === "path" && rule.pattern.anchor === "project";
}

/** The client drops a leading `./` and a trailing `/**`, and reads the rest as a line of a .gitignore. */
function asIgnoreLine({ specifier }: PathRule): string {
  return specifier.replace(/^\.\//, "").replace(/(?<=.)\/(?:\*\*)?$/, "");
}

function withSpecifier(rule: Rule, specifier: string): Rule {
  const { wider: _, ...rest } = rule as PathRule;
  return { ...rest, ...targetOf(rule.tool, specifier, true) };
}

/** An exception is matched as an allow rule is, in its own letter case, but the client's negation ignores case. */
function inAnyCase(rule: Rule): Rule {
  if (rule.kind !== "path") return rule;
  const { pattern } = rule;
  return { ...rule, pattern: { ...pattern, matches: (path) => pattern.matchesFolded(foldPath(path)) } };
}

/**
 * The earlier rules of a deny list, after a `Read(!name)`. As in a .gitignore, that spares the file itself, but
 * nothing inside a folder that stays denied.
 */
export function sparing(earlier: readonly Rule[], negated: Rule): Rule[] {
  if (!isRelative(negated)) return [...earlier];
  const spared = asIgnoreLine(negated);
  const anyDepth = (line: string): string => (line.includes("/") ? line : `**/${line}`);
  return earlier.flatMap((rule) => {
    if (!isRelative(rule) || rule.access !== negated.access) return [rule];
    const denied = asIgnoreLine(rule);
    const [left = "", right = ""] = [denied, spared].map((line) =>
      baseName(line)
        .replace(/\?|\[.*?\]/g, "*")
        .toLowerCase(),
    );
    if (gradeValue(left, unflatten(right.replaceAll("*", HOLE_MARK))) === "never") return [rule];
    const except = (line: string): Rule[] => [...(rule.except ?? []), inAnyCase(withSpecifier(negated, line))];
    return [
      { ...rule, except: except(anyDepth(spared)) },
      { ...withSpecifier(rule, `${anyDepth(denied)}/*`), except: except(`${anyDepth(spared)}/*`) },
    ];
  });
}

/** Relative rules count from where the client started, and from where its shell now stands. */
export function anchoredAt(rules: readonly Rule[], folders: readonly string[], root: string): Rule[] {
  return rules.flatMap((rule) =>
    isRelative(rule) ? [...new Set(folders)].map((folder) => (folder === root ? rule : moved(rule, folder))) : [rule],
  );
}

function moved(rule: Rule, anchor: string): Rule {
  if (rule.kind !== "path") return rule;
  return {
    ...rule,
    source: { ...rule.source, anchor },
    pattern: { ...rule.pattern, anchor: "source" },
    wider: rule.wider && { ...rule.wider, anchor: "source" },
    except: rule.except?.map((spared) => moved(spared, anchor)),
  };
}
