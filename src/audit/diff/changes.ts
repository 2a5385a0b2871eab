// What differs between two policies, and which way each difference goes. In doubt, it counts as looser.

import { isStricter, type Verdict } from "../../model/verdict";
import { BUILT_IN } from "../../policy/file/built-in";
import type { Policy, SandboxSettings, Stage } from "../../policy/policy";
import { covers } from "../../rules/covers";
import { isAbout, type Rule, showRule } from "../../rules/rule";
import { DEFAULT_MEGABYTES } from "../log/writer";

export type Direction = "looser" | "stricter" | "neutral";

export interface Change {
  readonly direction: Direction;
  /** `deny Bash(git push:*) dropped`, `mode: enforce → audit`. */
  readonly text: string;
  /** The stages that it is made in, or inherited by. None for the top level. */
  readonly stages: readonly string[];
}

type Difference = Omit<Change, "stages">;
type Lists = Partial<Record<Verdict, readonly Rule[]>>;

interface Pair<Value> {
  readonly before: Value;
  readonly after: Value;
}

export function policyChanges(policies: Pair<Policy>): Change[] {
  const { before, after } = policies;
  const byText = new Map<string, Change>();
  for (const name of union(before.stageNames, after.stageNames)) {
    for (const difference of namedStageDifferences(name, policies)) {
      const key = `${difference.direction} ${difference.text}`;
      byText.set(key, { ...difference, stages: [...(byText.get(key)?.stages ?? []), name] });
    }
  }
  return [...topLevelDifferences(policies).map((difference) => ({ ...difference, stages: [] })), ...byText.values()];
}

function union(left: Iterable<string>, right: Iterable<string>): string[] {
  return [...new Set([...left, ...right])];
}

function setting<Value>(name: string, before: Value, after: Value, isLooser: boolean): Difference[] {
  if (before === after) return [];
  return [{ direction: isLooser ? "looser" : "stricter", text: `${name}: ${before ?? "none"} → ${after ?? "none"}` }];
}

/** For lists in which each entry opens something. */
function openings(name: string, before: readonly string[], after: readonly string[]): Difference[] {
  return union(before, after).flatMap((entry): Difference[] => {
    if (!before.includes(entry)) return [{ direction: "looser", text: `${name} ${entry} added` }];
    return after.includes(entry) ? [] : [{ direction: "stricter", text: `${name} ${entry} dropped` }];
  });
}

function topLevelDifferences(policies: Pair<Policy>): Difference[] {
  const { before, after } = policies;
  const choice = (name: string, pick: (policy: Policy) => string | undefined): Difference[] =>
    setting(name, pick(before), pick(after), isLooserChoice(pick(before), pick(after), policies));
  const delegates = (policy: Policy, agent: string): readonly string[] => policy.agents.get(agent)?.delegates ?? [];
  const kept = before.log.maxMegabytes ?? DEFAULT_MEGABYTES;
  const keptNow = after.log.maxMegabytes ?? DEFAULT_MEGABYTES;
  return [
    ...setting("mode", before.mode, after.mode, after.mode === "audit"),
    ...choice("defaultStage", (policy) => policy.defaultStage),
    ...union(before.modes.keys(), after.modes.keys()).flatMap((mode) =>
      choice(`the stage of mode "${mode}"`, (policy) => policy.modes.get(mode)),
    ),
    ...union(before.agents.keys(), after.agents.keys()).flatMap((agent) => [
      ...choice(`the stage of agent "${agent}"`, (policy) => policy.agents.get(agent)?.stage),
      ...openings(`agent "${agent}": delegate`, delegates(before, agent), delegates(after, agent)),
    ]),
    ...ruleDifferences(policies, {}),
    ...sandboxDifferences(before.sandbox, after.sandbox),
    ...(["settings", "frontmatter"] as const).flatMap((key) =>
      setting(`inherit.${key}`, before.inherit[key], after.inherit[key], !after.inherit[key]),
    ),
    // A description can call a program harmless, and its absence can hide what a program does.
    ...union(Object.keys(before.programs), Object.keys(after.programs))
      .filter((name) => JSON.stringify(before.programs[name]) !== JSON.stringify(after.programs[name]))
      .map((name): Difference => ({ direction: "looser", text: `the description of program "${name}" changed` })),
    ...setting("log.folder", before.log.folder, after.log.folder, true),
    ...setting("log.maxMegabytes", kept, keptNow, keptNow < kept),
  ];
}

/** Whether putting one stage in another's place lets anything more through. */
function isLooserChoice(from: string | undefined, to: string | undefined, { before, after }: Pair<Policy>): boolean {
  if (to === undefined) return true;
  // Where no stage was, an unattended one starts to approve calls.
  if (from === undefined) return after.stage(to).unattended;
  const stages = { before: before.stage(from), after: after.stage(to) };
  return stageDifferences(stages, after).some(({ direction }) => direction === "looser");
}

