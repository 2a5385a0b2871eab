/** The tools that rules name on every host, which are Claude Code's. It gains new ones often, so a name that is not here is no error. */
export const KNOWN_TOOLS: readonly string[] = [
  "Bash",
  "Read",
  "Edit",
  "Write",
  "Grep",
  "Glob",
  "Agent",
  "NotebookEdit",
  "WebFetch",
  "WebSearch",
  "Skill",
  "Monitor",
  "PowerShell",
  "Artifact",
  "AskUserQuestion",
  "CronCreate",
  "CronDelete",
  "CronList",
  "EndConversation",
  "EnterPlanMode",
  "EnterWorktree",
  "ExitPlanMode",
  "ExitWorktree",
  "ListAgents",
  "ListMcpResourcesTool",
  "LSP",
  "PushNotification",
  "ReadMcpResourceDirTool",
  "ReadMcpResourceTool",
  "ReadNotifications",
  "RefreshMcpTools",
  "RemoteTrigger",
  "ReportFindings",
  "ScheduleWakeup",
  "SendMessage",
  "SendUserFile",
  "SendUserMessage",
  "StructuredOutput",
  "SubagentHandback",
  "TaskCreate",
  "TaskGet",
  "TaskList",
  "TaskOutput",
  "TaskStop",
  "TaskUpdate",
  "TeamCreate",
  "TeamDelete",
  "TodoWrite",
  "ToolSearch",
  "WaitForMcpServers",
  "Workflow",
];

/** Names that older clients used, each with the tool that does its job today. */
const LEGACY_TOOLS: Readonly<Record<string, string>> = {
  Task: "Agent",
  MultiEdit: "Edit",
  NotebookRead: "Read",
  LS: "Glob",
  SlashCommand: "Skill",
  KillBash: "TaskStop",
  KillShell: "TaskStop",
  BashOutput: "TaskOutput",
  BashOutputTool: "TaskOutput",
  AgentOutputTool: "TaskOutput",
  TodoRead: "TaskList",
};

const BY_LOWER_CASE: ReadonlyMap<string, string> = new Map(
  [...KNOWN_TOOLS, ...Object.keys(LEGACY_TOOLS)].map((tool) => [tool.toLowerCase(), tool]),
);

/** A present or legacy tool's name, in its proper case. */
export function properlyCased(name: string): string | undefined {
  return BY_LOWER_CASE.get(name.trim().toLowerCase());
}

/** A tool's present name, from any case or a legacy name. Nothing for an MCP tool or one that we do not know. */
export function canonicalTool(name: string): string | undefined {
  const cased = properlyCased(name);
  return cased && (LEGACY_TOOLS[cased] ?? cased);
}

/** Rules that name an act, by whichever tool or command it is done. */
export const ACTS: readonly string[] = ["Push", "Network", "Publish"];

export function actNamed(name: string): string | undefined {
  return ACTS.find((act) => act.toLowerCase() === name.toLowerCase());
}

export function takesCommand(tool: string): boolean {
  return tool === "Bash" || tool === "Monitor" || tool === "PowerShell";
}

const READ_TOOLS: readonly string[] = ["Read", "Grep", "Glob"];
export const WRITE_TOOLS: readonly string[] = ["Edit", "Write", "NotebookEdit"];

export function changesFiles(tool: string): boolean {
  return WRITE_TOOLS.includes(tool);
}

export function takesPath(tool: string): boolean {
  return changesFiles(tool) || READ_TOOLS.includes(tool);
}
