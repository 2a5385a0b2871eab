import type { FileKind, Files } from "../model/files";
import { baseName, parentOf, realPath } from "../model/path";
import { HOLE_MARK, literal, textOf, type Word } from "../model/word";

type Entry = { readonly text: Word } | { readonly copyOf: string } | { readonly linkTo: string };

/** The disk as it will be once the clauses walked so far have run, so that a script written and then run is seen. */
export class Overlay implements Files {
  private readonly entries = new Map<string, Entry>();

  hasNewLinks = false;

  constructor(private readonly disk: Files) {}

  /** `path` has its symlinks resolved. */
  put(path: string, entry: Entry): void {
    const copied = "copyOf" in entry ? this.entries.get(entry.copyOf) : undefined;
    this.entries.set(path, copied ?? entry);
    this.hasNewLinks ||= "linkTo" in entry;
  }

  /** A file's text, which has holes if the call wrote values that we do not know. */
  content(path: string, maxBytes: number): Word | undefined {
    const entry = this.entryAt(path);
    if (entry && "text" in entry) return entry.text;
    const text = this.disk.text(entry && "copyOf" in entry ? entry.copyOf : this.resolved(path), maxBytes);
    return text === undefined ? undefined : literal(text);
  }

  kind(path: string): FileKind | undefined {
    const entry = this.entryAt(path);
    if (!entry) return this.disk.kind(this.resolved(path));
    return "copyOf" in entry ? this.disk.kind(entry.copyOf) : "file";
  }

  bytes(path: string, maxBytes: number): Uint8Array | undefined {
    return this.disk.bytes(path, maxBytes);
  }

  text(path: string, maxBytes: number): string | undefined {
    return textOf(this.content(path, maxBytes));
  }

  list(path: string): readonly string[] {
    const folder = this.resolved(path);
    const added = [...this.entries.keys()]
      .filter((entry) => parentOf(entry) === folder && !entry.includes(HOLE_MARK))
      .map(baseName);
    return added.length === 0 ? this.disk.list(folder) : [...new Set([...this.disk.list(folder), ...added])];
  }

  linkTarget(path: string): string | undefined {
    const entry = this.entries.get(path);
    return entry && "linkTo" in entry ? entry.linkTo : this.disk.linkTarget(path);
  }

  private resolved(path: string): string {
    return this.entries.size === 0 ? path : (realPath(path, this) ?? path);
  }

  private entryAt(path: string): Entry | undefined {
    return this.entries.size === 0 ? undefined : this.entries.get(this.resolved(path));
  }
}
