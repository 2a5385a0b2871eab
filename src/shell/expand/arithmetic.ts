import { hole, holesOf, literal, textOf, type Word } from "../../model/word";
import { mayAbortLine, type Shell } from "../frame";
import { wordIn } from "../words/parse";
import { isNumeric, mergeLists } from "../words/values";
import { expandTemplate } from "./template";
import { assign, lookUp } from "./variables";

const NAMES = /(?<![\w#])[A-Za-z_]\w*/g;
const PLAIN_ASSIGNMENT = /^\s*([A-Za-z_]\w*)\s*=(?!=)/;
const CHANGES = /[^=!<>]=(?!=)|<<=|>>=|\+\+|--/;
const MAX_INDIRECTION = 8;

/** Walks arithmetic as it is written in the source. */
export function evaluateText(text: string, shell: Shell): void {
  evaluate(/[$`]/.test(text) ? expandTemplate(text, shell) : wordIn(shell.frame.source, text), shell);
}

/**
 * Walks what evaluating a value as arithmetic would do; the number itself is never needed. The shell evaluates each
 * variable's text in turn, so `x='a[$(cmd)]'; echo $((x))` runs `cmd`.
 */
export function evaluate(expression: Word, shell: Shell, depth = 0): void {
  // Even a number can be an error: `09` is bad octal.
  if (isNumeric(expression) && !/^-?0\d/.test(textOf(expression) ?? "")) return;
  const { analysis } = shell.frame;
  mayAbortLine(shell);
  const doubtful = holesOf(expression).find(({ shape }) => shape !== "number");
  if (doubtful || depth > MAX_INDIRECTION) {
    analysis.addUnknown(
      `arithmetic on \`${doubtful?.source ?? "a variable"}\`, which may not be a number, can run commands`,
      shell.frame,
    );
    if (!doubtful) return;
  }
  const text = expression.map((piece) => (typeof piece === "string" ? piece : "0")).join("");
  if (/\$[({]|`/.test(text)) {
    const expanded = expandTemplate(text, shell);
    if (textOf(expanded)?.trim() !== text.trim()) evaluate(expanded, shell, depth + 1);
    return;
  }
  // Only an assignment that opens a step is sure to happen: `0 && (x = 1)` leaves x alone.
  for (const step of text.split(/[(?]/.test(text) ? ";" : /[;,]/)) evaluateStep(step, shell, depth);
}

function evaluateStep(step: string, shell: Shell, depth: number): void {
  const [head = "", assigned] = PLAIN_ASSIGNMENT.exec(step) ?? [];
  const rest = step.slice(head.length);
  const changes = CHANGES.test(rest);
  for (const name of new Set(rest.match(NAMES))) {
    const values = lookUp(name, shell);
    shell.frame.analysis.budget.spendWords(1);
    for (const value of values) evaluate(value, shell, depth + 1);
    // Its old value is no guess at the new one.
    if (changes)
      assign(name, mergeLists([number(name)], values.length > 0 ? values : [literal("0")], `$${name}`, false), shell);
  }
  if (assigned !== undefined) assign(assigned, [number(assigned)], shell);
}

function number(name: string): Word {
  return hole(`$${name}`, "number");
}
