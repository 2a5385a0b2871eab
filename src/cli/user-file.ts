import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { relative } from "node:path";
import type { Machine } from "../model/files";
import { isWithin, parentOf, realPath } from "../model/path";
import { DISK } from "../system/disk";
import { UsageError } from "./output";

/** A file of the user's, which we may rewrite but must never damage. */
export interface UserFile {
  readonly path: string;
  readonly exists: boolean;
  /** With its BOM, if it has one. Empty when there is no file. */
  readonly text: string;
  /** `latin1` stands for any bytes that are not UTF-8, since it gives each of them back. */
  readonly encoding: "utf8" | "utf16le" | "utf16be" | "latin1";
}

/** `EACCES: permission denied, open '/a'` without the code and the path. */
export function systemCause(error: unknown): string {
  return String(error instanceof Error ? error.message : error).replace(/^E[A-Z]+: ([^,]+),.*/s, "$1");
}

/** A path as a person at this terminal would type it. */
export function shownPath(path: string, home: string): string {
  if (!path.startsWith("/")) return path;
  const fromHere = relative(process.cwd(), path) || ".";
  const isNear = isWithin(path, process.cwd()) && process.cwd() !== home;
  return isNear ? fromHere : isWithin(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path;
}

function encodingOf(bytes: Buffer): UserFile["encoding"] {
  const mark = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (mark === "fffe") return "utf16le";
  if (mark === "feff") return "utf16be";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

export function decodeUserFile(path: string, content: Uint8Array): UserFile {
  const bytes = Buffer.from(content);
  const encoding = encodingOf(bytes);
  const text = encoding === "utf16be" ? bytes.swap16().toString("utf16le") : bytes.toString(encoding);
  return { path, exists: true, text, encoding };
}

export function readUserFile(path: string): UserFile {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { path, exists: false, text: "", encoding: "utf8" };
    if (!stats.isFile()) throw new Error("it is not a regular file");
    return decodeUserFile(path, fs.readFileSync(path));
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${systemCause(error)}.`, "Make it a file that you may read.");
  }
}

function bytesOf({ text, encoding }: UserFile): Buffer {
  return encoding === "utf16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, encoding);
}

/** The machine as it will be once these files are written, so that they can be checked first. */
export function machineWith(machine: Machine, planned: readonly UserFile[]): Machine {
  const { files } = machine;
  const contents = new Map(planned.map((file) => [file.path, bytesOf(file)]));
  return {
    ...machine,
    files: {
      ...files,
      kind: (path) => (contents.has(path) ? "file" : files.kind(path)),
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

/**
 * Replaces each file in one step, and none until all are ready. A symlink stays, and its target changes. A live
 * Claude Code reloads its settings, so it must never see half of one.
 */
export function writeUserFiles(files: readonly UserFile[]): void {
  const jobs = files.map((file) => {
    const target = realPath(file.path, DISK) ?? file.path;
    return { file, target, draft: `${target}.${process.pid}.tmp` };
  });
  const forEachJob = (action: (job: (typeof jobs)[number]) => void): void => {
    for (const job of jobs) {
      try {
        action(job);
      } catch (error) {
        for (const { draft } of jobs) if (DISK.kind(draft)) fs.rmSync(draft);
        const cause = `${job.file.path} cannot be written: ${systemCause(error)}.`;
        throw new UsageError(cause, "Make the file and its folder writable, then try again.");
      }
    }
  };
  forEachJob(({ file, target, draft }) => writeDraft(file, target, draft));
  forEachJob(({ target, draft }) => fs.renameSync(draft, target));
}
