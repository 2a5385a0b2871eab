import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { argumentsFor } from "../../src/hosts/claude-code/registration/resident";
import { CHECKOUT } from "../support/scratch";

/** Starts the built server in a project, for one test. */
export async function serverIn({ root, env }, args = [], more = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(CHECKOUT, "dist/serve.cjs"), ...args],
    cwd: root,
    env: { ...env, CLAUDE_PROJECT_DIR: root, ...more },
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const ask = async (payload, name = "judge") =>
    JSON.parse((await client.callTool({ name, arguments: argumentsFor(payload) })).content[0].text);
  const verdict = async (...given) => (await ask(...given)).hookSpecificOutput?.permissionDecision ?? "none";
  return { client, ask, verdict };
}
