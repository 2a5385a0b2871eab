// A client's own tools, as calls in the words of the rules.
import type { Call, CallContext, Intent } from "../../model/call";
import { Fault } from "../../model/fault";
import type { Fields } from "../../model/json";
import { resolvePath } from "../../model/path";
import { patchedFiles } from "../../programs/agents/patch";
import { callFor } from "../../rules/calls";
import { canonicalTool } from "../../rules/tools";

/** One use of a tool, under the client's name for it. */
export interface ToolUse {
  readonly name: string;
  readonly input: Fields;
  readonly context: CallContext;
}

/** For each tool, how to read it; or the tool that rules call it by, where its input does not matter. */
export type ToolTable<Use extends ToolUse = ToolUse> = Readonly<Record<string, string | ((use: Use) => Call)>>;

/** Throws a `payload` fault if a field that decides what the tool does is unusable. */
export function callFrom<Use extends ToolUse>(table: ToolTable<Use>, use: Use): Call {
  const entry = Object.hasOwn(table, use.name) ? table[use.name] : undefined;
  if (typeof entry === "function") return entry(use);
  // A plugin's tool that happens to be named `read` or `ls` must not get the grants of ours.
  return callFor(entry ?? (canonicalTool(use.name) ? `custom_${use.name}` : use.name), "", use.context);
}

export function optionalText({ name, input }: ToolUse, field: string): string | undefined {
  return input[field] == null ? undefined : requiredText({ name, input }, field);
}

/** `shown` is what a message calls the field. */
export function requiredText({ name, input }: Pick<ToolUse, "name" | "input">, field: string, shown = field): string {
  const value = input[field];
  if (typeof value === "string") return value;
  throw new Fault(
    "payload",
    `The ${name} call's "${shown}" is ${value === undefined ? "missing" : "not a string"}.`,
    `Make the call again with "${field}" as a string.`,
  );
}

/** A tool that acts on what one field of its input names. */
export function naming(tool: string, field: string): (use: ToolUse) => Call {
  return (use) => callFor(tool, requiredText(use, field), use.context);
}

export function shellCall(command: string, folder: string | undefined, context: CallContext): Call {
  return callFor("Bash", command, { ...context, cwd: resolvePath(context.cwd, folder ?? ".") });
}

/** One call that acts on each of `subjects`. */
export function callForEach(tool: string, subjects: readonly string[], context: CallContext): Call {
  const intents = subjects.flatMap((subject) => callFor(tool, subject, context).intents);
  return { ...callFor(tool, subjects.join(", "), context), intents };
}

/** These clients tidy a path as text before they open it, and to them `~` is a name like any other. */
export function fileCall(tool: string, paths: readonly string[], context: CallContext): Call {
  const places = paths.map((path) => resolvePath(context.cwd, path));
  return { ...callForEach(tool, places, context), subject: paths.join(", ") };
}

/** A search of the files beneath a folder. A glob such as `*.pem` singles files out as surely as a path does. */
export function narrowedTo(glob: string | undefined, search: Call): Call {
  if (!glob) return search;
  const narrow = (intent: Intent): Intent[] => {
    if (intent.kind !== "read") return [intent];
    const named: Intent[] = glob.startsWith("!") ? [] : [{ kind: "read", path: `${intent.path}/${glob}` }];
    return [{ ...intent, search: { ...intent.search, glob } }, ...named];
  };
  return { ...search, intents: search.intents.flatMap(narrow) };
}

export function patchCall(patch: string, context: CallContext): Call {
  const paths = patchedFiles(patch);
  if (paths.length > 0) return fileCall("Edit", paths, context);
  throw new Fault(
    "payload",
    "The patch names no file.",
    'Start each change with "*** Add File: ", "*** Update File: " or "*** Delete File: ".',
  );
}

export function mcpCall(server: string, tool: string, context: CallContext): Call {
  return callFor(`mcp__${server}__${tool}`, "", context);
}
