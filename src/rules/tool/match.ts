import { matchesWildcard } from "../../model/wildcard";
import { hole, literal, textOf, type Word } from "../../model/word";
import { matchesStem } from "../command/pattern";
import { gradeValue, matchesGlob } from "../glob";
import type { Grade } from "../grade";
import type { Rule } from "../rule";
import { hostOf, type SubjectPattern, tidySubject } from "./pattern";

/** `mcp__server` names each of that server's tools. */
export function namesTool({ tool }: Rule, name: string): boolean {
  const isServer = tool.startsWith("mcp__") && !tool.includes("__", 5);
  const glob = isServer ? `${tool}__*` : tool;
  // Some hosts turn the dashes and dots of an MCP name into underscores.
  return tool === name || matchesWildcard(glob, name) || matchesWildcard(glob.replace(/[-.]/g, "_"), name);
}

export function matchesSubject(pattern: SubjectPattern, subject: string, tool: string): boolean {
  const dashed = tidySubject(subject, "").replace(/[\s_]/g, "-");
  const texts =
    tool === "Agent" ? [tidySubject(subject, tool), tidySubject(subject, ""), dashed] : [tidySubject(subject, tool)];
  return texts.some((text) => matchesStem(pattern, text) || matchesWildcard(pattern.whole, text));
}

/** The host that a WebFetch call reaches. */
export function fetchedHost(url: string): Word {
  const host = hostOf(url);
  return host === undefined ? hole(url) : literal(host);
}

/** A host that is wholly unknown is no evidence: `curl "$URL"` is everyday work. */
export function gradeHost(wanted: string, host: Word): Grade {
  const grade = gradeValue(wanted, host);
  return grade === "likely" && host.length === 1 ? "possible" : grade;
}

/** Only a leading `*.` spans dots, so `example.*` is not `example.evil.com`. */
export function isHost(wanted: string, host: Word): boolean {
  if (wanted === "*") return true;
  if (!wanted.includes("*")) return gradeValue(wanted, host) === "always";
  const names = textOf(host)?.split(".") ?? [];
  const globs = wanted.split(".");
  const extra = names.length - globs.length;
  return (
    (extra === 0 || (extra > 0 && globs[0] === "*")) &&
    globs.every((glob, at) => matchesGlob(glob, names[at + extra] ?? ""))
  );
}
