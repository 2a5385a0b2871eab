import * as z from "zod/mini";

// Claude Code does not document its transcripts, and adds kinds of line often: whatever does not fit is left out.

const text = z.catch(z.optional(z.string()), undefined);

function maybe<T extends z.ZodMiniType>(schema: T): z.ZodMiniCatch<z.ZodMiniOptional<T>> {
  return z.catch(z.optional(schema), undefined);
}

const BLOCK = z.object({ type: text, id: text, name: text, input: z.optional(z.unknown()), tool_use_id: text });
const MESSAGE = maybe(z.object({ content: z.array(maybe(BLOCK)) }));

const LINE = z.object({
  type: z.string(),
  sessionId: text,
  uuid: text,
  timestamp: text,
  cwd: text,
  isSidechain: maybe(z.boolean()),
  agentId: text,
  attributionAgent: text,
  agentSetting: text,
  parentToolUseID: text,
  message: MESSAGE,
  toolUseResult: maybe(z.object({ agentId: text, agentType: text })),
  data: maybe(z.object({ type: text, agentId: text, message: maybe(z.object({ timestamp: text, message: MESSAGE })) })),
});

const META = z.object({ agentType: text, parentAgentId: text, toolUseId: text });

const CONVERSATION_KINDS: readonly string[] = ["user", "assistant", "progress", "summary", "file-history-snapshot"];

/** Stands for a subagent in the oldest transcripts, which mark its lines but give it no id. */
const NAMELESS_AGENT = "sidechain";

export interface ToolUse {
  readonly id?: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** What one line or meta file tells of a subagent. */
export interface AgentClue {
  readonly agentId: string;
  readonly type?: string;
  readonly parentId?: string;
  /** The id of the call that started it. */
  readonly startedBy?: string;
}

export interface TranscriptLine {
  readonly conversation?: string;
  readonly time?: string;
  readonly cwd?: string;
  /** The subagent that makes the line's calls; absent for the main agent. */
  readonly agentId?: string;
  readonly uses: readonly ToolUse[];
  readonly clue?: AgentClue;
  /** The main agent's type, under `--agent`. */
  readonly mainType?: string;
}

type Parsed = z.infer<typeof LINE>;

/** Nothing for a value that is no line of a transcript. A line of an unknown kind has no calls. */
export function transcriptLine(value: unknown): TranscriptLine | undefined {
  const line = LINE.safeParse(value).data;
  if (!line || !(line.sessionId ?? line.uuid ?? CONVERSATION_KINDS.includes(line.type))) return undefined;
  // Some releases echo a subagent's messages in its parent's file.
  const echo = line.type === "progress" && line.data?.type === "agent_progress" ? line.data : undefined;
  const own = line.agentId ?? (line.isSidechain ? NAMELESS_AGENT : undefined);
  return {
    conversation: line.sessionId,
    time: echo?.message?.timestamp ?? line.timestamp,
    cwd: line.cwd?.startsWith("/") ? line.cwd : undefined,
    agentId: echo ? (echo.agentId ?? NAMELESS_AGENT) : own,
    uses: usesIn(line.type === "assistant" ? line.message : echo?.message?.message),
    clue: echo?.agentId ? { agentId: echo.agentId, startedBy: line.parentToolUseID } : clueIn(line),
    mainType: line.agentSetting,
  };
}

function usesIn(message: Parsed["message"]): ToolUse[] {
  return (message?.content ?? []).flatMap((block) => {
    if (block?.type !== "tool_use" || block.name === undefined) return [];
    const input = typeof block.input === "object" && block.input !== null ? block.input : {};
    return [{ id: block.id, tool: block.name, input: input as ToolUse["input"] }];
  });
}

function clueIn({ toolUseResult: result, message, agentId, attributionAgent }: Parsed): AgentClue | undefined {
  if (result?.agentId) {
    const startedBy = message?.content.find((block) => block?.type === "tool_result")?.tool_use_id;
    return { agentId: result.agentId, type: result.agentType, startedBy };
  }
  return agentId && attributionAgent ? { agentId, type: attributionAgent } : undefined;
}

/** From `agent-<id>.meta.json`, beside a subagent's transcript. */
export function metaClue(agentId: string, value: unknown): AgentClue | undefined {
  const meta = META.safeParse(value).data;
  return meta && { agentId, type: meta.agentType, parentId: meta.parentAgentId, startedBy: meta.toolUseId };
}

/** A quick test on raw text, which spares parsing the many lines that say nothing of who started whom. */
export function mayTellOfAgents(raw: string): boolean {
  return (
    /"(?:Task|Agent|agent_progress|agent-setting)"/.test(raw) ||
    (raw.includes('"toolUseResult"') && raw.includes('"agentId"'))
  );
}

/** The name of the folder under `~/.claude/projects` for conversations that start in `folder`. */
export function transcriptFolderName(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, "-");
}
