// What loads and can have no effect.
import { didYouMean } from "../../model/spelling";
import { covers, shadows } from "../../rules/covers";
import { matchesGlob } from "../../rules/glob";
import { onlyRules } from "../../rules/only";
import { type Condition, isAbout, isUnqualified, type Rule, showRule } from "../../rules/rule";
import { agentKey } from "../../rules/tool/pattern";
import { BUILT_IN, isBundled } from "../file/built-in";
import type { Policy, Stage } from "../policy";
import type { LintFinding } from "./finding";
import { grantsEdits } from "./grants";

function idle(rule: Rule | undefined, message: string, fix: string): LintFinding {
  return { rule, kind: "no-effect", message, fix };
}

export function idleInPolicy({ organisation, stageNames }: Policy): LintFinding[] {
  const keys = (organisation?.idleKeys ?? []).map((key) => {
    const message = `"${key}" has no effect in ${organisation?.file}: an organisation's policy always enforces its top-level "deny" and "ask", and nothing else.`;
    return idle(undefined, message, "Remove it, or move it to a package that the projects extend.");
  });
  const twins = stageNames.flatMap((stage): LintFinding[] => {
    const first = stageNames.find((other) => agentKey(other) === agentKey(stage));
    if (first === stage) return [];
    const message = `The stage "${stage}" is another stage than "${first}", so its rules do not hold there.`;
    return [
      {
        stage,
        kind: "near-name",
        message,
        fix: `To add to that stage, spell it "${first}". Otherwise give it a name of its own.`,
      },
    ];
  });
  return [...keys, ...twins];
}

/** The bare rule of a rule's kind. */
function kindOf(rule: Rule): string | undefined {
  return onlyRules([rule])[0]?.tool;
}

/** Whether an allow rule can be about the same effect as a deny rule. */
function mayMeet(denied: Rule, exception: Rule): boolean {
  const [kind, other] = [kindOf(denied), kindOf(exception)];
  if (denied.tool.includes("*") || exception.tool.includes("*")) return true;
  if (kind === "Bash" || kind === "Publish") return ["Bash", "Publish", "Push", "Network"].includes(other ?? "");
  return kind === other || [kind, other].sort().join() === "Network,WebFetch";
}

const ACCESSES = ["read", "secret", "change", "local"];

function idleCondition(rule: Rule, { subject, globs }: Condition): LintFinding[] {
  const never = (why: string, fix: string): LintFinding[] => [
    idle(rule, `${showRule(rule)} never applies: ${why}.`, fix),
  ];
  if ((subject === "access" || subject === "target") && !isAbout(rule, "run")) {
    return never(`only a command has "${subject}"`, "Remove the condition, or write a Bash rule.");
  }
  if (globs.some((glob) => glob.startsWith("!"))) return [];
  if (subject === "access" && !globs.some((glob) => ACCESSES.some((access) => matchesGlob(glob, access)))) {
    return never("no command has that access", `Write ${ACCESSES.join(", or ")}.`);
  }
  const quoted = globs.find((glob) => /^["'\u2018\u201C]/.test(glob));
  return quoted === undefined ? [] : never(`the quotes of ${quoted} are part of the value`, "Remove them.");
}

export function idleInRule(rule: Rule, list: readonly Rule[]): LintFinding[] {
  return [...(rule.when ?? []).flatMap((condition) => idleCondition(rule, condition)), ...idleExceptions(rule, list)];
}

function idleExceptions(rule: Rule, list: readonly Rule[]): LintFinding[] {
  if (rule.isOnly || isBundled(rule.source.file) || !rule.except) return [];
  const whole = rule.except.find((exception) => covers(exception, rule));
  if (whole)
    return [
      idle(rule, `${rule.text} never fires, because its exception ${whole.text} covers it.`, "Narrow the exception."),
    ];
  const wider = list.find((other) => isUnqualified(other) && covers(other, rule));
  if (wider) {
    const fix =
      wider.source.file === BUILT_IN
        ? `Add "lift": ["${wider.text}"] to the stage.`
        : `Give ${wider.text} the same exception.`;
    return [idle(rule, `The exception in ${showRule(rule)} spares nothing, because ${wider.text} has none.`, fix)];
  }
  // One entry's rules share their exceptions, each of which may be meant for only one of them.
  const siblings = list.filter(({ except }) => except === rule.except);
  return rule.except
    .filter((exception) => !siblings.some((sibling) => mayMeet(sibling, exception)))
    .map((exception) =>
      idle(
        exception,
        `${exception.text} is no exception to ${rule.text}: they are about different things.`,
        "Write the exception for the same tool.",
      ),
    );
}

export function idleInStage(stage: Stage, stages: readonly Stage[]): LintFinding[] {
  const liftable = stage.deny.filter(({ source }) => source.file === BUILT_IN).map(({ text }) => text);
  const lifts = stage.idleLifts.flatMap((lift) => {
    const mayPublish = stage.deny.some(({ kind, except }) => kind === "publish" && except?.includes(lift));
    const isMistyped = liftable.some((text) => sortedLetters(text) === sortedLetters(lift.text));
    if (mayPublish && !isMistyped && !stage.deny.some((rule) => covers(rule, lift))) return [];
    const holder = stage.deny.find((rule) => covers(rule, lift));
    const why = holder
      ? `${holder.text} comes from ${holder.source.file}, and only a built-in stage's deny can be lifted`
      : "no built-in deny of this stage has that name";
    return idle(
      lift,
      `Lifting ${lift.text} has no effect: ${why}.`,
      `${holder ? "" : didYouMean(lift.text, liftable)}Remove it, or correct it.`,
    );
  });
  return [...lifts, ...idleGrants(stage, stages), ...ungrantedOnly(stage)];
}

/** Where all is allowed anyway, an allow rule can only vouch for a script, or approve a call that nobody could. */
function idleGrants(stage: Stage, stages: readonly Stage[]): LintFinding[] {
  const isOpen = (each: Stage): boolean => each.default === "allow" && each.opaque === "allow" && !each.unattended;
  return stage.allow
    .filter((rule) => !isBundled(rule.source.file) && !mayVouch(rule))
    .filter((rule) => stages.every((other) => isOpen(other) || !other.allow.includes(rule)))
    .filter((rule) => ![...stage.deny, ...stage.ask].some((other) => shadows(other, rule)))
    .map((rule) =>
      idle(
        rule,
        `${rule.text} has no effect, because this stage allows whatever it does not deny.`,
        `To deny the rest of its kind, move it from "allow" to "only". To deny all else, set "default": "deny".`,
      ),
    );
}

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|nr|make|just|task|mise|(ba|z|da)?sh|source|\.)$|\//;

function mayVouch(rule: Rule): boolean {
  return rule.kind === "command" && RUNS_SCRIPTS.test(rule.pattern.words[0] ?? "");
}

function ungrantedOnly({ deny, allow, ask, default: fallback }: Stage): LintFinding[] {
  if (fallback !== "deny") return [];
  return deny
    .filter((rule) => rule.isOnly && rule.tool === "Edit" && ![...allow, ...ask].some(grantsEdits))
    .map((rule) =>
      idle(
        rule,
        `${rule.text} has no effect: "only" grants nothing, and this stage allows no edit.`,
        'Move it from "only" to "allow".',
      ),
    );
}

function sortedLetters(text: string): string {
  return [...text].sort().join("");
}
