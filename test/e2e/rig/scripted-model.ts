import type { CallReport, Step, ToolStep } from "./scenario";

export type Scripts = Readonly<Record<string, readonly Step[]>>;

/** One request of a conversation, whatever the API. */
export interface Turn {
  /** All that the user, or the agent above, has said. */
  readonly said: string;
  readonly offered: readonly string[];
  readonly results: readonly { readonly id: string; readonly text: string; readonly isError?: boolean }[];
}

/** A call to make, or the last words. */
export type Move = (ToolStep & { readonly id: string }) | string;

/** Plays the model: each conversation gets the steps of the script that its last `[[rig:NAME]]` names. */
export class ScriptedModel {
  readonly calls = new Map<string, CallReport>();
  readonly tools: Record<string, readonly string[]> = {};

  constructor(
    private readonly scripts: Scripts,
    private readonly shellStep: (command: string) => ToolStep,
    private readonly onFinished: (agent: string) => void,
  ) {}

  move({ said, offered, results }: Turn): Move {
    for (const { id, text, isError = null } of results) {
      const call = this.calls.get(id);
      if (call?.result === null) Object.assign(call, { isError, result: text });
    }
    const agent = [...said.matchAll(/\[\[rig:([\w-]+)\]\]/g)].at(-1)?.[1] ?? "";
    const script = this.scripts[agent];
    // A request without tools is for a title, a summary or a classifier.
    if (!script || offered.length === 0) return "done";
    this.tools[agent] ??= offered;

    for (const [index, step] of script.entries()) {
      const id = `toolu_${agent}_${index}`;
      if (results.some((result) => result.id === id)) continue;
      const call = typeof step === "string" ? this.shellStep(step) : step;
      const { tool, input } = call;
      if (!this.calls.has(id)) this.calls.set(id, { id, agent, tool, input, isError: null, result: null });
      return { ...call, id };
    }
    this.onFinished(agent);
    return `Script ${agent} is done.`;
  }
}
