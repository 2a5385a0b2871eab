import type { Files } from "../../../model/files";
import { parseJson } from "../../../model/json";

const MAX_BYTES = 256 * 1024 * 1024;
const MAX_LIST_BYTES = 64 * 1024;
const KEY = '"additionalWorkingDirectories":';

/** The folders of `--add-dir`. No payload or variable names them, but the transcript does. It may be large. */
export function addedFolders(transcript: string | undefined, files: Files): string[] {
  const content = transcript === undefined ? undefined : files.bytes(transcript, MAX_BYTES);
  if (!content) return [];
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const folders = new Set<string>();
  for (let at = bytes.indexOf(KEY); at !== -1; at = bytes.indexOf(KEY, at + 1)) {
    const rest = bytes.toString("utf8", at + KEY.length, at + MAX_LIST_BYTES);
    const list = parseJson(/^\[(?:"(?:[^"\\]|\\.)*",?)*\]/.exec(rest)?.[0]);
    for (const folder of Array.isArray(list) ? list : []) if (folder.startsWith("/")) folders.add(folder);
  }
  return [...folders];
}
