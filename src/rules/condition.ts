import { branchAt, UNKNOWN_BRANCH } from "../git/refs";
import { findGitEntry } from "../git/repository";
import type { CommandState, Effect } from "../model/effect";
import { realPath } from "../model/path";
import { literal, prefixOf, showWord, textOf, type Word } from "../model/word";
import { gradeValue } from "./glob";
import { type Grade, type MatchContext, surer, weaker } from "./grade";
import { gradeFolder } from "./path/match";
import type { Condition, Rule } from "./rule";

/** How far conditions hold. */
export interface Weighing {
  /** `likely` when a value cannot be known: that fires a deny, and grants nothing. */
  readonly grade: Grade;
  /** As a clause: `branch is main`. */
  readonly fact: string;
}

/** A rule's conditions, in each state that the effect may happen in: `cd x; make` has two. */
export function weighConditions(rule: Rule, effect: Effect, context: MatchContext): Weighing[] {
  const { states } = effect.origin;
  return (states?.length ? states : [stateOfCall(context)]).map((state) => {
    const each = (rule.when ?? []).map((condition) =>
      weigh(condition, valuesOf(condition.subject, rule, effect, state, context), context),
    );
    const grade = each.reduce<Grade>((all, one) => weaker(all, one.grade), "always");
    const telling = grade === "never" ? each.filter((one) => one.grade === "never") : each;
    return { grade, fact: telling.map(({ fact }) => fact).join(" and ") };
  });
}

/** A deny or ask rule fires if its conditions hold in any state. */
export function surestWeighing(rule: Rule, effect: Effect, context: MatchContext): Weighing {
  return weighConditions(rule, effect, context).reduce((left, right) =>
    surer(left.grade, right.grade) === left.grade ? left : right,
  );
}

function weigh({ subject, globs }: Condition, values: readonly Word[], context: MatchContext): Weighing {
  const gradeOne = (glob: string, value: Word): Grade => {
    if (subject === "cwd") return gradeFolder(glob, value, context);
    return gradeValue(glob, value, subject === "target");
  };
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const ruledOut = globs.flatMap((glob) => (glob.startsWith("!") ? [glob.slice(1)] : []));
  const gradeAll = (value: Word): Grade => {
    const best = (list: readonly string[]): Grade => list.map((glob) => gradeOne(glob, value)).reduce(surer, "never");
    return weaker(wanted.length > 0 ? best(wanted) : "always", OPPOSITE[best(ruledOut)]);
  };
  // With no value at all, `!main` holds and `main` does not.
  const grade = values.map(gradeAll).reduce(surer, values.length + wanted.length === 0 ? "always" : "never");
  if (values.length === 0) return { grade, fact: `${subject} is not set` };
  if (grade === "likely") return { grade, fact: `${subject} is only known at run time` };
  // A variable may hold a secret, and this is shown and logged.
  if (subject.startsWith("$"))
    return { grade, fact: `${subject} ${grade === "never" ? "does not match" : "matches"} ${globs.join(" or ")}` };
  return { grade, fact: `${subject} is ${values.map(showWord).join(", ")}` };
}

const OPPOSITE: Readonly<Record<Grade, Grade>> = {
  always: "never",
  likely: "likely",
  possible: "likely",
  never: "always",
};

function valuesOf(
  subject: Condition["subject"],
  rule: Rule,
  effect: Effect,
  state: CommandState,
  context: MatchContext,
): readonly Word[] {
  const some = (value: Word | undefined): Word[] => (value ? [value] : []);
  switch (subject) {
    case "cwd":
      return [state.cwd];
    case "branch":
      return some(branchOf(rule, effect, state, context));
    case "access":
      return some(effect.kind === "run" ? effect.access : undefined);
    case "target":
      return (effect.kind === "run" && effect.targets) || [];
    default:
      return some(state.variable(subject.slice(1)));
  }
}

/** For a tool that is no shell. */
function stateOfCall({ root, cwd = root, machine }: MatchContext): CommandState {
  return {
    cwd: literal(cwd),
    variable: (name) => (machine.env[name] === undefined ? undefined : literal(machine.env[name])),
    branch: () => branchAt(cwd, machine.files),
  };
}

/** A file is on the branch of its own work tree, wherever the command stands. */
function branchOf(rule: Rule, effect: Effect, state: CommandState, { machine }: MatchContext): Word | undefined {
  if (effect.kind !== "read" && effect.kind !== "write") return state.branch();
  const { files } = machine;
  const path = prefixOf(effect.real);
  const cwd = textOf(state.cwd);
  if (!path.startsWith("/")) return cwd === undefined ? UNKNOWN_BRANCH : state.branch();
  const repository = findGitEntry(path, files);
  // A bare `Edit` on main keeps work off main, which a file in /tmp is not. A rule that names such a file means it.
  if (repository === undefined) return rule.kind === "tool" && textOf(effect.real) ? undefined : state.branch();
  const isOwn = cwd === undefined || repository === findGitEntry(realPath(cwd, files) ?? cwd, files);
  return isOwn ? state.branch() : branchAt(path, files);
}
