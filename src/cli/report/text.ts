import { grouped, localTime, NO_RULE, shorten } from "../log/describe";
import { colour, paintVerdict, plain } from "../output";
import type { Gaps } from "../replay/rejudge";
import type { Counts, Refusal, Summary } from "./summary";

const ROWS_SHOWN = 10;
const LINE_LENGTH = 110;

export function callCount(count: number): string {
  return `${grouped(count)} ${count === 1 ? "call" : "calls"}`;
}

/** Never rounds a few to none, or nearly all to all. */
export function share(part: number, whole: number): string {
  const percent = whole === 0 ? 0 : (100 * part) / whole;
  return `${(part === 0 || part === whole ? percent : Math.min(Math.max(percent, 0.1), 99.9)).toFixed(1)}%`;
}

export function originOf({ source, files }: Summary): string {
  return source === "log" ? "in the audit log" : `replayed from ${grouped(files)} ${files === 1 ? "file" : "files"}`;
}

/** The answer to "what would enforcing break?". */
export function headline({ totals: { calls, deny, ask }, blocked }: Summary): string {
  if (calls === 0) return "There are no calls.";
  if (deny + ask === 0)
    return `Enforcing would break nothing: ${calls === 1 ? "the call is" : `all ${callCount(calls)} are`} allowed.`;
  const outcomes = [deny > 0 && `deny ${grouped(deny)}`, ask > 0 && `prompt for ${grouped(ask)}`].filter(Boolean);
  const already = blocked > 0 ? ` It has already blocked ${grouped(blocked)} of them.` : "";
  return `Enforcing would ${outcomes.join(" and ")} of ${callCount(calls)}.${already}`;
}

export function gapNotes({ incomplete, invalid, altered }: Gaps): string[] {
  const notes: [number, string][] = [
    [incomplete, "not judged: the log holds too little of the command (cut or redacted). Replay the transcripts."],
    [invalid, "not judged: the record is no valid tool call."],
    [altered, "judged as logged, with secrets redacted or heredoc bodies left out."],
  ];
  return notes.filter(([count]) => count > 0).map(([count, note]) => `${callCount(count)} ${note}`);
}

export function reportLines(summary: Summary): string[] {
  const { totals, from, to } = summary;
  const width = Math.max(grouped(totals.calls).length, "calls".length);
  const period = from && to ? `, ${localTime(from).slice(0, -3)} to ${localTime(to).slice(0, -3)}` : "";
  const table = <Row extends Counts>(title: string, rows: readonly Row[], label: (row: Row) => string): string[] =>
    tableLines(title, rows, label, width);
  const sections = [
    [colour.bold(headline(summary)), colour.dim(`${callCount(totals.calls)} ${originOf(summary)}${period}`)],
    (["allow", "ask", "deny"] as const).map(
      (verdict) =>
        `  ${paintVerdict(verdict, verdict.padEnd(5))}  ${grouped(totals[verdict]).padStart(width)}  ${share(totals[verdict], totals.calls).padStart(6)}`,
    ),
    table("By rule", summary.byRule, ({ rule, layer }) => (layer ? `${rule}, in ${layer}` : rule)),
    table("By stage", summary.byStage, ({ stage }) => stage),
    table("By agent", summary.byAgent, ({ agent }) => agent),
    commonestLines(summary.commonest, width),
    [...gapNotes(summary.gaps), ...advice(summary)],
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

function tableLines<Row extends Counts>(
  title: string,
  rows: readonly Row[],
  label: (row: Row) => string,
  width: number,
): string[] {
  if (rows.length === 0) return [];
  const figure = (row: Counts, verdict: "ask" | "deny"): string =>
    row[verdict] === 0 ? colour.dim("-".padStart(width)) : paintVerdict(verdict, grouped(row[verdict]).padStart(width));
  const heads = ["deny", "ask", "calls"].map((head) => head.padStart(width)).join("  ");
  const lines = rows
    .slice(0, ROWS_SHOWN)
    .map(
      (row) =>
        `  ${figure(row, "deny")}  ${figure(row, "ask")}  ${grouped(row.calls).padStart(width)}  ${shorten(plain(label(row)), LINE_LENGTH)}`,
    );
  const more =
    rows.length > ROWS_SHOWN ? [colour.dim(`  and ${grouped(rows.length - ROWS_SHOWN)} more, which --json lists`)] : [];
  return [colour.bold(title), colour.dim(`  ${heads}`), ...lines, ...more];
}

function commonestLines(refusals: readonly Refusal[], width: number): string[] {
  if (refusals.length === 0) return [];
  const indent = " ".repeat(width + 6);
  const lines = refusals
    .slice(0, ROWS_SHOWN)
    .flatMap(({ calls, action, rule, examples }) => [
      `  ${grouped(calls).padStart(width)}  ${shorten(plain(`${action}: ${rule}`), LINE_LENGTH)}`,
      ...examples.map((example) => indent + colour.dim(shorten(plain(example), LINE_LENGTH - indent.length))),
    ]);
  return [colour.bold("Commonest refusals"), ...lines];
}

function advice({ source, byRule, byStage, totals }: Summary): string[] {
  if (source === "replay" && totals.calls === totals.allow && byStage.every(({ stage }) => stage === "none")) {
    return ["No stage is active. Choose one with --stage, such as `--stage read-only`."];
  }
  if (!byRule.some(({ rule }) => rule === NO_RULE)) return [];
  const command = source === "log" ? "`stagefence suggest`" : "`stagefence suggest`, given the same paths and stage,";
  return [`${command} proposes rules for the calls that no rule allows.`];
}
