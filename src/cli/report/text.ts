import { grouped, localTime, NO_RULE, shorten } from "../../audit/log/describe";
import type { Counts, Refusal, Summary } from "../../audit/report/summary";
import { type Breakdown, breakdowns, headline, notes, originOf, share } from "../../audit/report/wording";
import { colour, paintVerdict, plain, table } from "../output";

const ROWS_SHOWN = 10;
const LINE_LENGTH = 110;

export function reportLines(summary: Summary): string[] {
  const { totals, from, to } = summary;
  const width = Math.max(grouped(totals.calls).length, "calls".length);
  const period = from && to ? `, ${localTime(from).slice(0, -3)} to ${localTime(to).slice(0, -3)}` : "";
  const shares = (["allow", "ask", "deny"] as const).map((verdict) => [
    paintVerdict(verdict),
    grouped(totals[verdict]),
    share(totals[verdict], totals.calls),
  ]);
  const sections = [
    [colour.bold(headline(summary)), colour.dim(originOf(summary) + period)],
    table(shares, { indent: 2, right: [1, 2], widths: [0, width, "100.0%".length] }),
    ...breakdowns(summary).map((breakdown) => breakdownLines(breakdown, width)),
    commonestLines(summary.commonest, width),
    [...notes(summary).map(plain), ...advice(summary)],
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

function breakdownLines({ title, rows }: Breakdown, width: number): string[] {
  const figure = (row: Counts, verdict: "ask" | "deny"): string =>
    row[verdict] === 0 ? colour.dim("-") : paintVerdict(verdict, grouped(row[verdict]));
  const cells = rows.slice(0, ROWS_SHOWN).map((row) => {
    const label = plain(row.detail ? `${row.label}, in ${row.detail}` : row.label);
    return [figure(row, "deny"), figure(row, "ask"), grouped(row.calls), shorten(label, LINE_LENGTH)];
  });
  const heads = ["deny", "ask", "calls"].map(colour.dim);
  const more = rows.length - ROWS_SHOWN;
  return [
    colour.bold(title),
    ...table([heads, ...cells], { indent: 2, right: [0, 1, 2], widths: [width, width, width] }),
    ...(more > 0 ? [colour.dim(`  and ${grouped(more)} more, which --json lists`)] : []),
  ];
}

function commonestLines(refusals: readonly Refusal[], width: number): string[] {
  if (refusals.length === 0) return [];
  const rows = refusals
    .slice(0, ROWS_SHOWN)
    .flatMap(({ calls, action, rule, examples }) => [
      [grouped(calls), shorten(plain(`${action}: ${rule}`), LINE_LENGTH)],
      ...examples.map((example) => ["", `  ${colour.dim(shorten(plain(example), LINE_LENGTH - width))}`]),
    ]);
  return [colour.bold("Commonest refusals"), ...table(rows, { indent: 2, right: [0], widths: [width] })];
}

function advice({ source, byRule, byStage, totals }: Summary): string[] {
  if (source === "replay" && totals.calls === totals.allow && byStage.every(({ stage }) => stage === "none")) {
    return ["No stage is active. Choose one with --stage, such as `--stage read-only`."];
  }
  if (!byRule.some(({ rule }) => rule === NO_RULE)) return [];
  const command = source === "log" ? "`stagefence suggest`" : "`stagefence suggest`, given the same paths and stage,";
  return [`${command} proposes rules for the calls that no rule allows.`];
}
