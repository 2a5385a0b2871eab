import type { Rule, RuleSource } from "./rule";
import { targetOf } from "./target";
import { actNamed, canonicalTool, properlyCased, takesCommand, takesPath } from "./tools";

export interface RuleProblem {
  /** What is wrong and how to mend it, as a clause that follows the rule's text. */
  readonly problem: string;
}

const RULE = /^([A-Za-z*][\w.*-]*)\s*(?:\((.*)\))?$/s;
/** What comes along unseen when a rule is copied from a web page or a chat. */
const ZERO_WIDTH = /[\u00AD\u200B\u2060\uFEFF]/g;
const ESCAPED = /\\./gs;
const ESCAPED_OR_QUOTED = /\\.|"[^"]*"|'[^']*'/gs;

/** The rules in a comma-joined string. A comma inside parentheses belongs to its rule. */
export function splitRules(text: string): string[] {
  return splitOutside(text, /,/)
    .flatMap((piece) => splitAtSpaces(piece.trim()))
    .filter((piece) => piece !== "");
}

/** `--allowedTools` also takes `Read Grep`. But `git push` is one malformed rule, not two unknown tools. */
function splitAtSpaces(text: string): string[] {
  if (!/^[^\s(]+\s+[^\s(]|\)\s+\S/.test(text)) return [text];
  const pieces = splitOutside(text, /\s/).filter((piece) => piece !== "");
  const isRule = (piece: string): boolean =>
    /^mcp__/i.test(piece) || !!canonicalTool(piece.split("(")[0] ?? "") || /^(Push|Network|Publish)\b/.test(piece);
  return pieces.every(isRule) ? pieces : [text];
}

function splitOutside(text: string, separator: RegExp): string[] {
  if (!separator.test(text)) return [text];
  const plain = balancedView(text) ?? text;
  const pieces: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: character, index } of plain.matchAll(/[(),\s]/g)) {
    if (character === "(") depth++;
    else if (character === ")") depth = Math.max(depth - 1, 0);
    else if (depth === 0 && separator.test(character)) {
      pieces.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return [...pieces, text.slice(start)];
}

/** The text with escapes blanked out, and quotes too if that is what makes its parentheses pair up: `grep "("`. */
function balancedView(text: string): string | undefined {
  const blank = (pattern: RegExp): string => text.replace(pattern, (match) => "_".repeat(match.length));
  return [ESCAPED, ESCAPED_OR_QUOTED].map(blank).find(isBalanced);
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const [parenthesis] of text.matchAll(/[()]/g)) {
    depth += parenthesis === "(" ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** Reads one rule in Claude Code's syntax. A tool that we do not know is no problem here: lint reports it. */
export function parseRule(text: string, source: RuleSource, reason?: string): Rule | RuleProblem {
  const visible = text.replace(ZERO_WIDTH, "").trim();
  const [, written, inside] = RULE.exec(visible) ?? [];
  if (written === undefined) return { problem: shapeProblem(visible) };
  if (source.dialect === "native" && actNamed(written)) return { problem: "only a stagefence policy has such a rule" };
  const name = properlyCased(written) ?? actNamed(written) ?? written.replace(/^mcp__/i, "mcp__");
  const tool = canonicalTool(name) ?? name;
  if (/^mcp_{0,2}$|^mcp__(_|.*__$)/i.test(name)) {
    return { problem: "an MCP rule is mcp__server, mcp__server__* or mcp__server__tool" };
  }
  const rule = (text: string, specifier?: string): Rule =>
    Object.assign(targetOf(tool, specifier, source.dialect === "native"), { text, tool, reason, source });
  if (inside === undefined) return rule(name);
  const specifier = tidy(tool, inside.trim());
  if (specifier === "*") return rule(`${name}(*)`);
  const problem = specifierProblem(tool, specifier);
  if (problem !== undefined) return { problem };
  const subject = name === "SlashCommand" ? specifier.replace(/^\//, "") : specifier;
  return rule(`${name}(${specifier})`, subject);
}

function tidy(tool: string, specifier: string): string {
  if (tool === "WebFetch") return specifier.replace(/^domain\s*:\s*/i, "domain:");
  if (tool === "Network") return specifier.replace(/^(domain|host)\s*:\s*|^[a-z+]+:\/\/(?=[^/]*\/?$)|\/$/gi, "");
  // Between quotes and across lines, a command's spaces are its own.
  if (!takesCommand(tool) || /["'\\\n]/.test(specifier)) return specifier;
  return specifier.replace(/\s+/g, " ").replace(/ :\*$/, ":*");
}

function shapeProblem(text: string): string {
  if (text === "") return "it is empty";
  const [, name = "", rest = ""] = /^(\w*)\s*(.*)$/s.exec(text) ?? [];
  const tool = properlyCased(name) ?? actNamed(name);
  const close = text.lastIndexOf(")");
  if (rest.startsWith("(")) {
    if (close < 0) return `the closing parenthesis is missing; did you mean ${text})?`;
    return `text follows the closing parenthesis; did you mean ${text.slice(0, close + 1)}?`;
  }
  if (tool !== undefined) {
    const specifier = rest.replace(/^[:[{]\s*|[)\]}]$/g, "");
    const meant = specifier === "*" || specifier === "" ? tool : `${tool}(${specifier})`;
    return `a rule is Tool or Tool(specifier); did you mean ${meant}?`;
  }
  const isCommand = /^[a-z][\w-]*(\s|:\*$)/.test(text);
  const hint = isCommand ? `did you mean Bash(${text.replace(/[: ]\*$/, "")}:*)?` : "write Tool or Tool(specifier)";
  return `it does not start with a tool's name; ${hint}`;
}

function specifierProblem(tool: string, specifier: string): string | undefined {
  if (specifier === "" || specifier === ":*") return `the parentheses name nothing; for every use, write ${tool}`;
  if (specifier.includes("\uFFFD")) return "it holds a character that is not UTF-8; save the file as UTF-8";
  if (tool.startsWith("mcp__")) return `an MCP rule takes no parentheses; did you mean ${tool}?`;
  if (/[()]/.test(specifier) && balancedView(specifier) === undefined && !isCommandText(tool, specifier)) {
    return "its parentheses do not pair up; close each rule, and put a comma between rules";
  }
  if (takesPath(tool) && specifier.endsWith(":*")) {
    return `":*" is for commands, and a path takes * and **; did you mean ${tool}(${specifier.slice(0, -2)})?`;
  }
  if (tool === "WebFetch" && !/^domain:[^\s/]+$/.test(specifier)) {
    const host = specifier.replace(/^(domain:|url:)?(\w+:\/\/)?/, "").replace(/[\s/].*/s, "");
    return `WebFetch takes a domain; did you mean WebFetch(domain:${host || "example.com"})?`;
  }
  return undefined;
}

/** A command may hold a lone parenthesis (`case $x in a) …`), unless it looks like a slip in closing the rule. */
function isCommandText(tool: string, specifier: string): boolean {
  const holdsRule = [...specifier.matchAll(/\b(\w+)\(/g)].some(([, name = ""]) => canonicalTool(name));
  return takesCommand(tool) && !holdsRule && !/^\(|\)$/.test(specifier);
}
