import type { Rule, Target } from "./rule";
import { targetOf } from "./target";
import { changesFiles, takesCommand, takesPath } from "./tools";

/** The bare rule that takes in everything of a rule's kind. */
function kindOf({ tool }: Rule): string {
  if (takesPath(tool)) return changesFiles(tool) ? "Edit" : "Read";
  return tool.startsWith("mcp__") ? "mcp__*" : takesCommand(tool) ? "Bash" : tool;
}

/** A stage's `only` list as deny rules: for each kind, all of that kind except what the list names. */
export function onlyRules(list: readonly Rule[]): Rule[] {
  return list.flatMap((first, index) => {
    const tool = kindOf(first);
    if (list.findIndex((rule) => kindOf(rule) === tool) < index) return [];
    const except = list.filter((rule) => kindOf(rule) === tool);
    const target: Target = targetOf(tool, undefined);
    const text = `only ${except.map((rule) => rule.text).join(", ")}`;
    return [
      {
        ...target,
        text,
        tool,
        except,
        isOnly: true,
        reason: "Anything else of that kind is denied.",
        source: first.source,
      },
    ];
  });
}
