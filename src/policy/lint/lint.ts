import type { Verdict } from "../../model/verdict";
import { shadows } from "../../rules/covers";
import { isUnqualified, type Rule } from "../../rules/rule";
import { BUILT_IN } from "../file/built-in";
import type { Policy, Stage } from "../policy";
import type { LintFinding } from "./finding";
import { ruleFlaw } from "./flaws";
import { grantsEdits, isWideGrant } from "./grants";
import { idleInPolicy, idleInRule, idleInStage } from "./idle";

/** What loads, but does not do what its author meant. A rule that several stages inherit is reported once. */
export function lintPolicy(policy: Policy): LintFinding[] {
  const stages = policy.stageNames.map((name) => policy.stage(name));
  const findings = [
    ...[policy, policy.user, policy.organisation].flatMap((each) =>
      each ? [...flawsIn(each.deny, "deny"), ...flawsIn(each.ask, "ask")] : [],
    ),
    ...idleInPolicy(policy),
    // The stage with the fewest rules is the one that the others inherit from.
    ...stages
      .toSorted((left, right) => rulesOf(left).length - rulesOf(right).length)
      .flatMap((stage) => lintStage(stage, stages, policy).map((finding) => ({ ...finding, stage: stage.name }))),
  ];
  return findings.filter(
    ({ rule, kind }, index) =>
      rule === undefined || findings.findIndex((other) => other.rule === rule && other.kind === kind) === index,
  );
}

function rulesOf({ allow, ask, deny }: Stage): Rule[] {
  return [...allow, ...ask, ...deny];
}

function lintStage(stage: Stage, stages: readonly Stage[], policy: Policy): LintFinding[] {
  return [
    ...(["allow", "ask", "deny"] as const).flatMap((verdict) => flawsIn(stage[verdict], verdict)),
    ...shadowedRules(stage, stages, policy),
    ...idleInStage(stage, stages),
    ...wideGrants(stage, policy),
    ...falseReadOnly(stage),
    ...unanswerableAsks(stage, stages),
  ];
}

function flawsIn(rules: readonly Rule[], verdict: Verdict): LintFinding[] {
  return rules.flatMap((rule) => {
    const flaw = rule.isOnly ? undefined : ruleFlaw(rule, verdict, rules);
    const exceptions = flawsIn(rule.except ?? [], "allow");
    return [...(flaw ? [{ ...flaw, rule }] : []), ...(exceptions.length > 0 ? exceptions : idleInRule(rule, rules))];
  });
}

/** The stricter rule that leaves nothing for this allow or ask rule to decide. */
function shadowOf(rule: Rule, stage: Stage, policy: Policy): Rule | undefined {
  const stricter = [
    ...policy.deny,
    ...stage.deny,
    ...(stage.allow.includes(rule) ? [...policy.ask, ...stage.ask] : []),
  ];
  return stricter.find((other) => shadows(other, rule));
}

function shadowedRules(stage: Stage, stages: readonly Stage[], policy: Policy): LintFinding[] {
  return [...stage.allow, ...stage.ask].flatMap((rule): LintFinding[] => {
    const shadow = shadowOf(rule, stage, policy);
    if (shadow === undefined) return [];
    // Taking back what was inherited is how a stage is narrowed.
    const isInherited =
      rule.source.file === BUILT_IN || (rule.source.shared && rule.source.file !== shadow.source.file);
    if (isInherited || stages.some((other) => rulesOf(other).includes(rule) && !shadowOf(rule, other, policy)))
      return [];
    const verdict = [...policy.ask, ...stage.ask].includes(shadow) ? "ask" : "deny";
    const origin = shadow.source.file === rule.source.file ? "" : ` (${shadow.source.file})`;
    const fix =
      shadow.source.file === BUILT_IN
        ? `Add "lift": ["${rule.text}"] to the stage: no allow lifts an inherited deny.`
        : shadow.source.shared
          ? "Remove it, or extend a stage that lacks that rule: no allow lifts an inherited deny."
          : `Remove it, or give ${shadow.text} an "except".`;
    const message = `${rule.text} never applies, because the ${verdict} rule ${shadow.text}${origin} covers it.`;
    return [{ rule, kind: "shadowed", message, fix }];
  });
}

function deniesAllEdits(rules: readonly Rule[]): boolean {
  return rules.some(
    (rule) => isUnqualified(rule) && rule.tool === "Edit" && (rule.kind !== "path" || rule.specifier === "**"),
  );
}

function wideGrants(stage: Stage, policy: Policy): LintFinding[] {
  const grantsNoEdit = stage.default === "deny" && !stage.allow.some(grantsEdits);
  if (!grantsNoEdit && !deniesAllEdits([...policy.deny, ...stage.deny])) return [];
  return stage.allow
    .filter((rule) => !rule.when && isWideGrant(rule, policy.programs) && !shadowOf(rule, stage, policy))
    .map((rule) => ({
      rule,
      kind: "wide-grant",
      message: `${rule.text} grants commands that can change anything, in a stage that denies Edit.`,
      fix: 'Name each subcommand or script that is needed, and use "readOnlyCommands": true for those that only read.',
    }));
}

function falseReadOnly(stage: Stage): LintFinding[] {
  const deniesShell = stage.deny.some(({ tool, kind }) => tool === "Bash" && kind === "tool");
  if (stage.default !== "allow" || deniesShell || !deniesAllEdits(stage.deny)) return [];
  return [
    {
      kind: "not-read-only",
      message:
        "It denies Edit but allows by default, so it is not read-only: any script or build tool may still write.",
      fix: 'Give the stage "extends": "read-only" (and no "default" of "allow"), then allow what else it needs.',
    },
  ];
}

function unanswerableAsks(stage: Stage, stages: readonly Stage[]): LintFinding[] {
  return stage.ask
    .filter((rule) => stages.every((other) => other.unattended || !other.ask.includes(rule)))
    .map((rule) => ({
      rule,
      kind: "unanswerable-ask",
      message: `${rule.text} is an ask rule in an unattended stage, so it always denies.`,
      fix: 'Move it to "deny" or "allow", or set "unattended": false.',
    }));
}
