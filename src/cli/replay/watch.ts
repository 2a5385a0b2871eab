import type { Filter } from "../../audit/log/filter";
import { type Judges, type Rejudged, rejudge } from "../../audit/replay/rejudge";
import { fileCount, type Sources } from "../../audit/replay/sources";
import type { Gaps } from "../../audit/report/summary";
import { type Fence, fenceOf } from "../../fence/fence";
import { hostNamed } from "../../hosts/hosts";
import { SkipWarnings } from "../log/chosen-log";
import { warn } from "../output";
import { Progress } from "./progress";

export function judgesOf(active: Fence): Judges {
  const opened = new Map<string, Fence>();
  return {
    active,
    in(stage, host) {
      const key = JSON.stringify([stage, host]);
      const chosen = stage === undefined ? active.chosen : ({ name: stage, by: "flag" } as const);
      const fence =
        opened.get(key) ?? fenceOf(active.policy, chosen, active.machine, { cwd: active.start, host: hostNamed(host) });
      opened.set(key, fence);
      return fence;
    },
  };
}

/** Judges past calls in a project's fence, with progress and warnings on stderr. */
export function rejudgeAloud(sources: Sources, fence: Fence, filter: Filter, take: (result: Rejudged) => void): Gaps {
  const progress = new Progress(fileCount(sources));
  const skipped = new SkipWarnings();
  const gaps = rejudge(sources, {
    judges: judgesOf(fence),
    isStageForced: fence.chosen?.by === "flag" || fence.chosen?.by === "environment",
    // `--stage` has chosen the fence, and filters nothing here.
    filter: { ...filter, stage: undefined },
    take(result) {
      progress.step(result.past.file);
      take(result);
    },
    skip(line) {
      progress.clear();
      skipped.note(line);
    },
    missStage: (name) => warn(`The policy has no stage "${name}" now, so its calls are judged in the active stage.`),
  });
  progress.clear();
  skipped.finish();
  return gaps;
}
