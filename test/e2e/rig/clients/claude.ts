import type { Move, Turn } from "../scripted-model";
import type { Client } from "./client";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

interface MessagesRequest {
  model: string;
  stream?: boolean;
  tools?: { name: string }[];
  messages?: { role: string; content: string | Block[] }[];
}

function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

function turnOf({ messages = [], tools = [] }: MessagesRequest): Turn {
  const blocks = messages.flatMap(({ role, content }) => (role === "user" ? blocksOf(content) : []));
  return {
    said: blocks.map((block) => block.text ?? "").join("\n"),
    offered: tools.map((tool) => tool.name),
    results: blocks.flatMap(({ tool_use_id: id, is_error, content }) => {
      const parts = blocksOf(content).map((part) => part.text ?? JSON.stringify(part));
      return id === undefined ? [] : { id, text: parts.join("\n"), isError: is_error === true };
    }),
  };
}

/** The content whole, and as the start and the delta of a stream. */
function contentOf(move: Move): { whole: object; start: object; delta: object } {
  if (typeof move === "string") {
    const whole = { type: "text", text: move };
    return { whole, start: { ...whole, text: "" }, delta: { type: "text_delta", text: move } };
  }
  const whole = { type: "tool_use", id: move.id, name: move.tool, input: move.input };
  const delta = { type: "input_json_delta", partial_json: JSON.stringify(move.input) };
  return { whole, start: { ...whole, input: {} }, delta };
}

export const claude: Client<MessagesRequest> = {
  headless: (prompt, args) => ["-p", prompt, "--output-format", "stream-json", "--verbose", ...args],
  variables: ({ URL }) => ({
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: URL,
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  files: () => ({}),
  shellStep: (command) => ({ tool: "Bash", input: { command } }),
  answer(route, request, model, serial) {
    if (route === "/v1/messages/count_tokens") return { input_tokens: 1 };
    if (route !== "/v1/messages") return undefined;
    const move = model.move(turnOf(request));
    const { whole, start, delta } = contentOf(move);
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${serial}`, type: "message", role: "assistant", model: request.model, usage };
    const stop_reason = typeof move === "string" ? "end_turn" : "tool_use";
    if (!request.stream) return { ...message, stop_reason, content: [whole] };
    return [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      { type: "content_block_start", index: 0, content_block: start },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
  },
};
