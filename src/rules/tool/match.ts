import { matchesWildcard } from "../../model/wildcard";
import { matchesStem } from "../command/pattern";
import type { Grade } from "../grade";
import type { Rule } from "../rule";
import { hostOf, type SubjectPattern, tidySubject } from "./pattern";

/** `mcp__server` names each of that server's tools. */
export function namesTool({ tool }: Rule, name: string): boolean {
  const isServer = tool.startsWith("mcp__") && !tool.includes("__", 5);
  return tool === name || matchesWildcard(isServer ? `${tool}__*` : tool, name);
}

export function matchesSubject(pattern: SubjectPattern, subject: string): boolean {
  const text = tidySubject(subject);
  return matchesStem(pattern, text) || matchesWildcard(pattern.whole, text);
}

export function gradeDomain(wanted: string, url: string): Grade {
  const host = hostOf(url);
  if (host === undefined) return "possible";
  return matchesWildcard(wanted, host) ? "always" : "never";
}
