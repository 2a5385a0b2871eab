import { realpathSync, statSync, writeFileSync } from "node:fs";
import { Fault } from "../../model/fault";
import { replaceFiles } from "../../system/write";
import type { LogRecord } from "../log/record";
import { pageOf } from "./page";
import { Sample } from "./sample";
import { type Gaps, Summariser, type Summary } from "./summary";
import { Timeline } from "./timeline";

/** Takes records one by one, and keeps a bounded amount however many there are. */
export class Report {
  private readonly summariser = new Summariser();
  private readonly timeline = new Timeline();
  private readonly sample = new Sample();

  constructor(
    private readonly source: Summary["source"],
    private readonly pageFile?: string,
  ) {}

  add(record: LogRecord): void {
    this.summariser.add(record);
    if (this.pageFile === undefined) return;
    this.timeline.add(record);
    this.sample.add(record);
  }

  /** Writes the page too, if there is to be one. */
  finish(files: number, gaps: Gaps): Summary {
    const summary = this.summariser.summary(this.source, files, gaps);
    if (this.pageFile !== undefined) writePage(this.pageFile, pageOf(summary, this.timeline, this.sample.rows()));
    return summary;
  }
}

/** An earlier page stays whole if the new one cannot be written. A link to it, or a device, is written through. */
function writePage(file: string, page: string): void {
  try {
    const earlier = statSync(file, { throwIfNoEntry: false });
    const write = (draft: string): void => writeFileSync(draft, page, { mode: earlier?.mode });
    if (earlier && !earlier.isFile()) write(file);
    else replaceFiles([{ path: earlier ? realpathSync(file) : file, write }]);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const fix = "Name a file in a folder that exists, is writable and has room.";
    throw new Fault("payload", `The page cannot be written to ${file} (${code}).`, fix);
  }
}
