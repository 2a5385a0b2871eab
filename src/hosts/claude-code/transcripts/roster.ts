import type { Caller } from "../../../model/call";
import { canonicalTool } from "../../../rules/tools";
import type { AgentClue, TranscriptLine } from "./line";

/** Who is who in a set of transcripts. A subagent's type is often told only after its last call, so it is filled first. */
export class Roster {
  private readonly agents = new Map<string, AgentClue>();
  /** The calls that start an agent, by their ids. */
  private readonly starts = new Map<string, { type: string; parentId?: string }>();
  private readonly mainTypes = new Map<string, string>();

  noteLine(line: TranscriptLine): void {
    if (line.clue) this.noteClue(line.clue);
    if (line.mainType && line.conversation) this.mainTypes.set(line.conversation, line.mainType);
    for (const { id, tool, input } of line.uses) {
      if (id === undefined || canonicalTool(tool) !== "Agent" || this.starts.has(id)) continue;
      const type = typeof input.subagent_type === "string" ? input.subagent_type : "";
      this.starts.set(id, { type: type || "general-purpose", parentId: line.agentId });
    }
  }

  /** The first clue wins: a later call may resume an agent, but does not start it. */
  noteClue(clue: AgentClue): void {
    const known = this.agents.get(clue.agentId);
    this.agents.set(clue.agentId, {
      agentId: clue.agentId,
      type: known?.type ?? clue.type,
      parentId: known?.parentId ?? clue.parentId,
      startedBy: known?.startedBy ?? clue.startedBy,
    });
  }

  callerOf({ conversation, agentId, clue }: TranscriptLine): Caller {
    const mainType = this.mainTypes.get(conversation ?? "");
    if (agentId === undefined) return { conversation, agentType: mainType, ancestors: [] };
    // A set also ends the walk where damaged files make an agent its own ancestor.
    const lineage = new Set([agentId]);
    for (const id of lineage) lineage.add(this.agents.get(id)?.parentId ?? this.startOf(id)?.parentId ?? id);
    const [agentType, ...above] = [...lineage].map((id) => this.agents.get(id)?.type ?? this.startOf(id)?.type);
    const ancestors = [...above, mainType].filter((type) => type !== undefined);
    return {
      conversation,
      agentId,
      agentType: agentType ?? (clue?.agentId === agentId ? clue.type : undefined),
      ancestors,
    };
  }

  private startOf(agentId: string): { type: string; parentId?: string } | undefined {
    return this.starts.get(this.agents.get(agentId)?.startedBy ?? "");
  }
}
