import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Client } from "./clients/client";
import type { ScriptedModel } from "./scripted-model";

// The network namespace is private, so a fixed port cannot collide.
const PORT = 8787;
export const MOCK_URL = `http://127.0.0.1:${PORT}`;

function asEvent(event: object): string {
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** Serves the client's API on loopback. */
export async function startMockApi(client: Client, model: ScriptedModel) {
  const requests: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const route = new URL(incoming.url ?? "/", MOCK_URL).pathname;
    requests.push(JSON.stringify({ route, body }));
    const answer = body.startsWith("{") ? client.answer(route, JSON.parse(body), model, requests.length) : undefined;
    if (Array.isArray(answer)) {
      response.writeHead(200, { "content-type": "text/event-stream" }).end(answer.map(asEvent).join(""));
    } else {
      response.writeHead(answer ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(answer ?? {}));
    }
  }

  // A client that is stopped in mid-request breaks its connection, which is no failure of the rig.
  const server = createServer((incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  await new Promise<void>((resolve) => server.listen(PORT, "127.0.0.1", resolve));
  return {
    requests,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
