import type { Grade } from "../../judge/layer";
import type { ToolEffect } from "../../model/effect";
import { matchesWildcard } from "../../model/wildcard";
import type { Rule } from "../../policy/policy";
import { matchesStem } from "../command/pattern";

/** `mcp__server` names each of that server's tools. */
export function namesTool({ tool }: Rule, name: string): boolean {
  const isServer = tool.startsWith("mcp__") && !tool.includes("__", 5);
  return tool === name || matchesWildcard(isServer ? `${tool}__*` : tool, name);
}

/** A rule against a tool that is neither a shell nor a file tool. */
export function gradeTool(rule: Rule, { name, subject = "" }: ToolEffect): Grade {
  const { specifier } = rule;
  if (!namesTool(rule, name)) return "never";
  if (specifier === undefined) return "always";
  if (name === "WebFetch" && specifier.startsWith("domain:")) {
    const host = hostOf(subject);
    if (host === undefined) return "possible";
    const wanted = specifier.slice("domain:".length).trim();
    return matchesWildcard(wanted.includes("*") ? wanted.toLowerCase() : (hostOf(wanted) ?? wanted), host)
      ? "always"
      : "never";
  }
  // The host finds an agent or a skill whatever its case, and with a leading slash.
  const tidy = (text: string): string => text.trim().replace(/^\//, "").toLowerCase();
  const stem = specifier.replace(/[: ]\*$/, "");
  const matches =
    matchesStem(tidy(stem), stem !== specifier, tidy(subject)) || matchesWildcard(tidy(specifier), tidy(subject));
  return matches ? "always" : "never";
}

function hostOf(url: string): string | undefined {
  try {
    return new URL(/^\s*[a-z][a-z+.-]*:[/\\]/i.test(url) ? url : `https://${url}`).hostname.replace(/\.$/, "");
  } catch {
    return undefined;
  }
}
