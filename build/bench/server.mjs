import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { importSource } from "../bundle.mjs";

const { argumentsFor } = await importSource('export * from "./src/hosts/claude-code/registration/resident";');

/** Starts the project's resident server. Lines are written by hand, so that no client library's time is counted. */
export async function startServer({ root, env, cli }) {
  const child = spawn(process.execPath, [cli, "serve"], { cwd: root, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const lineOf = (method, params) => `${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`;
  const exchange = async (line) => {
    child.stdin.write(line);
    const { value } = await lines.next();
    if (!value?.includes('"result"') || value.includes('"isError"')) throw new Error(`The server answered: ${value}`);
  };
  const clientInfo = { name: "bench", version: "1" };
  await exchange(lineOf("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo }));
  return {
    pid: child.pid,
    stop: () => child.stdin.end(),
    /** Gives a function that sends the payload and waits for the answer, which comes after the log's record. */
    prepare(payload) {
      const line = lineOf("tools/call", { name: "judge", arguments: argumentsFor(JSON.parse(payload)) });
      return () => exchange(line);
    },
  };
}
