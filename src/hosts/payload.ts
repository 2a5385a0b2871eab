import type * as z from "zod/mini";
import { Fault } from "../model/fault";
import { type Fields, fieldsOf, isObject, parseJson, showJsonPath } from "../model/json";

const HOW_TO_SEND = 'Send one JSON object, as the client does, with "tool_name" and "tool_input".';

/** The JSON object that a host sent. Throws a `payload` fault if it is none. */
export function parsePayload(text: string): Fields {
  const value = parseJson(text);
  if (isObject(value)) return value;
  // The parser's own message quotes the input, which may hold a secret.
  const problem = value === undefined ? "is not valid JSON; it may have been cut short" : "is not a JSON object";
  throw new Fault("payload", `The hook's input ${text.trim() === "" ? "is empty" : problem}.`, HOW_TO_SEND);
}

/** The fields that a schema names. Others are no error: new ones appear often. */
export function checkPayload<Schema extends z.ZodMiniType>(schema: Schema, payload: Fields): z.output<Schema> {
  const { data, error } = schema.safeParse(payload);
  if (!error) return data;
  const [issue] = error.issues;
  const path = issue?.path ?? [];
  const value = path.reduce<unknown>((parent, key) => fieldsOf(parent)[String(key)], payload);
  const expected = issue?.code === "invalid_type" ? issue.expected.replace("record", "object") : "allowed value";
  const problem = value === undefined ? "is missing" : `is not ${/^[aeiou]/.test(expected) ? "an" : "a"} ${expected}`;
  throw new Fault("payload", `The payload's "${showJsonPath(path)}" ${problem}.`, HOW_TO_SEND);
}
