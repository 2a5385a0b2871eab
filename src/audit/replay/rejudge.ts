import type { Decision } from "../../judge/decision";
import type { Call } from "../../model/call";
import { isStricter } from "../../model/verdict";
import { type Filter, passes } from "../log/filter";
import { lossesOf } from "../log/losses";
import type { SkippedLine } from "../log/reader";
import { type LogRecord, recordOf } from "../log/record";
import { REDACTED } from "../redact/secrets";
import type { Gaps } from "../report/summary";
import { decided, type Judge } from "./batch";
import { type PastCall, pastCalls, SECRET_STAND_IN } from "./past-calls";
import type { Sources } from "./sources";

export interface Rejudged {
  readonly past: PastCall;
  readonly call: Call;
  readonly setting: Judge;
  readonly decision: Decision;
}

/** One policy, opened in any of its stages and for any host. */
export interface Judges {
  readonly active: Judge;
  /** With no stage named, in the active one. */
  in(stage: string | undefined, host?: string): Judge;
}

interface Replay {
  readonly judges: Judges;
  /** The active stage holds for every call, even a logged one for which someone had picked another. */
  readonly isStageForced: boolean;
  readonly filter: Filter;
  take(result: Rejudged): void;
  skip(line: SkippedLine): void;
  /** Told once of each stage that calls were logged in, and that the policy no longer has. */
  missStage(name: string): void;
}

/** Judges past calls by today's policy. Nothing is run, noted or logged. */
export function rejudge(sources: Sources, replay: Replay): Gaps {
  const { judges, filter } = replay;
  const { root, machine, policy } = judges.active;
  const gaps = { incomplete: 0, invalid: 0, altered: 0, skippedLines: 0, ...lossesOf(sources.log, filter, machine) };
  const missed = new Set<string>();
  const skip = (line: SkippedLine): void => {
    gaps.skippedLines++;
    replay.skip(line);
  };
  function* jobs(): Generator<Omit<Rejudged, "decision">> {
    for (const past of pastCalls(sources, { root, machine, skip })) {
      if (!passes(past, filter)) continue;
      const picked = replay.isStageForced ? undefined : pickedStage(past);
      if (picked !== undefined && !policy.stageNames.includes(picked) && !missed.has(picked)) {
        missed.add(picked);
        replay.missStage(picked);
      }
      if (past.call === undefined) gaps.invalid++;
      else if (past.logged?.altered?.includes("cut")) gaps.incomplete++;
      else yield { past, call: past.call, setting: judgeFor(past, judges, replay.isStageForced) };
    }
  }
  for (const result of decided(jobs())) {
    const { logged } = result.past;
    const isUnsure = logged?.altered !== undefined && mayRestOnAlteration(result.decision, logged);
    if (logged?.altered) gaps[isUnsure ? "incomplete" : "altered"]++;
    if (!isUnsure) replay.take(result);
  }
  return gaps;
}

/** The stage that a person or a launcher chose for a logged call, as opposed to the policy's default of that day. */
export function pickedStage({ logged }: PastCall): string | undefined {
  return logged?.stageChosenBy === "policy" ? undefined : logged?.stage;
}

/** The judge for the call's own host, in the stage that was picked for it if the policy still has that. */
export function judgeFor(past: PastCall, judges: Judges, isStageForced: boolean): Judge {
  const picked = isStageForced ? undefined : pickedStage(past);
  return judges.in(
    picked !== undefined && judges.active.policy.stageNames.includes(picked) ? picked : undefined,
    past.host,
  );
}

/** As the hook would log it today, and so free of secrets. */
export function recordFor({ past, call, setting, decision }: Rejudged): LogRecord {
  const { time, host, user, machine } = past;
  const record = {
    ...recordOf({ root: setting.root, call, event: "", decision, milliseconds: 0 }, time),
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
