import { quote } from "shell-quote";
import type { Effect, RunEffect } from "../model/effect";
import { textOf } from "../model/word";
import type { Rule } from "../rules/rule";
import { plainly } from "./briefing";
import type { Finding } from "./decision";
import { code, inert } from "./message";
import { isScratchRule, type Probe } from "./probe";

const MAX_LISTED = 4;
const MAX_PROBES = 8;

/** The allow rules of the layer that gave a ruling. */
function allowsOf({ layer }: Finding): readonly Rule[] {
  const limits = layer?.limits;
  return limits?.form === "stage" ? limits.rules.allow : limits?.form === "only" ? limits.allow : [];
}

function sentence(lead: string, items: readonly string[]): string | undefined {
  return items.length > 0 ? `${lead} ${[...new Set(items)].slice(0, MAX_LISTED).join(", ")}.` : undefined;
}

function literalWords({ argv }: RunEffect): string[] {
  const words = argv.map(textOf);
  return words.every((word) => word !== undefined) ? words : [];
}

function withoutVariables(run: RunEffect, probe: Probe): string | undefined {
  const words = literalWords(run);
  if (words.length === 0 || run.variables.length === 0 || !probe.allows(quote(words))) return undefined;
  return `The command is allowed without setting ${run.variables.map(code).join(" and ")}.`;
}

function withoutOption(run: RunEffect, probe: Probe): string | undefined {
  const words = literalWords(run);
  const options = words.filter((word, at) => at > 0 && word.startsWith("-")).slice(0, MAX_PROBES);
  const culprit = options.find((option) => probe.allows(quote(words.filter((word) => word !== option))));
  return culprit && `The command is allowed without ${code(culprit)}.`;
}

/** The rules for the same program, those that share the most words with the command first. */
function kindredCommands(run: RunEffect, rules: readonly Rule[], probe: Probe): string | undefined {
  const words = run.argv.map(textOf);
  const shared = (stem: readonly string[]): number => [...stem, ""].findIndex((word, at) => word !== words[at]);
  const kin = rules
    .flatMap((rule) => (rule.kind === "command" && rule.pattern.program === textOf(run.reading.program) ? [rule] : []))
    .sort((left, right) => shared(right.pattern.words) - shared(left.pattern.words))
    .slice(0, MAX_PROBES)
    .filter(({ pattern }) => probe.allows(pattern.stem));
  return sentence("Allowed instead:", kin.map(plainly));
}

function writablePlaces(rules: readonly Rule[], probe: Probe): string {
  const scratch = probe.scratchPlace();
  const named = rules.flatMap((rule) =>
    rule.kind === "path" && rule.access === "write" && !isScratchRule(rule) ? [rule.specifier] : [],
  );
  const writable = named.slice(0, MAX_PROBES).filter((path) => {
    const sample = path.replace(/\*+/g, "x").replace(/^\/(?!\/)/, "");
    return /^[\w~./-]+$/.test(sample) && probe.allows(`: > ${sample}`);
  });
  const forScratch = scratch
    ? `Scratch files go in ${scratch}.`
    : "No scratch file can be written: print the text, or pipe it.";
  return [sentence("You may write to", writable.map(code)), forScratch].filter(Boolean).join(" ");
}

function nearestAllowed(finding: Finding, findings: readonly Finding[], probe: Probe): string | undefined {
  const { effect, basis } = finding;
  const rules = allowsOf(finding);
  switch (effect.kind) {
    case "run":
      // Dropping an option until a deny rule misses would be teaching the way round it.
      return basis === "default"
        ? (withoutVariables(effect, probe) ?? withoutOption(effect, probe) ?? kindredCommands(effect, rules, probe))
        : undefined;
    case "write":
      return basis === "default" || finding.rule?.kind === "tool" ? writablePlaces(rules, probe) : undefined;
    case "read":
    case "tool": {
      const tool = effect.kind === "tool" ? effect.name : "Read";
      const scoped = rules.filter((rule) => rule.tool === tool && rule.kind !== "tool");
      return basis === "default" ? sentence("Allowed instead:", scoped.map(plainly)) : undefined;
    }
    case "unknown": {
      // A variable that may change what a program runs is an effect beside the command's own.
      const run = findings.find(
        (other) => other.effect.kind === "run" && other.effect.origin.clause === effect.origin.clause,
      )?.effect;
      return run?.kind === "run" ? withoutVariables(run, probe) : undefined;
    }
    case "push":
    case "network":
      return undefined;
  }
}

/** The command of the call itself that an effect comes from. */
function partOf({ origin }: Effect): string {
  return origin.via.find(({ run }) => run)?.run?.origin.clause ?? origin.clause;
}

/** Says which other parts of the call were refused, or that none was. */
function otherParts(deciding: Finding, findings: readonly Finding[]): string | undefined {
  const commands = findings.filter(({ effect }) => effect.kind !== "tool");
  const others = commands.filter(({ effect }) => partOf(effect) !== partOf(deciding.effect));
  const refused = others.filter(({ verdict }) => verdict !== "allow").map(({ effect }) => code(partOf(effect)));
  if (refused.length > 0) return sentence("Also refused:", refused);
  const hasWork = others.some(({ effect }) => effect.kind === "run" && effect.role !== "plumbing");
  return hasWork && deciding.effect.kind !== "tool" ? "Its other commands are allowed." : undefined;
}

/** The sentences that follow "Next:" in a refusal. */
export function adviceOn(deciding: Finding, findings: readonly Finding[], probe: Probe): string {
  const { basis, effect, rule } = deciding;
  const nearest = deciding.advice === undefined ? nearestAllowed(deciding, findings, probe) : inert(deciding.advice);
  const isDoubt = basis === "opaque" || effect.kind === "unknown";
  const goOn = rule?.reason ? "Go on without it." : "Go on without it, and tell the user what is left for them to do.";
  return [
    "nothing in this call ran.",
    otherParts(deciding, findings),
    nearest ?? (isDoubt ? "Write it out with literal values, so that it can be checked." : goOn),
    "Do not look for another route to what is forbidden: the same limit applies to each.",
  ]
    .filter(Boolean)
    .join(" ");
}
