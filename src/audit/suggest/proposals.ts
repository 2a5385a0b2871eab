import { decide } from "../../judge/decide";
import type { Finding } from "../../judge/decision";
import { judgeIn } from "../../judge/rulings";
import { matchContext, type Setting } from "../../judge/setting";
import type { Effect } from "../../model/effect";
import type { Stage } from "../../policy/policy";
import type { MatchContext } from "../../rules/grade";
import type { Rule } from "../../rules/rule";
import { grantOf } from "../../rules/weigh";
import { callText, shorten } from "../log/describe";
import { type Rejudged, recordFor } from "../replay/rejudge";
import { type Need, needOf, partsOf, prefixRule, ruleOf } from "./need";
import { runsProjectCode } from "./programs";
import { type Softening, softeningOf } from "./softenings";

/** These bound the memory for a history of any length. */
const MAX_FAMILIES = 500;
const MAX_FORMS = 10;
/** So many files of one folder earn a rule for the folder. */
const FILES_FOR_FOLDER = 3;
const EXAMPLES = 3;
const EXAMPLE_LENGTH = 300;

export interface Proposal {
  readonly stage: string;
  readonly rule: string;
  readonly calls: number;
  readonly runsProjectCode: boolean;
  readonly examples: readonly string[];
}

/** The refused calls that get no proposal. */
export interface Left {
  /** A deny or ask rule, a guard or an unknown value stops them too. */
  stopped: number;
  /** Only a rule as wide as a shell would allow them. */
  tooWide: number;
  /** There is a rule for them, but it fell outside the bounds of the list. */
  unlisted: number;
}

export interface Suggestions {
  readonly calls: number;
  readonly left: Left;
  readonly proposals: readonly Proposal[];
  readonly softenings: readonly (Softening & { readonly calls: number })[];
}

/** One narrowest rule, with an effect that it grants: a refused one, or a push or a fetch that is part of it. */
interface Form {
  readonly need: Need;
  readonly part: Effect;
  readonly example: string;
  calls: number;
}

interface Family {
  readonly stage: Stage;
  readonly forms: Map<string, Form>;
  /** The leading words that all its commands share. */
  shared: readonly string[];
  calls: number;
}

type Wanted = Pick<Form, "need" | "part"> & { readonly rule: Rule; readonly effect: Effect };

/** An allow rule may also vouch for a variable that makes a command's doings unknown. */
function lacksRule({ basis, rule, effect }: Finding): boolean {
  return basis === "default" || (basis === "opaque" && !rule && effect.kind === "unknown" && !!effect.variable);
}

function widened(stage: Stage, rules: readonly Rule[]): Stage {
  return { ...stage, allow: [...stage.allow, ...rules] };
}

/** Gathers what refused calls lack. No rule is proposed until a second judgement shows that it is enough. */
export class Proposer {
  private readonly left: Left = { stopped: 0, tooWide: 0, unlisted: 0 };
  private calls = 0;
  private readonly families = new Map<string, Family>();
  private readonly softenings = new Map<string, Softening & { calls: number }>();
  private readonly context: MatchContext;

  constructor(setting: Setting) {
    this.context = matchContext(setting);
  }

  add(result: Rejudged): void {
    const { verdict, fault, findings } = result.decision;
    this.calls++;
    if (verdict === "allow") return;
    const refusals = findings.filter((finding) => finding.verdict !== "allow");
    const onlyLacksRules = fault === undefined && refusals.every(lacksRule);
    const wanted = onlyLacksRules ? this.wantedFor(refusals.map(({ effect }) => effect)) : undefined;
    const stages = wanted && stagesIfAllowed(result, wanted);
    if (!wanted || !stages) {
      this.left[onlyLacksRules && !wanted ? "tooWide" : "stopped"]++;
      this.noteSoftening(softeningOf(result.decision, this.context));
      return;
    }
    const example = shorten(callText(recordFor(result)), EXAMPLE_LENGTH);
    const touched = new Set<{ calls: number }>();
    for (const stage of stages) {
      for (const one of wanted.filter(({ effect }) => !this.allows(stage, effect))) {
        for (const tally of this.file(stage, one, example)) touched.add(tally);
      }
    }
    for (const tally of touched) tally.calls++;
  }

  /** The proposals come commonest first. */
  finish(): Suggestions {
    const proposals = [...this.families.values()]
      .flatMap((family) => this.proposalsFor(family))
      .sort((left, right) => right.calls - left.calls || (left.rule < right.rule ? -1 : 1));
    const softenings = [...this.softenings.values()].sort((left, right) => right.calls - left.calls);
    return { calls: this.calls, left: this.left, proposals, softenings };
  }

