import type { Assignment, Word as WordNode } from "unbash";
import { dropPrefix, prefixOf, type Word } from "../../model/word";
import { evaluateText } from "../expand/arithmetic";
import { expandWords } from "../expand/fields";
import { expandValue } from "../expand/segments";
import { append, assign, lookUp, markExported } from "../expand/variables";
import type { Outcome, Shell } from "../frame";
import type { State } from "../state";
import { valuesOf } from "../words/guesses";

/** Expands an assignment's value, and gives the step that stores it. */
export function prepareAssignment(
  { name, value, index, append: adds }: Assignment,
  shell: Shell,
  isArgument = false,
): () => void {
  // Where they go in the array is not followed, but what they are still shows.
  const scatter = (added: readonly Word[]): void => {
    const guesses = valuesOf([...(shell.state.variables.get(name)?.values ?? []), ...added]);
    assign(name, [[{ source: `$${name}`, shape: "any", many: true, guesses }]], shell);
  };
  if (index) evaluateText(index.text, shell);
  if (value.type === "Word") {
    const word = expandValue(value, shell);
    // As an argument, `x={a,b}` is two assignments.
    const hasBraces = isArgument && value.parts?.some(({ type }) => type === "BraceExpansion");
    if (index || hasBraces) return () => scatter([word]);
    return () => (adds ? append(name, word, shell) : assign(name, [word, ...lookUp(name, shell).slice(1)], shell));
  }
  const keys = value.elements.map(({ text }) => /^\[(.*)\]\+?=/s.exec(text)?.[1]).filter((key) => key !== undefined);
  for (const key of keys) evaluateText(key, shell);
  const { words } = expandWords(value.elements, shell);
  if (keys.length > 0) return () => scatter(words.map((word) => dropPrefix(word, prefixOf(word).indexOf("=") + 1)));
  return () => assign(name, [...(adds ? lookUp(name, shell) : []), ...words], shell);
}

export function applyAssignment(assignment: Assignment, shell: Shell): void {
  prepareAssignment(assignment, shell)();
}

/** `X=1 cmd` exports X to that command alone. If the command expands to nothing, X stays. */
export function withTemporary(
  assignments: readonly Assignment[],
  shell: Shell,
  stays: boolean,
  run: (shell: Shell) => Outcome,
): Outcome {
  if (assignments.length === 0) return run(shell);
  const before = shell.state;
  for (const assignment of assignments) {
    applyAssignment(assignment, shell);
    if (!stays) markExported(assignment.name, shell);
  }
  const during = shell.state;
  const outcome = run(shell);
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

export function assignmentAsWord(assignment: Assignment, shell: Shell): WordNode {
  const { text, pos, end, value, name } = assignment;
  if (value.type === "ArrayValue" || assignment.index) {
    applyAssignment(assignment, { ...shell });
    return { type: "Word", text: name, value: name, pos, end };
  }
  const head = `${name}${assignment.append ? "+" : ""}=`;
  const plain = { type: "Literal", pos, end, text: value.text, value: value.value } as const;
  const parts = [{ ...plain, text: head, value: head }, ...(value.parts ?? [plain])];
  return { type: "Word", text, value: head + value.value, pos, end, parts };
}
