import { quote } from "shell-quote";
import type { Call } from "../../model/call";
import type { Machine } from "../../model/files";
import { baseName, foldersUpFrom, isWithin, repositoryRoot } from "../../model/path";

/** Where a recorded call was made, as opposed to where it is replayed. */
export interface Relocation {
  path(recorded: string): string;
  command(recorded: string): string;
}

const HOME = /^(?:\/(?:home|Users)\/[^/]+|\/root(?=\/|$))/;
const QUOTED = /('[^']*'|"(?:\\.|[^"\\])*")/s;

/** The recorded project's root, given the folder in which its conversation started. */
export function recordedRoot(start: string, root: string, { files }: Machine): string {
  if (isWithin(start, root)) return root;
  const onThisMachine = files.kind(start) === "folder" ? repositoryRoot(start, files) : undefined;
  // /Users/a/shop/web is a folder of the project if today's root is called shop and has a web.
  const byName = foldersUpFrom(start).find(
    (folder) => baseName(folder) === baseName(root) && files.kind(root + start.slice(folder.length)) === "folder",
  );
  return onThisMachine ?? byName ?? start;
}

/** Puts today's root and home in place of the recorded ones, so that `Edit(src/**)` and `~/.ssh` mean the same. */
export function relocation(from: string, root: string, home: string): Relocation {
  const moves = new Map<string, string>();
  const recordedHome = HOME.exec(from)?.[0];
  if (!isWithin(root, from)) {
    // Today's root may lie under the recorded home, so it maps to itself, and the longest folder wins.
    moves.set(root, root).set(from, root);
    if (recordedHome !== undefined && recordedHome !== from) moves.set(recordedHome, home);
  }
  if (moves.size === 0) return { path: (recorded) => recorded, command: (recorded) => recorded };
  const folders = [...moves.keys()].sort((left, right) => right.length - left.length);
  const escaped = folders.map((folder) => folder.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const mention = new RegExp(`(?<![\\w./~-])(?:${escaped.join("|")})(?![\\w.@+-])`, "g");
  const moved = (folder: string): string => moves.get(folder) ?? folder;
  return {
    path(recorded) {
      const folder = folders.find((candidate) => isWithin(recorded, candidate));
      return folder === undefined ? recorded : moved(folder) + recorded.slice(folder.length);
    },
    // Today's root may have a space where the recorded one needed no quotes.
    command: (recorded) =>
      recorded
        .split(QUOTED)
        .map((part, index) => part.replace(mention, (folder) => (index % 2 ? moved(folder) : quote([moved(folder)]))))
        .join(""),
  };
}

export function movedCall(call: Call, move: Relocation): Call {
  const intents = call.intents.map((intent) => {
    if ("command" in intent) return { ...intent, command: move.command(intent.command) };
    return "path" in intent ? { ...intent, path: move.path(intent.path) } : intent;
  });
  const isCommand = intents.some((intent) => "command" in intent);
  return { ...call, intents, cwd: move.path(call.cwd), subject: move[isCommand ? "command" : "path"](call.subject) };
}
