import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { SetupError } from "../hosts/setup/setup";
import type { Machine } from "../model/files";
import { baseName, foldersUpFrom, parentOf, realPath } from "../model/path";
import { DISK } from "../system/disk";
import { replaceFiles } from "../system/write";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A file of the user's, which we may rewrite but must never damage. */
export interface UserFile {
  readonly path: string;
  /** With its BOM, if it has one. Absent when there is no file. */
  readonly text?: string;
  /** `latin1` stands for any bytes that are not UTF-8, since it gives each of them back. */
  readonly encoding: "utf8" | "utf16le" | "utf16be" | "latin1";
}

/** `EACCES: permission denied, open '/a'` without the code and the path. */
function systemCause(error: unknown): string {
  return String(error instanceof Error ? error.message : error).replace(/^E[A-Z]+: ([^,]+),.*/s, "$1");
}

function encodingOf(bytes: Buffer): UserFile["encoding"] {
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (mark === "fffe") return "utf16le";
  if (mark === "feff") return "utf16be";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

export function readUserFile(path: string): UserFile {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { path, encoding: "utf8" };
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const bytes = fs.readFileSync(path);
    const encoding = encodingOf(bytes);
    const text = encoding === "utf16be" ? bytes.swap16().toString("utf16le") : bytes.toString(encoding);
    return { path, text, encoding };
  } catch (error) {
    throw new SetupError(`${path} cannot be read: ${systemCause(error)}.`, "Make it a file that you may read.");
  }
}

function bytesOf({ text = "", encoding }: UserFile): Buffer {
  return encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding);
}

/** The machine as it will be once these files are written, so that they can be checked first. */
export function machineWith(machine: Machine, planned: readonly UserFile[]): Machine {
  const { files } = machine;
  const contents = new Map(planned.filter(({ text }) => text !== undefined).map((file) => [file.path, bytesOf(file)]));
  const folders = [...contents.keys()].flatMap(foldersUpFrom);
  return {
    ...machine,
    files: {
      ...files,
      kind: (path) =>
        contents.has(path) ? "file" : (files.kind(path) ?? (folders.includes(path) ? "folder" : undefined)),
      bytes: (path, maxBytes) => contents.get(path) ?? files.bytes(path, maxBytes),
      text: (path, maxBytes) => contents.get(path)?.toString() ?? files.text(path, maxBytes),
    },
  };
}

function writeDraft(file: UserFile, target: string, draft: string): void {
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would replace even a file that its owner made read-only.
  if (stats) fs.accessSync(target, fs.constants.W_OK);
  else fs.mkdirSync(parentOf(target), { recursive: true });
  fs.writeFileSync(draft, bytesOf(file), { flag: "wx", mode: stats ? 0o600 : 0o666, flush: true });
  if (!stats) return;
  if (process.getuid?.() === 0) fs.chownSync(draft, stats.uid, stats.gid);
  fs.chmodSync(draft, stats.mode);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** What a run that was killed outright left beside the file. */
export function removeOldDrafts(path: string): void {
  const target = realPath(path, DISK) ?? path;
  for (const name of DISK.list(parentOf(target))) {
    const [, stem, pid] = /^(.*)\.(\d+)(?:-\w*)?\.tmp$/s.exec(name) ?? [];
    if (stem === baseName(target) && !isRunning(Number(pid))) fs.rmSync(`${parentOf(target)}/${name}`, { force: true });
  }
}

/** With a listener, a signal cannot end the process in the middle of synchronous work. */
function withoutInterruption(work: () => void): void {
  const wait = (): void => {};
  for (const signal of ENDING_SIGNALS) process.on(signal, wait);
  try {
    work();
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, wait);
  }
}

/** With the folders that held nothing else. */
function removeFile(path: string): void {
  fs.rmSync(path);
  for (const folder of foldersUpFrom(parentOf(path)).slice(0, 2)) {
    if (DISK.linkTarget(folder) !== undefined || fs.readdirSync(folder).length > 0 || folder === process.cwd()) return;
    fs.rmdirSync(folder);
  }
}

function naming(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (error instanceof SetupError) throw error;
    const cause = `${path} cannot be written: ${systemCause(error)}.`;
    throw new SetupError(cause, "Make the file and its folder writable, then try again.");
  }
}

/**
 * Replaces each file in one step, and none until all are ready; then removes those that have no text. A symlink
 * stays, and its target changes. A live client reloads its settings, so it must never see half of one.
 */
export function writeUserFiles(files: readonly UserFile[]): void {
  const written = files.filter(({ text }) => text !== undefined);
  const replacements = written.map((file) => {
    const path = realPath(file.path, DISK) ?? file.path;
    return { path, write: (draft: string) => naming(file.path, () => writeDraft(file, path, draft)) };
  });
  withoutInterruption(() => {
    naming(written.map(({ path }) => path).join(" or "), () => replaceFiles(replacements));
    for (const { path, text } of files) if (text === undefined) naming(path, () => removeFile(path));
  });
}
