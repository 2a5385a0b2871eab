import { isDeepStrictEqual } from "node:util";
import type { Files, Reuse } from "../model/files";

/** Gives the same answers as `files`, and notes for each how to tell whether the disk would still give it. */
function noting(files: Files, checks: ((now: Files) => boolean)[]): Files {
  function noted<Answer>(look: (from: Files) => Answer): Answer {
    const answer = look(files);
    checks.push((now) => isDeepStrictEqual(look(now), answer));
    return answer;
  }
  return {
    kind: (path) => noted((from) => from.kind(path)),
    bytes: (path, maxBytes) => noted((from) => from.bytes(path, maxBytes)),
    text: (path, maxBytes) => noted((from) => from.text(path, maxBytes)),
    list: (path) => noted((from) => from.list(path)),
    linkTarget: (path) => noted((from) => from.linkTarget(path)),
  };
}

/**
 * Keeps the last result, for as long as every look at the disk that went into it gives the same answer again. So
 * files are still read on each call, and only the work of making sense of them is saved.
 */
export function createReuse<Result>(): Reuse<Result> {
  let last: { key: string; checks: ((now: Files) => boolean)[]; result: Result } | undefined;
  return (key, files, make) => {
    if (last?.key !== key || !last.checks.every((check) => check(files))) {
      const checks: ((now: Files) => boolean)[] = [];
      last = { key, checks, result: make(noting(files, checks)) };
    }
    return last.result;
  };
}
