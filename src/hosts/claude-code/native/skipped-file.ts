import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import * as z from "zod/mini";

/** Why Claude Code would skip a whole settings file, with its hooks, and say nothing. */
export interface SkipReason {
  readonly line: number;
  readonly cause: string;
  readonly fix: string;
}

export type HostReading = { readonly settings: Readonly<Record<string, unknown>> } | { readonly problem: SkipReason };

export type JsonPath = readonly PropertyKey[];

const TEXT_KEYS = "$schema agent apiKeyHelper language model outputStyle plansDirectory";
const SWITCH_KEYS =
  "alwaysThinkingEnabled disableAllHooks disableSkillShellExecution enableAllProjectMcpServers includeCoAuthoredBy respectGitignore spinnerTipsEnabled";
const OBJECT_KEYS = "attribution env sandbox spinnerVerbs worktree";
const PERMISSION_LISTS = "additionalDirectories allow ask deny";
const PERMISSION_MODES = ["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"];
const HANDLER_TYPES = ["agent", "command", "http", "mcp_tool", "prompt"];
/** A malformed entry of any other event is dropped alone. */
const GUARDING_EVENTS = "PermissionRequest PreSkillShellCommand PreToolUse";

function optionalKeys(keys: string, schema: z.ZodMiniType): Record<string, z.ZodMiniType> {
  return Object.fromEntries(keys.split(" ").map((key) => [key, z.optional(schema)]));
}

/** Only keys whose wrong value was seen to make 2.1.358 skip the file. Each error completes "… must be". */
function settingsSchema(): z.ZodMiniType {
  const object = (shape: Record<string, z.ZodMiniType> = {}): z.ZodMiniType => z.object(shape, "an object");
  const list = (item: z.ZodMiniType = z.unknown()): z.ZodMiniType => z.array(item, "a list");
  const oneOf = (names: string[]): z.ZodMiniType => z.enum(names, `one of: ${names.join(", ")}`);
  const text = z.string("a string");
  const positive = z.number("a number above 0").check(z.positive("a number above 0"));
  const handler = z.looseObject({ type: oneOf(HANDLER_TYPES), timeout: z.optional(positive) }, "an object").check(
    z.refine((given) => given.type !== "command" || typeof given.command === "string", {
      path: ["command"],
      error: "a string",
    }),
  );
  const group = object({ matcher: z.optional(text), hooks: list(handler) });
  return object({
    ...optionalKeys(TEXT_KEYS, text),
    ...optionalKeys(SWITCH_KEYS, z.boolean("true or false")),
    ...optionalKeys(OBJECT_KEYS, object()),
    cleanupPeriodDays: z.optional(positive),
    companyAnnouncements: z.optional(list()),
    enabledPlugins: z.optional(z.record(z.string(), z.union([z.boolean(), list()], "true or false"), "an object")),
    statusLine: z.optional(object({ type: text })),
    hooks: z.optional(object(optionalKeys(GUARDING_EVENTS, list(group)))),
    permissions: z.optional(
      object({
        ...optionalKeys(PERMISSION_LISTS, list()),
        defaultMode: z.optional(oneOf(PERMISSION_MODES)),
        disableBypassPermissionsMode: z.optional(oneOf(["disable"])),
      }),
    ),
  });
}

/** The node at `path`. Of two equal keys the last counts, as in `JSON.parse`; jsonc-parser would take the first. */
export function nodeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    if (node?.type === "array") return typeof key === "number" ? node.children?.[key] : undefined;
    return node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }, root);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function syntaxProblem(text: string): SkipReason {
  const errors: ParseError[] = [];
  parseTree(text, errors, { disallowComments: true });
  const { error, offset } = errors[0] ?? { offset: 0 };
  const before = text.slice(0, offset).trimEnd();
  const rest = text.slice(offset);
  if (before.endsWith(",") && /^[\]}]/.test(rest)) {
    return { line: lineAt(text, before.length), cause: "it has a trailing comma", fix: "Remove the comma." };
  }
  const line = lineAt(text, offset);
  if (/^\/[/*]/.test(rest)) return { line, cause: "it has a comment", fix: "Remove the comment." };
  const words = error === undefined ? "" : printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  return { line, cause: `it is not valid JSON${words && ` (${words.toLowerCase()})`}`, fix: "Correct that line." };
}

function valueProblem(text: string, path: JsonPath, expected: string): SkipReason {
  const root = parseTree(text);
  const node = nodeAt(root, path) ?? nodeAt(root, path.slice(0, -1));
  const key = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  const name = key === "" ? "the whole file" : `"${key.slice(1)}"`;
  return {
    line: lineAt(text, node?.offset ?? 0),
    cause: `${name} is not ${expected}`,
    fix: `Make ${name} ${expected}.`,
  };
}

/** Reads the text of a settings file as Claude Code does: strict JSON, with or without a BOM, or nothing at all. */
export function readAsHost(given: string): HostReading {
  const text = given.replace(/^\uFEFF/, "");
  if (text.trim() === "") return { settings: {} };
  let settings: Record<string, unknown>;
  try {
    settings = JSON.parse(text);
  } catch {
    return { problem: syntaxProblem(text) };
  }
  const issue = settingsSchema().safeParse(settings).error?.issues[0];
  return issue ? { problem: valueProblem(text, issue.path, issue.message) } : { settings };
}
