import type { Move, Turn } from "../scripted-model";
import type { Client } from "./client";

interface ChatRequest {
  messages?: { role: string; content: unknown; tool_call_id?: string }[];
  tools?: { function: { name: string } }[];
}

function turnOf({ messages = [], tools = [] }: ChatRequest): Turn {
  return {
    said: JSON.stringify(messages.filter(({ role }) => role === "user")),
    offered: tools.map((tool) => tool.function.name),
    results: messages.flatMap(({ tool_call_id: id, content }) => (id ? { id, text: String(content) } : [])),
  };
}

function choiceOf(move: Move): object {
  if (typeof move === "string") return { delta: { role: "assistant", content: move }, finish_reason: "stop" };
  const call = { index: 0, id: move.id, type: "function" };
  const tool_calls = [{ ...call, function: { name: move.tool, arguments: JSON.stringify(move.input) } }];
  return { delta: { role: "assistant", tool_calls }, finish_reason: "tool_calls" };
}

export const opencode: Client<ChatRequest> = {
  headless: (prompt, args) => ["run", "--format", "json", "--title", "rig", ...args, prompt],
  // It installs its plugin library at every start, and waits for the registry unless npm is told that there is none.
  variables: () => ({
    npm_config_offline: "true",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  }),
  files: ({ model = "scripted", config }, { URL }) => ({
    "~/.config/opencode/opencode.json": {
      model: `mock/${model}`,
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${URL}/v1`, apiKey: "dummy" },
          models: { [model]: {} },
        },
      },
      ...config,
    },
  }),
  shellStep: (command) => ({ tool: "bash", input: { command, description: "A step of the script" } }),
  answer(route, request, model) {
    if (route !== "/v1/chat/completions") return undefined;
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    return [{ choices: [{ index: 0, ...choiceOf(model.move(turnOf(request))) }], usage }];
  },
};
