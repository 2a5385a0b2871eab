import { dirname } from "node:path";
import { openFence } from "../../src/fence/fence";
import { callFor } from "../../src/rules/calls";
import { keepNote } from "../../src/state/notes";
import { scratchProject, writeFiles } from "./scratch";

export const agentFile = (name, lines) => `---\nname: ${name}\ndescription: An agent\n${lines}\n---\nWork.\n`;

/** A scratch project whose calls are judged in process, as live calls of one conversation. */
export function fencedProject(files = {}) {
  const project = scratchProject(files);
  const transcript = `${project.home}/.claude/projects/repo/talk.jsonl`;
  /** A step is a shell command, or `Tool:subject`. A path may start with `~`. */
  const decide = (step, caller = {}, options = {}) => {
    const [, tool = "Bash", subject = step] = /^([A-Z]\w+|mcp__\w+):(.*)$/s.exec(step) ?? [];
    const env = { ...project.env, CLAUDE_PROJECT_DIR: project.root, ...options.env };
    const fence = openFence({ cwd: project.root, live: true, ...options, env });
    const context = { cwd: project.root, conversation: "talk", transcript, ...caller };
    const decision = fence.decide(callFor(tool, subject.replace(/^~/, project.home), context));
    if (decision.note && options.live !== false) keepNote(fence.stateFolder, context.conversation, decision.note);
    return decision;
  };
  let count = 0;
  return {
    ...project,
    decide,
    subagents: `${dirname(transcript)}/talk/subagents`,
    /** Writes the host's meta files for agents that each started the next, and gives the last as a caller. */
    descendant(types, folder = "") {
      let parentAgentId: string | undefined;
      for (const [depth, agentType] of types.entries()) {
        const id = `a${count++}`;
        const meta = { agentType, spawnDepth: depth + 1, parentAgentId };
        writeFiles(this.subagents, { [`${folder}agent-${id}.meta.json`]: meta });
        parentAgentId = id;
      }
      return { agentType: types.at(-1), agentId: parentAgentId };
    },
  };
}
