import { type Filter, passes } from "../../audit/log/filter";
import { lossesOf } from "../../audit/log/losses";
import { type LogRecord, recordOf } from "../../audit/log/record";
import { REDACTED } from "../../audit/redact/secrets";
import { type PastCall, pastCalls, SECRET_STAND_IN } from "../../audit/replay/past-calls";
import { fileCount, type Sources } from "../../audit/replay/sources";
import type { Gaps } from "../../audit/report/summary";
import type { Fence } from "../../fence/fence";
import type { Decision } from "../../judge/decision";
import type { Call } from "../../model/call";
import { isStricter } from "../../model/verdict";
import { SkipWarnings } from "../log/chosen-log";
import { openProjectFence } from "../open";
import { warn } from "../output";
import { decided } from "./batch";
import { Progress } from "./progress";

export interface Rejudged {
  readonly past: PastCall;
  readonly call: Call;
  readonly fence: Fence;
  readonly decision: Decision;
}

/** Judges past calls by today's policy. Nothing is run, noted or logged. */
export function rejudge(sources: Sources, fence: Fence, filter: Filter, take: (result: Rejudged) => void): Gaps {
  const gaps: Gaps = {
    incomplete: 0,
    invalid: 0,
    altered: 0,
    skippedLines: 0,
    ...lossesOf(sources.log, filter, fence.machine),
  };
  const progress = new Progress(fileCount(sources));
  const skipped = new SkipWarnings();
  const fenceFor = stagePicker(fence);
  const calls = pastCalls(sources, {
    root: fence.policy.root,
    machine: fence.machine,
    skip(line) {
      progress.clear();
      skipped.note(line);
    },
  });
  function* jobs(): Generator<Omit<Rejudged, "decision">> {
    for (const past of calls) {
      // `--stage` has chosen the fence; it filters nothing here.
      if (!passes(past, { ...filter, stage: undefined })) continue;
      if (past.call === undefined) gaps.invalid++;
      else if (past.logged?.altered?.includes("cut")) gaps.incomplete++;
      else yield { past, call: past.call, fence: fenceFor(past.logged) };
    }
  }
  for (const result of decided(jobs())) {
    const { logged, file } = result.past;
    progress.step(file);
    if (logged?.altered && mayRestOnAlteration(result.decision, logged)) {
      gaps.incomplete++;
      continue;
    }
    if (logged?.altered) gaps.altered++;
    take(result);
  }
  progress.clear();
  skipped.finish();
  return { ...gaps, skippedLines: skipped.count };
}

/** As the hook would log it today, and so free of secrets. */
export function recordFor({ past, call, fence, decision }: Rejudged): LogRecord {
  const { time, host, user, machine } = past;
  const record = {
    ...recordOf({ root: fence.policy.root, call, event: "", decision, milliseconds: 0 }, time),
    host,
    user,
    machine,
  };
  if (!past.logged?.altered) return record;
  const marked = (text: string): string => text.replaceAll(SECRET_STAND_IN, REDACTED);
  return { ...record, subject: marked(record.subject), clause: record.clause && marked(record.clause) };
}

/** Whether the verdict may come from what the log left out of the command, and not from the policy. */
function mayRestOnAlteration(today: Decision, logged: LogRecord): boolean {
  if (today.fault !== undefined) return logged.fault !== today.fault.kind;
  if (isStricter(today.verdict, logged.verdict)) return logged.rule?.includes(REDACTED) === true;
  if (today.verdict === logged.verdict) return false;
  const isClauseGone = !logged.subject.includes(logged.clause ?? "");
  return isClauseGone || (logged.altered?.includes("heredoc") === true && logged.basis !== "default");
}

/** A logged call keeps a stage that someone picked for it, unless this run picks one. Others get today's. */
function stagePicker(active: Fence): (logged: LogRecord | undefined) => Fence {
  const isOverridden = active.chosen?.by === "flag" || active.chosen?.by === "environment";
  const fences = new Map<string, Fence>();
  const open = (stage: string): Fence => {
    if (active.policy.stageNames.includes(stage)) return openProjectFence({ stage });
    warn(`The policy has no stage "${stage}" now, so the calls made in it are judged in the active stage.`);
    return active;
  };
  return (logged) => {
    if (isOverridden || logged?.stage === undefined || logged.stageChosenBy === "policy") return active;
    const fence = fences.get(logged.stage) ?? open(logged.stage);
    fences.set(logged.stage, fence);
    return fence;
  };
}