/** A new stage binds nobody until it is chosen, and choosing one that is gone blocks every call. */
function namedStageDifferences(name: string, { before, after }: Pair<Policy>): Difference[] {
  if (!before.stageNames.includes(name)) return [{ direction: "neutral", text: "stage added" }];
  if (!after.stageNames.includes(name)) return [{ direction: "neutral", text: "stage dropped" }];
  const inherited = sandboxDifferences(before.sandbox, after.sandbox).map(({ text }) => text);
  const differences = stageDifferences({ before: before.stage(name), after: after.stage(name) }, after);
  return differences.filter(({ text }) => !inherited.includes(text));
}

function stageDifferences(stages: Pair<Stage>, policy: Policy): Difference[] {
  const { before, after } = stages;
  // What used to pass by default gains nothing from a rule that allows it.
  const wasOpen = before.default === "allow" && after.default !== "allow" && !after.unattended;
  const differences = [
    ...setting("default", before.default, after.default, isStricter(before.default, after.default)),
    ...setting("opaque", before.opaque, after.opaque, isStricter(before.opaque, after.opaque)),
    ...setting("readOnlyCommands", before.readOnlyCommands, after.readOnlyCommands, after.readOnlyCommands && !wasOpen),
    // On, it approves calls with no prompt. Off, an `ask` no longer denies.
    ...setting("unattended", before.unattended, after.unattended, true),
    ...sandboxDifferences(before.sandbox, after.sandbox),
  ];
  return [...differences, ...ruleDifferences(stages, policy, wasOpen)];
}

/** The sandbox runs commands that were refused without it. */
function sandboxDifferences(before?: SandboxSettings | false, after?: SandboxSettings | false): Difference[] {
  if (!before || !after) return setting("sandbox", before ? "on" : "off", after ? "on" : "off", Boolean(after));
  return (["read", "write", "env", "trustHooks"] as const).flatMap((key) =>
    openings(`sandbox.${key}`, before[key], after[key]),
  );
}

function describe(list: Verdict, rule: Rule): string {
  return rule.isOnly ? `only ${rule.except?.map(showRule).join(", ")}` : `${list} ${showRule(rule)}`;
}

/** Whether `wide` surely applies wherever `narrow` does, with their conditions and exceptions. */
function holdsAllOf(wide: Rule, narrow: Rule): boolean {
  const isSpared = (exception: Rule): boolean => narrow.except?.some((other) => holdsAllOf(other, exception)) ?? false;
  const isAsOften = wide.when === undefined || JSON.stringify(wide.when) === JSON.stringify(narrow.when);
  return covers(wide, narrow) && isAsOften && (wide.except ?? []).every(isSpared);
}

/** Any command may lead to another, and two rules about files are not told apart. */
function mayOverlap(left: Rule, right: Rule): boolean {
  const kindsOf = (rule: Rule): string[] => [
    ...(["run", "read", "write"] as const).filter((kind) => isAbout(rule, kind)),
    ...(rule.kind === "push" || rule.kind === "network" ? ["run"] : []),
  ];
  return covers(left, right) || covers(right, left) || kindsOf(left).some((kind) => kindsOf(right).includes(kind));
}

/** `outer` is the top level, whose rules hold in every stage. */
function ruleDifferences(lists: Pair<Lists & { default?: Verdict }>, outer: Lists, wasOpen = false): Difference[] {
  const { before, after } = lists;
  const isAmong = (rule: Rule, ...others: (readonly Rule[] | undefined)[]): boolean =>
    others.some((rules) => rules?.some((other) => holdsAllOf(other, rule)));
  const isRefusedAnyway = (rule: Rule): boolean =>
    after.default === "deny" &&
    ![after.allow, after.ask].some((rules) => rules?.some((other) => mayOverlap(rule, other)));
  const ifDropped = (list: Verdict, rule: Rule): Direction => {
    if (list === "allow") return isAmong(rule, after.allow) ? "neutral" : "stricter";
    // A team's rule may ban a command that only reads, which needs no grant. A built-in one bans acts.
    if (rule.source.file === BUILT_IN && isRefusedAnyway(rule)) return "neutral";
    const asks = list === "ask" ? [after.ask, outer.ask] : [];
    return isAmong(rule, after.deny, outer.deny, ...asks) ? "neutral" : "looser";
  };
  const ifAdded = (list: Verdict, rule: Rule): Direction => {
    if (isAmong(rule, before[list])) return "neutral";
    if (list === "allow") return wasOpen ? "neutral" : "looser";
    // Under a default of deny, an ask rule offers the person what was refused.
    return list === "ask" && before.default === "deny" && !isAmong(rule, before.allow) ? "looser" : "stricter";
  };
  return (["deny", "ask", "allow"] as const).flatMap((list) => {
    const missingFrom = (others: Lists, own: Lists): Rule[] => {
      const texts = new Set(others[list]?.map((rule) => describe(list, rule)));
      return (own[list] ?? []).filter((rule) => !texts.has(describe(list, rule)));
    };
    return [
      ...missingFrom(after, before).map((rule) => ({
        direction: ifDropped(list, rule),
        text: `${describe(list, rule)} dropped`,
      })),
      ...missingFrom(before, after).map((rule) => ({
        direction: ifAdded(list, rule),
        text: `${describe(list, rule)} added`,
      })),
    ];
  });
}
