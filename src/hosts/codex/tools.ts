// Checked against Codex CLI 0.177.3.
import type { Call } from "../../model/call";
import { callFor } from "../../rules/calls";
import {
  callFrom,
  fileCall,
  naming,
  optionalText,
  patchCall,
  requiredText,
  type ToolTable,
  type ToolUse,
} from "../common/tools";

/** The type of a subagent that is started with none. */
export const DEFAULT_AGENT = "default";

/** Codex writes a tool's group before its name, with nothing between: `collaborationspawn_agent`. */
const GROUP = /^(?:collaboration|multi_agent_v1|clock|goals|message_user)(?=[a-z])/;

const TOOLS: ToolTable = {
  // A command's working folder arrives as the payload's `cwd`.
  Bash: naming("Bash", "command"),
  apply_patch: (use) => patchCall(requiredText(use, "command"), use.context),
  view_image: (use) => fileCall("Read", [requiredText(use, "path")], use.context),
  spawn_agent: (use) => callFor("Agent", optionalText(use, "agent_type")?.trim() || DEFAULT_AGENT, use.context),
  wait_agent: "TaskOutput",
  interrupt_agent: "TaskStop",
  close_agent: "TaskStop",
  send_message: "SendMessage",
  send_input: "SendMessage",
  followup_task: "SendMessage",
  resume_agent: "SendMessage",
  list_agents: "ListAgents",
  list_agent_models: "ListAgents",
  update_plan: "TodoWrite",
  create_goal: "TaskCreate",
  get_goal: "TaskGet",
  update_goal: "TaskUpdate",
  sleep: "ScheduleWakeup",
  curr_time: "ScheduleWakeup",
  request_user_input: "AskUserQuestion",
  request_user_input_async: "AskUserQuestion",
  send_message_to_user_async: "SendUserMessage",
  list_mcp_resources: "ListMcpResourcesTool",
  list_mcp_resource_templates: "ListMcpResourcesTool",
  read_mcp_resource: "ReadMcpResourceTool",
};

/** An MCP tool is already named as rules name it. */
export function codexCall(use: ToolUse): Call {
  const name = use.name.replace(GROUP, "");
  return callFrom(TOOLS, Object.hasOwn(TOOLS, name) ? { ...use, name } : use);
}
