import { relative } from "node:path";
import { quote } from "shell-quote";
import type { Decision, Finding } from "../judge/decision";
import { describeEffect } from "../judge/message";
import { commandName, type Effect } from "../model/effect";
import { isStricter } from "../model/verdict";
import { showWord, textOf } from "../model/word";
import { colour, paintVerdict, plain, table } from "./output";

/** Longer cells push their own line out, and leave the others aligned. */
const MAX_COLUMN = 50;

interface Clause {
  readonly findings: Finding[];
  /** The first of its strictest findings. */
  deciding: Finding;
}

/** Among equal verdicts, a rule explains more than a default, and a default more than needing no grant. */
function explainsMore(finding: Finding, than: Finding): boolean {
  if (finding.verdict !== than.verdict) return isStricter(finding.verdict, than.verdict);
  const weight = ({ rule, basis, sandboxed }: Finding): number => (sandboxed ? 3 : rule ? 2 : basis === "free" ? 0 : 1);
  return weight(finding) > weight(than);
}

function clausesOf(decision: Decision): Clause[] {
  const clauses = new Map<string, Clause>();
  for (const finding of decision.findings) {
    const { effect } = finding;
    // The whole command as text, which only matters when a rule such as `Bash(curl * | sh)` refuses it.
    if (effect.kind === "tool" && effect.texts && finding.verdict === "allow") continue;
    const key = JSON.stringify([effect.origin.clause, effect.origin.via.map(({ name }) => name), effect.origin.script]);
    const clause = clauses.get(key) ?? { findings: [], deciding: finding };
    clause.findings.push(finding);
    if (explainsMore(finding, clause.deciding)) clause.deciding = finding;
    clauses.set(key, clause);
  }
  return [...clauses.values()];
}

/** What a wrapper runs has its wrapper's clause, so there the command itself tells more. */
function textOfClause({ findings, deciding }: Clause): string {
  const { clause, via } = deciding.effect.origin;
  const run = findings.find(({ effect }) => effect.kind === "run")?.effect;
  if (run?.kind !== "run" || via.at(-1)?.run?.origin.clause !== clause) return clause;
  return run.argv.map((word) => (/\s/.test(textOf(word) ?? "") ? quote([showWord(word)]) : showWord(word))).join(" ");
}

/** The arguments of a command stand beside it already. */
function briefly(effect: Effect, root: string | undefined): string {
  return effect.kind === "run" ? `run ${commandName(effect.reading)}` : describeEffect(effect, root);
}

function groundsOf({ basis, rule, layer, sandboxed }: Finding): string {
  if (sandboxed) return "only in the sandbox";
  if (!layer || basis === "free") return "needs no grant";
  const grounds = {
    rule: rule?.text ?? "protected",
    opaque: rule ? `may match ${rule.text}` : "not known until run time",
    default: "the default",
    "read-only": "a read-only command",
  }[basis];
  return `${grounds}, by ${layer.name}`;
}

/** A line for each clause: its verdict, its effects, and the rule and layer that decided. */
export function explanationLines(decision: Decision, root?: string): string[] {
  const rows = clausesOf(decision).map((clause) => {
    const { findings, deciding } = clause;
    const { via, script } = deciding.effect.origin;
    const place = script ? ` (${root ? relative(root, script.file) : script.file}:${script.line})` : "";
    const effects = findings.map(({ effect }) => briefly(effect, root));
    return [
      paintVerdict(deciding.verdict),
      colour.bold(plain(`${"  ".repeat(via.length)}${textOfClause(clause)}${place}`)),
      colour.dim(plain([...new Set(effects)].join(", "))),
      plain(groundsOf(deciding)),
    ];
  });
  return table(rows, { maxWidth: MAX_COLUMN, widths: ["allow".length] });
}

function rulingJson({ verdict, basis, rule, layer, sandboxed = false }: Finding): object {
  return { verdict, sandboxed, basis, rule: rule?.text ?? null, layer: layer?.name ?? null };
}

function clauseJson(clause: Clause): object {
  const { via, script } = clause.deciding.effect.origin;
  return {
    clause: textOfClause(clause),
    via: via.map(({ name }) => name),
    script: script ?? null,
    ...rulingJson(clause.deciding),
    effects: clause.findings.map((finding) => ({
      kind: finding.effect.kind,
      description: describeEffect(finding.effect),
      ...rulingJson(finding),
    })),
  };
}

export function decisionJson(decision: Decision): object {
  const { verdict, mode, approved, message, fault, deciding } = decision;
  return {
    verdict,
    mode,
    stage: decision.stage ?? null,
    approved,
    sandboxed: decision.sandboxed === true,
    rule: deciding?.rule?.text ?? null,
    layer: deciding?.layer?.name ?? null,
    message,
    notes: [...new Set(decision.rulings.flatMap(({ notes = [] }) => notes))],
    fault: fault ? { kind: fault.kind, cause: fault.message, fix: fault.fix } : null,
    clauses: clausesOf(decision).map(clauseJson),
  };
}
