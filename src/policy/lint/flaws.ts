import { closestName } from "../../model/spelling";
import type { Verdict } from "../../model/verdict";
import { literal } from "../../model/word";
import { readingOf } from "../../programs/invoke";
import { covers } from "../../rules/covers";
import { mend } from "../../rules/mend";
import type { Rule } from "../../rules/rule";
import { targetOf } from "../../rules/target";
import { ACTS, KNOWN_TOOLS, takesCommand } from "../../rules/tools";
import type { LintFinding } from "./finding";

type Flaw = Pick<LintFinding, "kind" | "message" | "fix">;

const OTHER_SCOPED_TOOLS: readonly string[] = ["WebFetch", "Agent", "Skill", "Push", "Network"];

const BY_PARAMETER = /^(model|isolation|run_in_background|dangerouslyDisableSandbox|subagent_type|file_path):/;

/** Folders at the top of a disk that are rarely at the top of a repository. */
const SYSTEM_FOLDER = /^\/(Users|home|root|etc|tmp|var|usr|opt|proc|private|mnt|Volumes)(\/|$)/;

/** Why one rule, read beside the others in its list, matches less than its author meant. */
export function ruleFlaw(rule: Rule, verdict: Verdict, list: readonly Rule[]): Flaw | undefined {
  const { tool, text } = rule;
  if (!KNOWN_TOOLS.includes(tool) && !ACTS.includes(tool))
    return tool.startsWith("mcp__") || tool.includes("*") ? undefined : unknownTool(rule);
  if (!("specifier" in rule)) return undefined;
  const { specifier } = rule;
  const mending = mend(rule);
  if (mending) {
    const meant = mending.texts.join(", ");
    const outcome = mending.widens && verdict === "allow" ? "it grants nothing" : `${meant} is read as well`;
    const message = `${text} does not match what it seems to: ${mending.why}. So ${outcome}.`;
    return { kind: "malformed", message, fix: `Write ${meant}.` };
  }
  if (BY_PARAMETER.test(specifier)) {
    const message = `${text} matches by a parameter of the call, which stagefence does not compare.`;
    return { kind: "malformed", message, fix: "Move it to Claude Code's own settings." };
  }
  if (verdict === "allow" && tool === "Bash" && rule.kind === "command" && rule.pattern.hasOperators) {
    const message = `${text} never grants anything, because each command and each write is judged alone.`;
    return { kind: "malformed", message, fix: "Write a rule for each command, and an Edit rule for each file." };
  }
  if (rule.kind === "path") return pathFlaw(rule, specifier);
  if (takesCommand(tool)) return exactCommand(rule, specifier, verdict, list);
  if (OTHER_SCOPED_TOOLS.includes(tool)) return undefined;
  return { kind: "malformed", message: `${text} has a specifier, which ${tool} does not take.`, fix: `Write ${tool}.` };
}

function unknownTool(rule: Rule): Flaw {
  const { tool, text } = rule;
  const meant = /^mcp/i.test(tool) ? "mcp__server__tool" : closestName(tool, [...KNOWN_TOOLS, ...ACTS]);
  const asCommand = `For a shell command, write Bash(${tool}${"specifier" in rule ? ` ${rule.specifier}` : ":*"}).`;
  const otherwise = /^[a-z]/.test(tool) ? asCommand : "Check the tool's name, or upgrade stagefence if it is new.";
  return {
    kind: "unknown-tool",
    message: `${text} names no tool that stagefence knows, so it may never match.`,
    fix: meant === undefined ? otherwise : `Did you mean ${meant}${text.slice(tool.length)}?`,
  };
}

function pathFlaw(rule: Rule, path: string): Flaw | undefined {
  const rewritten = (better: string): string => rule.text.replace(/\(.*/s, () => `(${better})`);
  if (SYSTEM_FOLDER.test(path)) {
    return {
      kind: "root-relative-path",
      message: `${rule.text} names a path inside the project: one leading slash is the project's root.`,
      fix: `For the absolute path, write ${rewritten(`/${path}`)}. For the one in the project, ${rewritten(`.${path}`)}.`,
    };
  }
  if (!path.startsWith("!")) return undefined;
  const fix = `Write { "rule": …, "except": ["${rewritten(path.slice(1))}"] }. To narrow an allow rule, add a deny rule.`;
  return { kind: "malformed", message: `${rule.text} makes no exception: its "!" is part of the name.`, fix };
}

/** `Bash(git push)` does not stop `git push origin main`. One with an operand, `Bash(rm -rf /)`, is exact on purpose. */
function exactCommand(rule: Rule, command: string, verdict: Verdict, list: readonly Rule[]): Flaw | undefined {
  if (verdict === "allow" || !/^[\w-]+( [\w-]+)+$/.test(command)) return undefined;
  const { positionals } = readingOf(command.split(" ").map(literal));
  const longer = { ...rule, ...targetOf(rule.tool, `${command} more`) };
  if (positionals.some(({ place }) => place !== "subcommand") || list.some((other) => covers(other, longer))) {
    return undefined;
  }
  return {
    kind: "exact-command",
    message: `${rule.text} matches only that exact command, so one more argument gets past it.`,
    fix: `Write ${rule.tool}(${command}:*).`,
  };
}
