// What a command changed, read from an overlay's upper folder.
import { chmodSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import type { StagedArea } from "../plan/bubblewrap";
import { isGitData } from "../plan/scratch";
import { entriesOf, statOf } from "./tree";

export interface Change {
  /** As the command saw it. */
  readonly path: string;
  /** In the upper folder. */
  readonly source: string;
  readonly stats: Stats;
  /** An overlay marks a removal with a character device. */
  readonly kind: "file" | "link" | "folder" | "removal";
  /** What the real disk has at the path, if no link leads there. */
  readonly before?: Stats;
  readonly children: readonly Change[];
  /** For a folder: an entry that it had, and that the command left alone unless it made the whole folder anew. */
  readonly witness?: string;
}

function kindOf(stats: Stats): Change["kind"] | undefined {
  if (stats.isDirectory()) return "folder";
  if (stats.isSymbolicLink()) return "link";
  if (stats.isCharacterDevice()) return "removal";
  return stats.isFile() ? "file" : undefined;
}

/** The three sides of one folder. One that is no real folder is left out. */
interface Sides {
  readonly path: string;
  readonly upper: string;
  readonly kept?: string;
  readonly isReal: boolean;
}

function witnessIn({ path, upper, kept, isReal }: Sides): string | undefined {
  const keptEntries = kept === undefined ? [] : entriesOf(kept);
  const covered = [...entriesOf(upper), ...keptEntries.filter((entry) => entry.isCharacterDevice())];
  const names = new Set(covered.map(({ name }) => name));
  const entries = [...keptEntries, ...(isReal ? entriesOf(path) : [])];
  const witness = entries.find(({ name }) => !names.has(name) && !name.includes("\ufffd"));
  return witness && `${path}/${witness.name}`;
}

function changesIn(sides: Sides, skipped: readonly string[] = []): Change[] {
  return entriesOf(sides.upper).flatMap(({ name }): Change[] => {
    const [path, source] = [`${sides.path}/${name}`, `${sides.upper}/${name}`];
    const stats = skipped.includes(name) ? undefined : statOf(source);
    const kind = stats && kindOf(stats);
    if (!stats || !kind) return [];
    const before = sides.isReal ? statOf(path) : undefined;
    if (kind !== "folder") return [{ path, source, stats, kind, before, children: [] }];
    chmodSync(source, stats.mode | 0o700);
    const kept = sides.kept && statOf(`${sides.kept}/${name}`)?.isDirectory() ? `${sides.kept}/${name}` : undefined;
    const inner = { path, upper: source, kept, isReal: before?.isDirectory() === true };
    const witness = isGitData(path) ? undefined : witnessIn(inner);
    return [{ path, source, stats, kind, before, children: changesIn(inner), witness }];
  });
}

export function changesOf({ path, stage, kept, entries }: StagedArea): Change[] {
  chmodSync(`${stage}/upper`, 0o700);
  return changesIn({ path, upper: `${stage}/upper`, kept, isReal: true }, entries);
}

/** Each change, and then those beneath it. */
export function flattened(changes: readonly Change[]): Change[] {
  return changes.flatMap((change) => [change, ...flattened(change.children)]);
}

const MAX_COMPARED_BYTES = 16 << 20;

/** An overlay copies a file that is only opened for writing, and every folder above a change. */
export function differs({ kind, path, source, stats, before }: Change): boolean {
  if (kind === "removal") return before !== undefined;
  if (before === undefined || kindOf(before) !== kind) return true;
  if (kind === "folder") return false;
  if (kind === "link") return readlinkSync(source) !== readlinkSync(path);
  const isComparable = stats.size <= MAX_COMPARED_BYTES && (stats.mode & 0o400) !== 0;
  if (stats.mode !== before.mode || stats.size !== before.size || !isComparable) return true;
  return !readFileSync(source).equals(readFileSync(path));
}
