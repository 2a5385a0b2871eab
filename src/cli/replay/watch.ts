import type { Filter } from "../../audit/log/filter";
import { type Rejudged, rejudge } from "../../audit/replay/rejudge";
import { fileCount, type Sources } from "../../audit/replay/sources";
import type { Gaps } from "../../audit/report/summary";
import type { Fence } from "../../fence/fence";
import { SkipWarnings } from "../log/chosen-log";
import { warn } from "../output";
import { Progress } from "./progress";

/** Judges past calls in a project's fence, with progress and warnings on stderr. */
export function rejudgeAloud(sources: Sources, fence: Fence, filter: Filter, take: (result: Rejudged) => void): Gaps {
  const progress = new Progress(fileCount(sources));
  const skipped = new SkipWarnings();
  const gaps = rejudge(sources, {
    setting: fence,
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
