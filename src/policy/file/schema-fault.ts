import type * as z from "zod/mini";
import type { Fault } from "../../model/fault";
import type { JsonPath } from "../../model/json";
import { closestName, didYouMean } from "../../model/spelling";
import { faultAt, type JsonText } from "./json-text";

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "a string",
  array: "a list",
  object: "an object",
  record: "an object",
  boolean: "true or false",
  number: "a number",
};

/** What people bring from Claude Code's settings and flags, with our key for it. */
const BORROWED_KEYS: Readonly<Record<string, string>> = {
  allowedTools: "allow",
  tools: "allow",
  disallowedTools: "deny",
  permissions: "stages",
  stage: "defaultStage",
  default: "defaultStage",
  readOnly: "readOnlyCommands",
  message: "reason",
  unless: "except",
  if: "when",
};

/** Words zod's first issue for the person who must mend the file. */
export function schemaFault(
  source: JsonText,
  issues: readonly Issue[],
  schema: z.core.$ZodType,
  above: JsonPath = [],
): Fault {
  // A misspelt key also makes the right one missing, and the misspelling is the better clue.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
  const place = [...above, ...issue.path];
  const found = issue.input === undefined ? "it is missing" : `found ${showValue(issue.input)}`;
  const expected = (what: string, hint = ""): Fault =>
    faultAt(source, place, `expected ${what}, but ${found}.`, hint || "Correct the value.");
  switch (issue.code) {
    case "invalid_union": {
      const isOtherType = ({ code, path }: Issue): boolean => code === "invalid_type" && path.length === 0;
      const fitting = issue.errors.find((branch) => !branch.every(isOtherType));
      if (fitting) return schemaFault(source, fitting, schema, place);
      return expected(issue.errors.flat().map(typeName).join(" or "));
    }
    case "unrecognized_keys": {
      const [key = ""] = issue.keys;
      return faultAt(source, [...place, key], `unknown key ${JSON.stringify(key)}.`, keyHint(key, place, schema));
    }
    case "invalid_value": {
      const words = issue.values.filter((value) => typeof value === "string");
      const hint = typeof issue.input === "string" ? didYouMean(issue.input, words) : "";
      return expected(issue.values.map(showValue).join(" or "), hint);
    }
    case "invalid_key":
      return faultAt(source, place, "this key is malformed.", `Write ${issue.issues[0]?.message}.`);
    case "invalid_format":
      return faultAt(source, place, `${showValue(issue.input)} is malformed.`, `Write ${issue.message}.`);
    case "too_small":
      return expected(`a number above ${issue.minimum}`);
    default:
      return expected(typeName(issue), issue.input === undefined ? "Add it." : "");
  }
}

function typeName(issue: Issue): string {
  return (issue.code === "invalid_type" && TYPE_NAMES[issue.expected]) || "another value";
}

function showValue(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
}

function keyHint(key: string, place: JsonPath, schema: z.core.$ZodType): string {
  const known = keysAt(schema, place);
  if (place.length === 0 && ["allow", "only", "lift"].includes(key)) {
    return `Only "deny" and "ask" hold in every stage. Move "${key}" into a stage, under "stages".`;
  }
  if (key === "except" && place[2] === "allow") return 'An allow rule takes no "except". Add a deny rule.';
  const borrowed = known.find((name) => name === BORROWED_KEYS[key]);
  const meant = borrowed ?? closestName(key, known);
  return meant === undefined ? `The keys here are ${known.join(", ")}.` : `Did you mean "${meant}"?`;
}

function keysAt(schema: z.core.$ZodType | undefined, place: JsonPath): string[] {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  const [step, ...rest] = place;
  switch (definition?.type) {
    case "object":
      return step === undefined ? Object.keys(definition.shape) : keysAt(definition.shape[String(step)], rest);
    case "array":
      return typeof step === "number" ? keysAt(definition.element, rest) : [];
    case "record":
      return keysAt(definition.valueType, rest);
    case "optional":
      return keysAt(definition.innerType, place);
    case "lazy":
      return keysAt(definition.getter(), place);
    case "union":
      return definition.options.flatMap((option) => keysAt(option, place));
    default:
      return [];
  }
}
