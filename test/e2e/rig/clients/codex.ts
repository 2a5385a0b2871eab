import { stringify } from "smol-toml";
import type { Move, Turn } from "../scripted-model";
import type { Client } from "./client";

interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  call_id?: string;
  output?: string | { text?: string }[];
  tools?: Tool[];
}

interface ResponsesRequest {
  input?: Item[];
  tools?: Tool[];
  text?: { format?: object };
}

function namesOf(tools: readonly Tool[] = []): string[] {
  return tools.flatMap(({ type, name = type, tools: members }) =>
    members ? namesOf(members).map((member) => `${name}.${member}`) : name,
  );
}

function textOf({ output, tools }: Item): string {
  if (typeof output === "string") return output;
  return (output?.map((part) => part.text ?? "") ?? namesOf(tools)).join("\n");
}

function turnOf({ input = [], tools, text }: ResponsesRequest): Turn {
  return {
    said: JSON.stringify(input.filter(({ role, type }) => role === "user" || type === "agent_message")),
    // The terminal interface asks for its title in a fixed format, with the tools still listed.
    offered: text?.format ? [] : [tools, ...input.map((item) => item.tools)].flatMap(namesOf),
    results: input.flatMap((item) =>
      item.type?.endsWith("_output") ? { id: item.call_id ?? "", text: textOf(item) } : [],
    ),
  };
}

function itemOf(move: Move): object {
  if (typeof move === "string") {
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: move }] };
  }
  const { id: call_id, tool: name, namespace, input } = move;
  if (name === "tool_search") return { type: "tool_search_call", call_id, execution: "client", arguments: input };
  if (typeof input === "string") return { type: "custom_tool_call", call_id, name, namespace, input };
  return { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(input) };
}

export const codex: Client<ResponsesRequest> = {
  headless: (prompt, args) => ["exec", "--json", ...args, prompt],
  variables: () => ({ MOCK_API_KEY: "dummy" }),
  files: ({ model = "gpt-5.5", config, untrusted }, { PROJECT, URL }) => ({
    "~/.codex/config.toml": stringify({
      model,
      model_provider: "mock",
      model_providers: {
        mock: { name: "mock", base_url: `${URL}/v1`, env_key: "MOCK_API_KEY", stream_max_retries: 0 },
      },
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      projects: untrusted ? {} : { [PROJECT]: { trust_level: "trusted" } },
      ...config,
    }),
  }),
  shellStep: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  answer(route, request, model, serial) {
    if (route !== "/v1/responses") return undefined;
    const response = { id: `resp_${serial}`, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    return [
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", item: itemOf(model.move(turnOf(request))) },
      { type: "response.completed", response },
    ];
  },
};
