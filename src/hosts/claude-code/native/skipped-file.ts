import { type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import * as z from "zod/mini";
import { type JsonPath, lineOfPath, showJsonPath } from "../../../model/json";
import { lineAt } from "../../../model/text";
import { BLOCKING_EVENTS, misplacedHooks } from "../registration/misplaced-hooks";

/** Why Claude Code would skip a whole settings file, with its hooks, and say nothing. */
export interface SkipReason {
  readonly line: number;
  readonly cause: string;
  readonly fix: string;
}

export type HostReading = { readonly settings: Readonly<Record<string, unknown>> } | { readonly problem: SkipReason };

const TEXT_KEYS = "$schema agent apiKeyHelper language model outputStyle plansDirectory";
const SWITCH_KEYS =
  "alwaysThinkingEnabled disableAllHooks disableSkillShellExecution enableAllProjectMcpServers includeCoAuthoredBy respectGitignore spinnerTipsEnabled";
const OBJECT_KEYS = "attribution env sandbox spinnerVerbs worktree";
const PERMISSION_LISTS = "additionalDirectories allow ask deny";
const PERMISSION_MODES = ["acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"];
const HANDLER_TYPES = ["agent", "command", "http", "mcp_tool", "prompt"];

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
    enabledMcpjsonServers: z.optional(list()),
    enabledPlugins: z.optional(z.record(z.string(), z.union([z.boolean(), list()], "true or false"), "an object")),
    statusLine: z.optional(object({ type: text })),
    hooks: z.optional(object(optionalKeys(BLOCKING_EVENTS.join(" "), list(group)))),
    permissions: z.optional(
      object({
        ...optionalKeys(PERMISSION_LISTS, list()),
        defaultMode: z.optional(oneOf(PERMISSION_MODES)),
        disableBypassPermissionsMode: z.optional(oneOf(["disable"])),
      }),
    ),
  });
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
  const name = path.length === 0 ? "the whole file" : `"${showJsonPath(path)}"`;
  return { line: lineOfPath(text, path), cause: `${name} is not ${expected}`, fix: `Make ${name} ${expected}.` };
}

function placeProblem(text: string, path: JsonPath): SkipReason {
  return {
    line: lineOfPath(text, path),
    cause: `"${showJsonPath(path)}" holds hooks in the wrong place`,
    fix: 'Move them to "hooks": { "EVENT": [...] } at the top level, or remove them.',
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
  if (issue) return { problem: valueProblem(text, issue.path, issue.message) };
  const misplaced = misplacedHooks(settings);
  return misplaced ? { problem: placeProblem(text, misplaced) } : { settings };
}
