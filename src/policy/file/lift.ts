import { covers } from "../../rules/covers";
import type { Rule } from "../../rules/rule";
import { changesFiles } from "../../rules/tools";
import { BUILT_IN } from "./built-in";

/** A command is part of `Publish` when its spec says so, which only a real call can show. */
function holds(rule: Rule, lift: Rule): boolean {
  if (rule.kind === "tool" && lift.kind === "path") return changesFiles(rule.tool) && lift.access === "write";
  return covers(rule, lift) || (rule.kind === "publish" && lift.kind === "command");
}

/** Not every rule beneath it: lifting `Bash(git push:*)` leaves a ban on forced pushes. */
function isNamedBy(rule: Rule, lift: Rule): boolean {
  return covers(lift, rule) && (lift.kind === "tool" || covers(rule, lift));
}

export function answersTo(rule: Rule, lift: Rule): boolean {
  return rule.source.file === BUILT_IN && (isNamedBy(rule, lift) || holds(rule, lift));
}

/** Drops each built-in deny that a lift names. A lift that names only part of one becomes an exception to it. */
export function withLifts(deny: readonly Rule[], lifts: readonly Rule[]): Rule[] {
  return deny.flatMap((rule) => {
    const own = lifts.filter((lift) => answersTo(rule, lift));
    if (own.length === 0) return [rule];
    return own.some((lift) => isNamedBy(rule, lift)) ? [] : [{ ...rule, except: [...(rule.except ?? []), ...own] }];
  });
}
