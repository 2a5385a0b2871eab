import type { AgentLimits, NativeLimits } from "../../../judge/native";
import type { CallContext } from "../../../model/call";
import { once } from "../../../model/once";
import { bothSpellings, isWithin, resolvePath, shownFrom, withTilde } from "../../../model/path";
import type { Project } from "../../../model/project";
import type { Rule } from "../../../rules/rule";
import { addedFolders } from "./added-folders";
import { type AgentFile, agentFileOf, agentRules, definitionsOf, readAgentDocuments } from "./agent-files";
import { lineageOf } from "./lineage";
import { anchoredAt } from "./path-rules";
import { nativeDenyRules, scopedTools } from "./rules";
import { permissionRules, projectFolders, readManagedSettings, readSettings, startFolder } from "./settings";

/** What Claude Code's settings and agent files say. */
export function nativeLimits({ machine, root }: Project, caller?: CallContext): NativeLimits {
  const managed = once(() => readManagedSettings(machine, root));
  const settings = once(() => [...managed().toReversed(), ...readSettings(machine, root)]);
  const withRules = (): ReturnType<typeof settings> =>
    managed().findLast(({ value }) => value?.allowManagedPermissionRulesOnly !== undefined)?.value
      ?.allowManagedPermissionRulesOnly
      ? managed()
      : settings();
  const usual = once(() => readAgentDocuments(machine, root));
  const documents = once(() => {
    const added = addedFolders(caller?.transcript, machine.files);
    return added.length > 0 ? readAgentDocuments(machine, root, added) : usual();
  });
  const folders = once(() =>
    [root, projectFolders(machine, root).at(-1) ?? root].flatMap((folder) => bothSpellings(folder, machine.files)),
  );
  const denying = (rules: readonly Rule[], from: "settings" | "agent"): Rule[] => {
    const start = startFolder(machine, root);
    return anchoredAt(nativeDenyRules(rules, from, folders), [start, caller?.cwd ?? start], root);
  };
  const definitions = (type: string): AgentFile[] => {
    // The project's own agents outrank those of `--add-dir`, so they spare reading the transcript.
    const files = definitionsOf(type, usual());
    return files.some(({ overrides, scope }) => overrides && scope !== "user")
      ? files
      : definitionsOf(type, documents());
  };
  const agents = new Map<string, readonly AgentLimits[]>();
  const textSetting = (key: string): string | undefined =>
    settings()
      .map((file) => file.value?.[key])
      .find((value) => typeof value === "string");
  return {
    denyLists: () =>
      withRules()
        .map((file) => ({
          name: `permissions.deny in ${withTilde(shownFrom(root, file.path), machine.home)}`,
          rules: denying(permissionRules(file, "deny").rules, "settings"),
        }))
        .filter(({ rules }) => rules.length > 0),
    allowRules: () => withRules().flatMap((file) => permissionRules(file, "allow").rules),
    agent(type) {
      const limits =
        agents.get(type) ??
        definitions(type).map((file) => ({
          disallowed: denying(agentRules(file, "disallowedTools").rules, "agent"),
          only: scopedTools(agentRules(file, "tools").rules, folders),
          makesWorktree: file.isolation === "worktree",
        }));
      agents.set(type, limits);
      return limits;
    },
    limitedAgents: () =>
      documents()
        .map(agentFileOf)
        .flatMap(({ name, disallowedTools }) => (name && disallowedTools ? [name] : [])),
    mainAgent: () => machine.env.CLAUDE_CODE_AGENT || textSetting("agent"),
    plansFolder() {
      const start = startFolder(machine, root);
      const folder = resolvePath(start, textSetting("plansDirectory") ?? ".");
      return folder !== start && isWithin(folder, start) ? folder : undefined;
    },
    lineage: (subagent) => lineageOf(subagent, machine.files),
  };
}
