import { type AgentFile, agentRules, readAgentFiles } from "../../hosts/claude-code/native/agent-files";
import { type NativeRules, permissionRules, readSettings } from "../../hosts/claude-code/native/settings";
import type { SetupFinding } from "../../hosts/setup/setup";
import type { Machine } from "../../model/files";
import { closestName, didYouMean } from "../../model/spelling";
import type { Verdict } from "../../model/verdict";
import { ruleFlaw } from "../../policy/lint/flaws";
import { lintPolicy } from "../../policy/lint/lint";
import type { Policy } from "../../policy/policy";
import type { Rule } from "../../rules/rule";
import { agentKey } from "../../rules/tool/pattern";

/** The agent types that Claude Code has with no file. */
const BUILT_IN_AGENTS = [
  "claude",
  "claude-code-guide",
  "Explore",
  "fork",
  "general-purpose",
  "Plan",
  "statusline-setup",
  "workflow-subagent",
];

/** Keys that people write for an agent's limits, beside the two that count. */
const LIMIT_KEYS: Readonly<Record<string, string>> = {
  tools: "tools",
  allowedTools: "tools",
  disallowedTools: "disallowedTools",
  deniedTools: "disallowedTools",
};

/** Rules in Claude Code's own files. A flawed deny lets something through; a flawed grant matters less. */
function nativeFindings({ rules, skipped }: NativeRules, verdict: Verdict, file: string): SetupFinding[] {
  const malformed = skipped.map(({ text, problem }) => ({
    kind: "malformed",
    file,
    rule: text,
    message: `${text} is skipped, so it does nothing: ${problem.replace(/(?<![?.])$/, ".")}`,
    fix: "Correct it, or remove it.",
  }));
  const flawed = rules.flatMap((rule) => {
    const flaw = ruleFlaw(rule, verdict, rules);
    if (!flaw || (verdict === "allow" && flaw.kind === "root-relative-path")) return [];
    return [{ kind: flaw.kind, file, rule: rule.text, message: flaw.message, fix: flaw.fix }];
  });
  return [...malformed, ...flawed];
}

function settingsRuleFindings(machine: Machine, root: string): SetupFinding[] {
  return readSettings(machine, root).flatMap((file) =>
    (["deny", "ask", "allow"] as const).flatMap((list) => nativeFindings(permissionRules(file, list), list, file.path)),
  );
}

function agentFileFindings(file: AgentFile): SetupFinding[] {
  const ignored = (message: string, fix: string): SetupFinding[] => [
    { kind: "agent-limit-ignored", file: file.path, message, fix },
  ];
  if (file.name === undefined) {
    const hasLimits = file.tools !== undefined || file.disallowedTools !== undefined;
    return hasLimits ? ignored('It has no "name", so its limits bind no agent.', "Add a name to its frontmatter.") : [];
  }
  if (file.skipped) {
    const message = `Claude Code does not load it, so there is no agent "${file.name}": ${file.skipped}.`;
    return ignored(message, "Correct that, or remove the file.");
  }
  const misspelt = file.keys.flatMap((key) => {
    const meant = LIMIT_KEYS[closestName(key, Object.keys(LIMIT_KEYS)) ?? ""];
    if (meant === undefined || file.keys.includes(meant)) return [];
    return ignored(`"${key}" is no key of an agent file, so it limits nothing.`, `Rename it to "${meant}".`);
  });
  return [
    ...misspelt,
    ...nativeFindings(agentRules(file, "disallowedTools"), "deny", file.path),
    ...nativeFindings(agentRules(file, "tools"), "allow", file.path),
  ];
}

function everyRule(policy: Policy): Rule[] {
  const stages = policy.stageNames.map((name) => policy.stage(name));
  return [...policy.deny, ...policy.ask, ...stages.flatMap(({ allow, ask, deny }) => [...allow, ...ask, ...deny])];
}

function unknownAgents(policy: Policy, agentFiles: readonly AgentFile[], others: readonly string[]): SetupFinding[] {
  const known = [...agentFiles.flatMap(({ name }) => name ?? []), ...BUILT_IN_AGENTS, ...others];
  const mentions = [
    ...[...policy.agents].flatMap(([agent, { delegates }]) => [
      { name: agent, where: '"agents"', file: policy.file },
      ...delegates.map((name) => ({ name, where: `the delegates of "${agent}"`, file: policy.file })),
    ]),
    ...everyRule(policy).flatMap((rule) =>
      rule.tool === "Agent" && rule.kind === "subject"
        ? [{ name: rule.specifier, where: `\`${rule.text}\``, file: rule.source.file }]
        : [],
    ),
  ];
  const findings = mentions
    // A plugin's agents, `plugin:name`, and a pattern's are in no folder that we could look through.
    .filter(({ name }) => !/[:*,]/.test(name) && !known.some((other) => agentKey(other) === agentKey(name)))
    .map(({ name, where, file }) => ({
      kind: "unknown-agent",
      file,
      message: `No agent is named "${name}", so its entry in ${where} does nothing.`,
      fix: `${didYouMean(name, known)}Use the "name" in an agent file's frontmatter, or remove the entry.`,
    }));
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()];
}

export function lintFindings(policy: Policy): SetupFinding[] {
  return lintPolicy(policy).map(({ kind, message, fix, stage, rule }) => ({
    kind,
    file: rule?.source.file ?? policy.file,
    stage,
    rule: rule?.text,
    message,
    fix,
  }));
}

/** Rules that do less than they seem to, in the policy (unless it is broken), native settings and agent files. */
export function ruleFindings(
  machine: Machine,
  root: string,
  policy: Policy | undefined,
  otherAgents: readonly string[],
): SetupFinding[] {
  const agentFiles = readAgentFiles(machine, root);
  return [
    ...(policy ? [...lintFindings(policy), ...unknownAgents(policy, agentFiles, otherAgents)] : []),
    ...settingsRuleFindings(machine, root),
    ...agentFiles.flatMap(agentFileFindings),
  ];
}
