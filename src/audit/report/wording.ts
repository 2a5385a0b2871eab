// The sentences that the printed report and the page share.

import { baseName, parentOf } from "../../model/path";
import { grouped } from "../log/describe";
import { LOSS_MARK } from "../log/files";
import { type Gaps, isIncomplete, type Summary } from "./summary";

const DAYS_NAMED = 3;

/** `1 call`, `12,345 calls`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Never rounds a few to none, or nearly all to all. */
export function share(part: number, whole: number): string {
  const percent = whole === 0 ? 0 : (100 * part) / whole;
  return `${(part === 0 || part === whole ? percent : Math.min(Math.max(percent, 0.1), 99.9)).toFixed(1)}%`;
}

export function originOf({ source, files, totals }: Summary): string {
  const origin = source === "log" ? "in the audit log" : `replayed from ${counted(files, "file")}`;
  return `${counted(totals.calls, "call")} ${origin}`;
}

/** The answer to "what would enforcing break?". */
export function headline(summary: Summary): string {
  const { calls, deny, ask } = summary.totals;
  const allowed = `${calls === 1 ? "the call is" : `all ${counted(calls, "call")} are`} allowed`;
  if (deny + ask === 0 && isIncomplete(summary)) {
    return `The log is incomplete, so it cannot show what enforcing would break.${calls > 0 ? ` In it, ${allowed}.` : ""}`;
  }
  if (calls === 0) return "There are no calls.";
  if (deny + ask === 0) return `Enforcing would break nothing: ${allowed}.`;
  const outcomes = [deny > 0 && `deny ${grouped(deny)}`, ask > 0 && `prompt for ${grouped(ask)}`].filter(Boolean);
  const already = summary.blocked > 0 ? ` It has already blocked ${grouped(summary.blocked)} of them.` : "";
  return `Enforcing would ${outcomes.join(" and ")} of ${counted(calls, "call")}.${already}`;
}

/** What the totals do not show. */
export function notes({ sandboxed, allowedOnce, gaps, source }: Summary): string[] {
  return [
    ...callNotes([
      [sandboxed, `counted as allowed ${source === "log" ? "went to" : "would run in"} the sandbox.`],
      [allowedOnce, "let through by a person, with `stagefence allow`."],
    ]),
    ...gapNotes(gaps),
  ];
}

export function gapNotes({ incomplete, invalid, altered, skippedLines, ...losses }: Gaps): string[] {
  const { lossMarks, unwritable, droppedFiles } = losses;
  return [
    ...callNotes([
      [incomplete, "not judged: the log holds too little of the command (cut or redacted). Replay the transcripts."],
      [invalid, "not judged: the record is no valid tool call."],
      [altered, "judged as logged, with secrets redacted or heredoc bodies left out."],
    ]),
    skippedLines > 0 && `${counted(skippedLines, "line")} could not be read.`,
    unwritable !== undefined && `No record can be written to ${unwritable}. Make it a folder that you can write to.`,
    lossMarks.length > 0 && lossNote(lossMarks),
    droppedFiles > 0 &&
      `Rotation has dropped the ${counted(droppedFiles, "oldest log file")}, so earlier calls are missing. The policy's log.maxMegabytes keeps more.`,
  ].filter((note) => note !== false);
}

function callNotes(rows: readonly [count: number, note: string][]): string[] {
  return rows.filter(([count]) => count > 0).map(([count, note]) => `${counted(count, "call")} ${note}`);
}

function lossNote(marks: readonly string[]): string {
  const days = [...new Set(marks.map((mark) => baseName(mark).slice(LOSS_MARK.length)))].sort();
  const named = days.length > DAYS_NAMED ? `${days.length} days up to ${days.at(-1)}` : days.join(", ");
  return `Records were lost on ${named} (UTC): the log could not be written. Start later with --since, or delete ${parentOf(marks[0] ?? "")}/${LOSS_MARK}* to accept the gap.`;
}

export interface Breakdown {
  readonly title: string;
  readonly rows: readonly (Summary["totals"] & { readonly label: string; readonly detail?: string })[];
}

/** People, policies and hosts are listed only where there are several to tell apart. */
export function breakdowns({ byRule, byStage, byAgent, byUser, byPolicy, byHost }: Summary): Breakdown[] {
  const several: Breakdown[] = [
    { title: "By person", rows: byUser.map((row) => ({ ...row, label: `${row.user}@${row.machine}` })) },
    { title: "By policy", rows: byPolicy.map((row) => ({ ...row, label: row.policy })) },
    { title: "By host", rows: byHost.map((row) => ({ ...row, label: row.host })) },
  ];
  return [
    { title: "By rule", rows: byRule.map((row) => ({ ...row, label: row.rule, detail: row.layer })) },
    { title: "By stage", rows: byStage.map((row) => ({ ...row, label: row.stage })) },
    { title: "By agent", rows: byAgent.map((row) => ({ ...row, label: row.agent })) },
    ...several.filter(({ rows }) => rows.length > 1),
  ].filter(({ rows }) => rows.length > 0);
}
