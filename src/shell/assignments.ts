import type { Assignment, Word as WordNode } from "unbash";
import { hole } from "../model/word";
import { evaluateText } from "./arithmetic";
import { expandValue } from "./expand";
import { expandWords } from "./fields";
import type { Outcome, Site } from "./frame";
import type { State } from "./state";
import { append, assign, lookUp, markExported } from "./variables";

/** Expands an assignment's value, and gives the step that stores it. */
export function prepareAssignment(
  { name, value, index, append: adds }: Assignment,
  site: Site,
  isArgument = false,
): () => void {
  const unknownElements = [hole(`$${name}`, "any", true)];
  if (index) evaluateText(index.text, site);
  if (value.type === "Word") {
    const word = expandValue(value, site);
    // As an argument, `x={a,b}` is two assignments.
    const hasBraces = isArgument && value.parts?.some(({ type }) => type === "BraceExpansion");
    if (index || hasBraces) return () => assign(name, unknownElements, site);
    return () => (adds ? append(name, word, site) : assign(name, [word, ...lookUp(name, site).slice(1)], site));
  }
  const keys = value.elements.map(({ text }) => /^\[(.*)\]\+?=/s.exec(text)?.[1]).filter((key) => key !== undefined);
  for (const key of keys) evaluateText(key, site);
  const { words } = expandWords(value.elements, site);
  return () => assign(name, keys.length > 0 ? unknownElements : [...(adds ? lookUp(name, site) : []), ...words], site);
}

export function applyAssignment(assignment: Assignment, site: Site): void {
  prepareAssignment(assignment, site)();
}

/** `X=1 cmd` exports X to that command alone. If the command expands to nothing, X stays. */
export function withTemporary(
  assignments: readonly Assignment[],
  site: Site,
  stays: boolean,
  run: (site: Site) => Outcome,
): Outcome {
  if (assignments.length === 0) return run(site);
  const before = site.state;
  for (const assignment of assignments) {
    applyAssignment(assignment, site);
    if (!stays) markExported(assignment.name, site);
  }
  const during = site.state;
  const outcome = run(site);
  if (stays) return outcome;
  const restore = (state: State): State => {
    if (state === during) return before;
    let { variables, exported } = state;
    for (const { name } of assignments) {
      if (variables.get(name) !== during.variables.get(name)) continue;
      variables = variables.with(name, before.variables.get(name));
      if (!before.exported.includes(name)) exported = exported.filter((other) => other !== name);
    }
    return { ...state, variables, exported };
  };
  return { ok: restore(outcome.ok), failed: restore(outcome.failed), output: outcome.output };
}

export function assignmentAsWord(assignment: Assignment, site: Site): WordNode {
  const { text, pos, end, value, name } = assignment;
  if (value.type === "ArrayValue" || assignment.index) {
    applyAssignment(assignment, { ...site });
    return { type: "Word", text: name, value: name, pos, end };
  }
  const head = `${name}${assignment.append ? "+" : ""}=`;
  const plain = { type: "Literal", pos, end, text: value.text, value: value.value } as const;
  const parts = [{ ...plain, text: head, value: head }, ...(value.parts ?? [plain])];
  return { type: "Word", text, value: head + value.value, pos, end, parts };
}
