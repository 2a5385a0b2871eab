// The names of the files in a log's folder.

/** Files are numbered and never renamed, so parallel hooks agree on the next one without a lock. */
export function logFileName(number: number): string {
  return `audit-${String(number).padStart(6, "0")}.jsonl`;
}

/** The numbers of the log's own files among a folder's names, newest first. */
export function logFileNumbers(names: readonly string[]): number[] {
  return names
    .map((name) => ({ name, number: Number(/\d+/.exec(name)?.[0]) }))
    .filter(({ name, number }) => name === logFileName(number))
    .map(({ number }) => number)
    .sort((left, right) => right - left);
}

/**
 * Followed by a UTC date, it names an empty file which says that a record of that day was lost. An empty file can
 * usually be made on a full disk.
 */
export const LOSS_MARK = "lost-";
