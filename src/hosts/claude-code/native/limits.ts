import type { NativeLimits } from "../../../judge/native";
import { once } from "../../../model/once";
import { bothSpellings, shownFrom, withTilde } from "../../../model/path";
import type { Project } from "../../../model/project";
import { agentFileOf, agentRules, definitionsOf, readAgentDocuments } from "./agent-files";
import { lineageOf } from "./lineage";
import { nativeDenyRules, scopedTools } from "./rules";
import { permissionRules, projectFolders, readSettings } from "./settings";

/** What Claude Code's settings and agent files say. */
export function nativeLimits({ machine, root }: Project): NativeLimits {
  const settings = once(() => readSettings(machine, root));
  const documents = once(() => readAgentDocuments(machine, root));
  const folders = once(() =>
    [root, projectFolders(machine, root).at(-1) ?? root].flatMap((folder) => bothSpellings(folder, machine.files)),
  );
  return {
    denyLists: () =>
      settings()
        .map((file) => ({
          name: `permissions.deny in ${withTilde(shownFrom(root, file.path), machine.home)}`,
          rules: nativeDenyRules(permissionRules(file, "deny").rules, "settings", folders),
        }))
        .filter(({ rules }) => rules.length > 0),
    allowRules: () => settings().flatMap((file) => permissionRules(file, "allow").rules),
    agent: (type) =>
      definitionsOf(type, documents()).map((file) => ({
        disallowed: nativeDenyRules(agentRules(file, "disallowedTools").rules, "agent", folders),
        only: scopedTools(agentRules(file, "tools").rules, folders),
      })),
    limitedAgents: () =>
      documents()
        .map(agentFileOf)
        .flatMap(({ name, disallowedTools }) => (name && disallowedTools ? [name] : [])),
    mainAgent: () =>
      machine.env.CLAUDE_CODE_AGENT ||
      settings()
        .map((file) => file.value?.agent)
        .find((agent) => typeof agent === "string"),
    lineage: (caller) => lineageOf(caller, machine.files),
  };
}
