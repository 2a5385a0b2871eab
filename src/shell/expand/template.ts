import type { Word } from "../../model/word";
import type { Shell } from "../frame";
import { parseTemplate } from "../words/parse";
import { flat } from "../words/segment";

/** Expands text in which quotes protect nothing, such as arithmetic: `$(( '$(cmd)' ))` runs `cmd`. */
export function expandTemplate(text: string, shell: Shell): Word {
  const { frame } = shell;
  const { parts, source } = parseTemplate(text, frame.source);
  const inner: Shell = {
    frame: { ...frame, source, depth: frame.analysis.budget.nest(frame.depth) },
    state: shell.state,
  };
  const word = flat(frame.interpreter.expand({ text, value: text, parts }, inner, true));
  shell.state = inner.state;
  return word;
}
