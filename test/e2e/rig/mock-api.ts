import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { CallReport, Step } from "./scenario";

// The network namespace is private, so a fixed port cannot collide.
const PORT = 8787;
export const MOCK_URL = `http://127.0.0.1:${PORT}`;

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

type Scripts = Readonly<Record<string, readonly Step[]>>;

type Reply = { type: "tool_use"; id: string; name: string; input: object } | { type: "text"; text: string };

function blocksOf(content: string | Block[] = []): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** Plays the model: each conversation gets the steps of the script that its last `[[rig:NAME]]` names. */
class ScriptedModel {
  readonly calls = new Map<string, CallReport>();
  readonly tools: Record<string, string[]> = {};

  constructor(
    private readonly scripts: Scripts,
    private readonly onFinished: (agent: string) => void,
  ) {}

  reply(request: MessagesRequest): Reply {
    const blocks = (request.messages ?? []).flatMap(({ role, content }) => (role === "user" ? blocksOf(content) : []));
    for (const block of blocks) this.noteResult(block);
    const said = blocks.map((block) => block.text ?? "").join("\n");
    const agent = [...said.matchAll(/\[\[rig:([\w-]+)\]\]/g)].at(-1)?.[1] ?? "";
    const script = this.scripts[agent];
    // A request without tools is for a title, a summary or a classifier.
    if (!script || !request.tools?.length) return { type: "text", text: "done" };
    this.tools[agent] ??= request.tools.map((tool) => tool.name);

    const answered = new Set(blocks.map((block) => block.tool_use_id));
    for (const [index, step] of script.entries()) {
      const id = `toolu_${agent}_${index}`;
      if (answered.has(id)) continue;
      const { tool, input } = typeof step === "string" ? { tool: "Bash", input: { command: step } } : step;
      if (!this.calls.has(id)) this.calls.set(id, { id, agent, tool, input, isError: null, result: null });
      return { type: "tool_use", id, name: tool, input };
    }
    this.onFinished(agent);
    return { type: "text", text: `Script ${agent} is done.` };
  }

  private noteResult(block: Block): void {
    const call = this.calls.get(block.tool_use_id ?? "");
    if (call?.result !== null) return;
    call.isError = block.is_error === true;
    call.result = blocksOf(block.content)
      .map((part) => part.text ?? JSON.stringify(part))
      .join("\n");
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function sendMessage(response: ServerResponse, request: MessagesRequest, reply: Reply, id: string): void {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: request.model, usage };
  const stop_reason = reply.type === "tool_use" ? "tool_use" : "end_turn";
  if (!request.stream) {
    sendJson(response, 200, { ...message, stop_reason, content: [reply] });
    return;
  }
  const [content_block, delta] =
    reply.type === "tool_use"
      ? [
          { ...reply, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(reply.input) },
        ]
      : [
          { ...reply, text: "" },
          { type: "text_delta", text: reply.text },
        ];
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** Serves the Messages API on loopback. */
export async function startMockApi(scripts: Scripts, onFinished: (agent: string) => void) {
  const model = new ScriptedModel(scripts, onFinished);
  const requests: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const route = new URL(incoming.url ?? "/", MOCK_URL).pathname;
    requests.push(JSON.stringify({ route, body }));
    if (route === "/v1/messages") {
      const request: MessagesRequest = JSON.parse(body);
      sendMessage(response, request, model.reply(request), `msg_${requests.length}`);
    } else if (route === "/v1/messages/count_tokens") sendJson(response, 200, { input_tokens: 1 });
    else sendJson(response, 404, {});
  }

  // A client that is stopped in mid-request breaks its connection, which is no failure of the rig.
  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  await new Promise<void>((resolve) => server.listen(PORT, "127.0.0.1", resolve));
  return {
    model,
    requests,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
