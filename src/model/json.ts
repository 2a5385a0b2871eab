export type Fields = Readonly<Record<string, unknown>>;

/** Strict JSON, as Claude Code reads its own files. Nothing if it is not. */
export function parseJson(text: string | undefined): unknown {
  try {
    return text === undefined ? undefined : JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object's fields, and none for any other value. */
export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}
