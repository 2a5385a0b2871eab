import { setFlagsFromString } from "node:v8";
import { type LogRecord, recordOf } from "../../audit/log/record";
import { REDACTED } from "../../audit/redact/secrets";
import type { Fence } from "../../fence/fence";
import type { Decision } from "../../judge/decision";
import type { Call } from "../../model/call";
import { isStricter } from "../../model/verdict";
import { type Filter, passes } from "../log/filter";
import { SkipWarnings } from "../log/skip-warnings";
import type { Sources } from "../log/sources";
import { openProjectFence } from "../open";
import { warn } from "../output";
import { decided } from "./batch";
import { type PastCall, pastCalls, SECRET_STAND_IN } from "./past-calls";
import { Progress } from "./progress";

export interface Rejudged {
  readonly past: PastCall;
  readonly call: Call;
  readonly fence: Fence;
  readonly decision: Decision;
}

/** What a verdict could not be given for, or was given with less than the whole call. */
export interface Gaps {
  /** Not judged: the log holds too little of the command. */
  incomplete: number;
  /** Not judged: the record is no valid call. */
  invalid: number;
  /** Judged without their secrets or heredoc bodies. */
  altered: number;
  skippedLines: number;
}

/** Judges past calls by today's policy. Nothing is run, noted or logged. */
export function rejudge(sources: Sources, fence: Fence, filter: Filter, take: (result: Rejudged) => void): Gaps {
  // Little stays alive, but V8 would let the garbage of a long replay grow to several times that.
  setFlagsFromString("--optimize-for-size");
  const gaps: Gaps = { incomplete: 0, invalid: 0, altered: 0, skippedLines: 0 };
  const progress = new Progress(sources.logs.length + sources.transcripts.length);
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
    const { logged, fileNumber } = result.past;
    progress.step(fileNumber);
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
  const record = recordOf({ root: fence.policy.root, call, event: "", decision, milliseconds: 0 }, past.time);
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