  private allows(stage: Stage, effect: Effect): boolean {
    return judgeIn(this.context)({ form: "stage", rules: stage }, effect).every(({ verdict }) => verdict === "allow");
  }

  /** Outer commands come first, since the rule for `uv run pytest` grants the `pytest` inside it too. */
  private wantedFor(effects: readonly Effect[]): Wanted[] | undefined {
    const wanted: Wanted[] = [];
    const isGranted = (effect: Effect, by: readonly Wanted[]): boolean =>
      grantOf(
        by.map(({ rule }) => rule),
        effect,
        this.context,
      ) !== undefined;
    for (const effect of effects.toSorted((left, right) => left.origin.via.length - right.origin.via.length)) {
      if (isGranted(effect, wanted)) continue;
      const options = [partsOf(effect) ?? [], [effect]].map((parts) =>
        parts.flatMap((part): Wanted[] => {
          const need = needOf(part, this.context, effects);
          const rule = need && ruleOf(need.rule);
          return need && rule ? [{ need, rule, effect, part }] : [];
        }),
      );
      const enough = options.find((option) => isGranted(effect, option));
      if (!enough) return undefined;
      wanted.push(...enough);
    }
    return wanted;
  }

  private noteSoftening(softening: Softening | undefined): void {
    const key = JSON.stringify(softening);
    const known = this.softenings.get(key) ?? (softening && { ...softening, calls: 0 });
    if (!known) return;
    known.calls++;
    if (this.softenings.size < MAX_FAMILIES) this.softenings.set(key, known);
  }

  /** Files a need under its family, and gives the tallies that count it. */
  private file(stage: Stage, { need, part }: Wanted, example: string): { calls: number }[] {
    const key = `${stage.name}\n${need.family}`;
    const words = need.command?.words ?? [];
    if (!this.families.has(key) && this.families.size >= MAX_FAMILIES) this.dropRarest();
    const family = this.families.get(key) ?? { stage, forms: new Map<string, Form>(), shared: words, calls: 0 };
    this.families.set(key, family);
    const differing = family.shared.findIndex((word, index) => word !== words[index]);
    if (differing !== -1) family.shared = family.shared.slice(0, differing);
    const form = family.forms.get(need.rule) ?? { need, part, example, calls: 0 };
    if (family.forms.size < MAX_FORMS) family.forms.set(need.rule, form);
    return [family, form];
  }

  private dropRarest(): void {
    const ranked = [...this.families].sort(([, left], [, right]) => right.calls - left.calls);
    for (const [key, { calls }] of ranked.slice(MAX_FAMILIES * 0.8)) {
      this.families.delete(key);
      this.left.unlisted += calls;
    }
  }

  private proposalsFor({ stage, forms: byRule, shared, calls }: Family): Proposal[] {
    const forms = [...byRule.values()];
    const proposal = (rule: string, calls: number, served: readonly Form[]): Proposal => ({
      stage: stage.name,
      rule,
      calls,
      runsProjectCode: served.some(({ need }) => need.command !== undefined && runsProjectCode(need.command.words)),
      examples: [...new Set(served.map(({ example }) => example))].slice(0, EXAMPLES),
    });
    const common = commonRule(forms, shared);
    if (common && forms.every(({ part }) => grantOf([common], part, this.context))) {
      return [proposal(common.text, calls, forms)];
    }
    this.left.unlisted += Math.max(calls - forms.reduce((sum, form) => sum + form.calls, 0), 0);
    return forms.map((form) => proposal(form.need.rule, form.calls, [form]));
  }
}

function commonRule(forms: readonly Form[], shared: readonly string[]): Rule | undefined {
  const { command, wider } = forms.find(({ need }) => need.command ?? need.wider)?.need ?? {};
  const forCommands = command && forms.length > 1 ? prefixRule(shared, command) : undefined;
  const text = forCommands ?? (forms.length >= FILES_FOR_FOLDER ? wider : undefined);
  return text === undefined ? undefined : ruleOf(text);
}

/**
 * Judges the whole call again with the rules in every stage, since one layer's default may have hidden another's deny.
 * If that allows it, gives the stages that bind the call: the active one, and those of its agent and ancestors.
 */
function stagesIfAllowed({ call, setting }: Rejudged, wanted: readonly Wanted[]): Stage[] | undefined {
  const rules = wanted.map(({ rule }) => rule);
  const binding = new Map<string, Stage>();
  const widen = (stage: Stage): Stage => {
    binding.set(stage.name, stage);
    return widened(stage, rules);
  };
  const policy = { ...setting.policy, stage: (name: string) => widen(setting.policy.stage(name)) };
  const { verdict } = decide(call, { ...setting, policy, stage: setting.stage && widen(setting.stage) });
  return verdict === "allow" ? [...binding.values()] : undefined;
}
