import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { SERVER, TOOLS } from "../hosts/claude-code/registration/resident";
import type { Reply } from "../hosts/host";
import type { Job } from "./job";

/** The client reads the text as a hook's stdout. There is no exit status, and an error blocks as status 2 does. */
function resultOf({ stdout, stderr, exitCode }: Reply): CallToolResult {
  if (stdout === "" && exitCode !== 0) return { isError: true, content: [{ type: "text", text: stderr }] };
  return { content: [{ type: "text", text: stdout || "{}" }] };
}

/** An MCP server whose tools only a hook can call: it lists none, so the model is offered none. */
export function hookServer(args: readonly string[], answer: (job: Job) => Promise<Reply>): Server {
  const server = new Server({ name: SERVER, version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    if (!Object.values(TOOLS).includes(params.name)) throw new Error(`stagefence has no tool "${params.name}".`);
    const job = { fields: params.arguments ?? {}, args: params.name === TOOLS.audit ? [...args, "--fail-open"] : args };
    return resultOf(await answer(job).catch((error: Error) => answer({ ...job, failure: error.message })));
  });
  return server;
}
