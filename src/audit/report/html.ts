import { printable } from "../../model/printable";

/** Markup that `html` made, and so needs no escaping. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | number | Markup | readonly Markup[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

function render(part: Part): string {
  if (part instanceof Markup) return part.text;
  if (typeof part === "object") return part.map(render).join("");
  return printable(String(part), { "\n": "\n", "\r": "\\r", "\t": "\\t" }).replace(
    /[&<>"']/g,
    (character) => ENTITIES[character] ?? character,
  );
}

/** A template whose every value is escaped, unless it is itself markup. */
export function html(strings: TemplateStringsArray, ...parts: readonly Part[]): Markup {
  return new Markup(strings.reduce((text, next, index) => text + render(parts[index - 1] ?? "") + next));
}
