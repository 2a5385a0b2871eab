// Which paths are in a repository's index. git's own searches read those even where an ignore rule covers them.
import type { Files } from "../model/files";
import { LIMITS } from "../model/limits";
import { parentOf, repositoryRoot, resolvePath } from "../model/path";
import { gitDirectories } from "./repository";

const MAX_INDEX_BYTES = 64 * 1024 * 1024;
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const EXTENDED_FLAG = 0x4000;

/** Whether a file is tracked, or a folder holds one that is. Reads each index once, so keep the test for a walk. */
export function trackedTest(files: Files): (path: string, isFolder: boolean) => boolean {
  const lists = new Map<string, string>();
  return (path, isFolder) => {
    const root = repositoryRoot(parentOf(path), files);
    if (root === undefined) return false;
    const list = lists.get(root) ?? `\0${trackedNames(root, files).join("\0")}\0`;
    lists.set(root, list);
    return list.includes(`\0${path.slice(root === "/" ? 1 : root.length + 1)}${isFolder ? "/" : "\0"}`);
  };
}

/** By gitformat-index(5), versions 2 to 4. */
function trackedNames(root: string, files: Files): string[] {
  const { own, common } = gitDirectories(resolvePath(root, ".git"), files);
  const bytes = files.bytes(`${own}/index`, MAX_INDEX_BYTES);
  if (!bytes || bytes.length < HEADER_BYTES) return [];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isCompressed = view.getUint32(4) === 4;
  const hashBytes = /objectformat\s*=\s*sha256/i.test(files.text(`${common}/config`, LIMITS.scriptBytes) ?? "")
    ? 32
    : 20;
  const decoder = new TextDecoder();
  const names: string[] = [];
  let name: Uint8Array = new Uint8Array();
  let entry = HEADER_BYTES;
  while (names.length < view.getUint32(8) && entry + STAT_BYTES + hashBytes + 2 < bytes.length) {
    let start = entry + STAT_BYTES + hashBytes;
    start += view.getUint16(start) & EXTENDED_FLAG ? 4 : 2;
    // Version 4 says how much of the last name to drop, seven bits to a byte.
    let dropped = -1;
    for (let byte = 0x80; isCompressed && byte & 0x80; dropped = (dropped + 1) * 128 + (byte & 0x7f)) {
      byte = bytes[start++] ?? 0;
    }
    const end = bytes.indexOf(0, start);
    if (end < 0) break;
    const rest = bytes.subarray(start, end);
    name = isCompressed ? Uint8Array.of(...name.subarray(0, name.length - dropped), ...rest.subarray(0, 4096)) : rest;
    names.push(decoder.decode(name));
    entry = isCompressed ? end + 1 : entry + ((end - entry + 8) & ~7);
  }
  return names;
}
