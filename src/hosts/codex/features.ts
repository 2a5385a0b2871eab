// The feature switches in Codex's config.toml that bear on the hook.
import { parse } from "smol-toml";
import { attempt, Fault } from "../../model/fault";
import { type Fields, fieldsOf } from "../../model/json";

/** With it on, the model can start `bash` in a terminal and type commands there, which no hook sees. */
export const TERMINAL_FEATURE = "unified_exec_tty";

const OUR_TABLE = "[features] # stagefence";
const OUR_LINE = `${TERMINAL_FEATURE} = false # stagefence: no hook sees what is typed into a terminal`;

function parsed(text: string): Fields | Fault {
  return attempt(() => parse(text.replace(/^\uFEFF/, "")));
}

export function isToml(text: string): boolean {
  return !(parsed(text) instanceof Fault);
}

/** Empty if the text is not TOML. */
export function tableIn(text: string): Fields {
  const table = parsed(text);
  return table instanceof Fault ? {} : table;
}

export function featureIn(text: string, name: string): unknown {
  return fieldsOf(tableIn(text).features)[name];
}

/** The text as it is if the user has made a choice, or if no added line would do. */
export function withoutTerminal(text: string): string {
  if (featureIn(text, TERMINAL_FEATURE) !== undefined) return text;
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const candidates = [
    text.replace(/^\uFEFF?[ \t]*\[features\].*\r?\n/m, (header) => `${header}${OUR_LINE}${end}`),
    `${text}${text === "" ? "" : end}${OUR_TABLE}${end}${OUR_LINE}${end}`,
  ];
  return candidates.find((candidate) => featureIn(candidate, TERMINAL_FEATURE) === false) ?? text;
}

/** Undoes `withoutTerminal`. Our table stays if the user has added to it. */
export function withTerminal(text: string): string {
  const table = OUR_TABLE.replace(/[[\]]/g, "\\$&");
  return text
    .replace(new RegExp(`(?:^|\\r?\\n)${table}\\r?\\n${OUR_LINE}\\r?\\n(?=\\s*(?:\\[|$))`), "")
    .replace(new RegExp(`^${OUR_LINE}\\r?\\n`, "m"), "");
}
