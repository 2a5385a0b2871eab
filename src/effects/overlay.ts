import type { FileKind, Files } from "../model/files";
import { baseName, parentOf, realPath } from "../model/path";
import { HOLE_MARK, literal, textOf, type Word } from "../model/word";

type Written = { readonly text: Word } | { readonly copyOf: string } | { readonly linkTo: string };

/** Bounds the recursion over a path's folders. */
const LONGEST_PATH = 1024;

/** The disk as it will be once the clauses walked so far have run, so that a script written and then run is seen. */
export class Overlay implements Files {
  private readonly entries = new Map<string, Written>();
  private readonly realPaths = new Map<string, string>();
  private readonly texts = new Map<string, { readonly maxBytes: number; readonly text: string | undefined }>();

  hasNewLinks = false;

  constructor(private readonly disk: Files) {}

  /** `path` has its symlinks resolved. */
  put(path: string, entry: Written): void {
    const copied = "copyOf" in entry ? this.entries.get(entry.copyOf) : undefined;
    if ("linkTo" in entry || this.linkTarget(path) !== undefined) this.realPaths.clear();
    this.entries.set(path, copied ?? entry);
    this.hasNewLinks ||= "linkTo" in entry;
  }

  /** A file's text, which has holes if the call wrote values that we do not know. */
  content(path: string, maxBytes: number): Word | undefined {
    const real = this.resolved(path);
    const entry = this.entries.get(real);
    if (entry && "text" in entry) return entry.text;
    const file = entry && "copyOf" in entry ? entry.copyOf : real;
    // Each git command of a call reads the same few files.
    const known = this.texts.get(file);
    const text = known?.maxBytes === maxBytes ? known.text : this.disk.text(file, maxBytes);
    this.texts.set(file, { maxBytes, text });
    return text === undefined ? undefined : literal(text);
  }

  kind(path: string): FileKind | undefined {
    const real = this.resolved(path);
    const entry = this.entries.get(real);
    if (!entry) return this.disk.kind(real);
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

  /** The path with its symlinks resolved. Most paths of a call share their folders, so each is resolved once. */
  real(path: string): string | undefined {
    const known = this.realPaths.get(path);
    if (known !== undefined || path === "/") return known ?? path;
    const name = baseName(path);
    const folder =
      /^\.{0,2}$/.test(name) || path[0] !== "/" || path.length > LONGEST_PATH ? undefined : this.real(parentOf(path));
    const entry = folder === undefined ? undefined : `${folder === "/" ? "" : folder}/${name}`;
    const real = entry !== undefined && this.linkTarget(entry) === undefined ? entry : realPath(path, this);
    if (real !== undefined) this.realPaths.set(path, real);
    return real;
  }

  private resolved(path: string): string {
    return this.entries.size === 0 ? path : (this.real(path) ?? path);
  }
}
