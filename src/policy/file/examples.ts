import type { JsonPath } from "../../model/json";
import { canonicalTool } from "../../rules/tools";
import type { Example } from "../policy";
import { faultAt } from "./json-text";
import type { PolicyFile } from "./policy-file";
import { type ExampleEntry, type ExamplesJson, listed } from "./schema";

/** The examples of the stage at `place`, or of the file itself. Throws on one that names no call. */
export function examplesAt(policyFile: PolicyFile, place: JsonPath, examples: ExamplesJson = {}): Example[] {
  return (["allow", "ask", "deny"] as const).flatMap((expect) =>
    listed(examples[expect]).map((entry, index) => {
      const call = exampleCall(entry);
      if (call) return { ...call, expect, file: policyFile.file };
      const fix = 'Give either "command", or "tool" with an optional "subject".';
      throw faultAt(policyFile, [...place, "examples", expect, index], "this example does not name one call.", fix);
    }),
  );
}

function exampleCall(entry: ExampleEntry): Pick<Example, "tool" | "subject" | "agent"> | undefined {
  if (typeof entry === "string") return exampleCall({ command: entry });
  const { command, tool, subject, agent } = entry;
  const caller = agent === undefined ? {} : { agent: agent.trim() };
  if (tool !== undefined) {
    const isTwice = command !== undefined && subject !== undefined;
    return isTwice ? undefined : { ...caller, tool: canonicalTool(tool) ?? tool, subject: subject ?? command ?? "" };
  }
  if (command === undefined || command.trim() === "" || subject !== undefined) return undefined;
  return { ...caller, ...toolCall(command.trim()) };
}

/** `Edit(a.md)` and `TodoWrite` are tools. A bare lower-case word is a command, since `ls` and `grep` are both. */
function toolCall(text: string): Pick<Example, "tool" | "subject"> {
  const [, name = "", subject] = /^([\w.-]+)(?:\((.+)\))?$/s.exec(text) ?? [];
  const isTool = /^([A-Z][A-Za-z]+$|mcp__)/.test(name) || (subject !== undefined && canonicalTool(name) !== undefined);
  return isTool ? { tool: canonicalTool(name) ?? name, subject: subject ?? "" } : { tool: "Bash", subject: text };
}
