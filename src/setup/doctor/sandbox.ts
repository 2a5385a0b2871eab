import { otherRewriters } from "../../hosts/claude-code/launch/other-hooks";
import { loadSettings } from "../../hosts/claude-code/registration/settings-files";
import { untrustedAmong } from "../../hosts/common/other-hooks";
import { itemsOf } from "../../hosts/setup/hooks-shape";
import { type Checked, combined, type Site } from "../../hosts/setup/setup";
import { fieldsOf } from "../../model/json";
import type { Policy } from "../../policy/policy";
import type { SandboxTrial } from "../sandbox";

/** Bubblewrap cannot start inside Claude Code's own sandbox. */
function nesting({ machine, root }: Site, { command }: SandboxTrial): Checked {
  const files = loadSettings(machine, root).map(({ path, settings }) => ({ path, own: fieldsOf(settings.sandbox) }));
  const deciding = files.find(({ own }) => own.enabled !== undefined);
  const entry = `${command}:*`;
  const isExcluded = files.some(({ own }) => itemsOf(own.excludedCommands).includes(entry));
  if (deciding?.own.enabled !== true || isExcluded) return { findings: [], notes: [] };
  const message = "Claude Code's own sandbox is on, and stagefence's cannot start inside it.";
  const fix = `Add ${JSON.stringify(entry)} to "sandbox.excludedCommands" in .claude/settings.local.json.`;
  return { findings: [{ kind: "sandbox-unavailable", file: deciding.path, message, fix }], notes: [] };
}

function rewriting({ machine, root }: Site, trusted: readonly string[]): Checked {
  const notes = untrustedAmong(otherRewriters({ machine, root, start: root }, "Bash"), trusted).map(
    (hook) =>
      `Another hook (${hook}) might rewrite a command, so the agent is refused once and given the \`stagefence sandbox\` line to type. If it never rewrites, list it under "sandbox": { "trustHooks": [...] }.`,
  );
  return { findings: [], notes };
}

/** Whether the sandbox works, if the policy uses it. */
export function sandboxCheck(policy: Policy, trial: SandboxTrial, isClaudeCode: boolean, site: Site): Checked {
  const settings = [policy, ...policy.stageNames.map((name) => policy.stage(name))].flatMap(
    ({ sandbox }) => sandbox || [],
  );
  if (settings.length === 0) return { findings: [], notes: [] };
  const support = trial.run(site);
  if ("problem" in support) {
    const message = `The sandbox cannot start, so what would run in it is refused: ${support.problem}`;
    return { findings: [{ kind: "sandbox-unavailable", message, fix: support.fix }], notes: [] };
  }
  const works = { findings: [], notes: ["The sandbox's self-test saw a write and a connection fail."] };
  const trusted = settings.flatMap(({ trustHooks }) => trustHooks);
  return combined([works, ...(isClaudeCode ? [nesting(site, trial), rewriting(site, trusted)] : [])]);
}
