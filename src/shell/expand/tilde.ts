import { hole } from "../../model/word";
import type { Shell } from "../frame";
import { quoted, type Segment } from "../words/segment";
import { lookUp, onlyFolder } from "./variables";

/** Expands a leading `~` or `~+`. Another user's home is a hole. */
export function withTilde(segments: readonly Segment[], shell: Shell): readonly Segment[] {
  const [first, ...rest] = segments;
  const [prefix, user] = (first?.kind === "bare" && /^~([^/:]*)/.exec(first.text)) || [];
  if (first?.kind !== "bare" || prefix === undefined || (prefix === first.text && rest.length > 0)) return segments;
  const place = user === "" ? (lookUp("HOME", shell)[0] ?? []) : user === "+" ? onlyFolder(shell.state) : undefined;
  return [quoted(place ?? hole(prefix, "operand")), { kind: "bare", text: first.text.slice(prefix.length) }, ...rest];
}
