import type { ParameterExpansionPart, ParameterOperation, Word as WordNode } from "unbash";
import { hole, joinAll, literal, mayBeMany, textOf, type Word } from "../../model/word";
import { isInScript, mayAbortLine, type Shell } from "../frame";
import { joinStates } from "../state";
import { guessesFrom, hasGuesses, itemsOf, valuesOf } from "../words/guesses";
import { isSureToCompare, patternOf } from "../words/pattern";
import { flat, type Segment } from "../words/segment";
import { asOne, mergeLists, shapeOf, someOf } from "../words/values";
import { evaluateText } from "./arithmetic";
import { expandTemplate } from "./template";
import { withTilde } from "./tilde";
import { trimmed, trimmedAroundHoles } from "./trimming";
import { assign, checkedName, countOf, elementOf, isName, listFrom, lookUp } from "./variables";

type Operation<Type> = Extract<ParameterOperation, { type: Type }>;

/** Gives nothing where the result is not known. */
type Edit = (text: string) => string | undefined;

/** With `keepsStart`, a value that was no option stays so. */
type EditEach = (edit: Edit, keepsStart?: boolean) => Word[];

/** Trimming tries each prefix in turn, so longer values are left as holes. */
const MAX_EDITED_LENGTH = 512;

/** `$name` */
export function plainParameter(name: string, shell: Shell, inQuotes: boolean): Segment {
  const all = lookUp(name, shell);
  if (name === "@" || name === "*") return listSegment(all, name, shell, inQuotes);
  const segment = valueSegment(elementOf(all, 0, `$${name}`)[0] ?? [], inQuotes);
  // To zsh a bare array is all of its elements.
  return { ...segment, inZsh: all.length > 1 && !inQuotes ? all : segment.inZsh, openName: isName(name) };
}

/** `${…}` */
export function expandParameter(part: ParameterExpansionPart, shell: Shell, inQuotes: boolean): Segment[] {
  const { parameter, index, operation, prefix, text } = part;
  const spread = [parameter, index?.text].find((mark) => mark === "@" || mark === "*");
  const all = lookUp(parameter, shell);
  // A variable that we know nothing of may be unset, or an array.
  const isOpen =
    isName(parameter) &&
    all.length === 1 &&
    all[0]?.length === 1 &&
    shapeOf(all[0]) === "any" &&
    textOf(all[0]) === undefined;
  let values = !spread ? elementOf(all, 0, text) : isOpen ? [someOf(all, text, true, valuesOf(all))] : all;
  let inZsh: readonly Word[] | undefined;
  if (index && !spread) {
    evaluateText(index.text, shell);
    const position = /^\d+$/.test(index.text) ? Number(index.text) : undefined;
    values =
      position === undefined ? [someOf([...all, []], text, false, itemsOf(all))] : elementOf(all, position, text);
    if (position && !operation && !prefix) inZsh = elementOf(all, position - 1, text);
  }
  if (prefix === "#") {
    const length = spread ? countOf(values, text) : hole(text, "number");
    if (operation) operate(operation, values, part, shell);
    return [valueSegment(length, true)];
  }
  if (prefix === "!") values = indirect(values, part, shell);
  if (operation?.type === "Default") {
    const chosen = withDefault(operation, values, part, shell, inQuotes);
    if ("segments" in chosen) return chosen.segments;
    values = chosen.values;
  } else if (operation) values = operate(operation, values, part, shell);
  if (spread) return [listSegment(values, spread, shell, inQuotes)];
  const segment = valueSegment(asOne(values[0] ?? []), inQuotes);
  return [inZsh ? { ...segment, inZsh } : segment];
}

function valueSegment(value: Word, inQuotes: boolean): Exclude<Segment, { kind: "bare" }> {
  if (inQuotes) return { kind: "quoted", values: [value] };
  const splits = value.some((piece) => typeof piece === "string" && /\s/.test(piece));
  return { kind: "unquoted", values: [value], inZsh: splits ? [value] : undefined };
}

function listSegment(values: readonly Word[], mark: string, shell: Shell, inQuotes: boolean): Segment {
  if (!inQuotes) return { kind: "unquoted", values };
  if (mark === "@") return { kind: "quoted", values };
  const separators = shell.state.variables.get("IFS");
  const separator = separators ? textOf(separators.values[0] ?? literal(" "))?.slice(0, 1) : " ";
  const isKnown = separator !== undefined && !values.some(mayBeMany);
  if (isKnown) return { kind: "quoted", values: [joinAll(values, separator)] };
  return { kind: "quoted", values: [[{ source: "$*", shape: "any", many: false, guesses: valuesOf(values) }]] };
}

/** `${!x}` takes x's value as a name, subscript and all. */
function indirect(values: readonly Word[], part: ParameterExpansionPart, shell: Shell): readonly Word[] {
  const isListing = part.operation?.type === "Names" || part.index?.text === "@" || part.index?.text === "*";
  if (isListing) return [hole(part.text, "any", true)];
  const name = checkedName(values[0] ?? [], shell);
  return name !== undefined && name === textOf(values[0]) ? lookUp(name, shell).slice(0, 1) : [hole(part.text)];
}

function withDefault(
  { operator, operand }: Operation<"Default">,
  values: readonly Word[],
  { parameter, text }: ParameterExpansionPart,
  shell: Shell,
  inQuotes: boolean,
): { segments: Segment[] } | { values: readonly Word[] } {
  const before = shell.state;
  // Unquoted text in the operand is split like any other value: `${u:-git push}` is two words.
  const segments = withTilde(shell.frame.interpreter.expand(operand, shell, inQuotes), shell).map(
    (segment): Segment => (segment.kind === "bare" ? { kind: "unquoted", values: [literal(segment.text)] } : segment),
  );
  shell.state = joinStates(before, shell.state);
  const fallback = flat(segments);
  const isMissing = missing(values, operator.startsWith(":"), parameter, fallback, shell);
  const action = operator.at(-1);
  if (action === "?") {
    mayAbortLine(shell);
    return { values };
  }
  if (action === "+") {
    if (isMissing === undefined) return { values: [someOf([fallback, []], text, false, valuesOf([fallback]))] };
    return isMissing ? { values: [[]] } : { segments };
  }
  if (isMissing === false) return { values };
  const result = isMissing ? [fallback] : mergeLists([fallback], values, text);
  if (action === "=" && isName(parameter)) assign(parameter, result, shell);
  return isMissing ? { segments } : { values: result };
}

function missing(
  values: readonly Word[],
  orEmpty: boolean,
  name: string,
  fallback: Word,
  shell: Shell,
): boolean | undefined {
  const [value] = values;
  if (value === undefined) return true;
  if (values.length > 1 || textOf(value)) return false;
  if (value.length === 0) return orEmpty;
  // In a script, `${GIT:-git}` is git unless something set it.
  const isUntouched = isName(name) && !shell.state.variables.get(name) && shell.frame.analysis.env[name] === undefined;
  return isInScript(shell.frame) && isUntouched && fallback.length > 0 ? true : undefined;
}

function operate(
  operation: ParameterOperation,
  values: readonly Word[],
  part: ParameterExpansionPart,
  shell: Shell,
): readonly Word[] {
  const { text: source } = part;
  const { frame } = shell;
  const each: EditEach = (edit, keepsStart = false) => values.map((value) => edited(value, edit, keepsStart, source));
  const pattern = (node: WordNode): string | undefined => patternOf(shell.frame.interpreter.expand(node, shell));
  switch (operation.type) {
    case "Remove": {
      const removed = pattern(operation.operand);
      const { operator } = operation;
      const trim: Edit = (text) => (removed === undefined ? undefined : trimmed(text, removed, operator));
      return values.map((value) => {
        const whole = edited(value, trim, operator.startsWith("%"), source);
        const isOpen = removed !== undefined && textOf(value) === undefined && !mayBeMany(value);
        const kept = isOpen ? trimmedAroundHoles(value, removed, operator) : undefined;
        // Guesses that the trim would lose matter more than the text that it would keep.
        return kept && (hasGuesses(kept) || !hasGuesses(whole)) ? kept : whole;
      });
    }
    case "Replace": {
      const sought = pattern(operation.pattern);
      const replacement = textOf(flat(shell.frame.interpreter.expand(operation.replacement, shell)));
      // Since bash 5.2 an ampersand in the replacement stands for the match.
      if (!sought || /[*?[\\]/.test(sought) || replacement === undefined || /[&~]/.test(replacement)) break;
      if (operation.operator === "/") return each((text) => text.replace(sought, () => replacement));
      return each((text) => (operation.operator === "//" ? text.split(sought).join(replacement) : undefined));
    }
    case "Slice":
      return sliced(operation, values, part, shell, each);
    case "CaseModification":
      if (operation.operand?.text) pattern(operation.operand);
      else if (operation.operator === ",,") return each((text) => text.toLowerCase(), true);
      else if (operation.operator === "^^") return each((text) => text.toUpperCase(), true);
      break;
    case "Transform":
      if (operation.operand.text !== "P") break;
      for (const value of values) expandTemplate(textOf(value) ?? "", shell);
      frame.analysis.addUnknown(`\`${source}\` expands a value as a prompt, which can run commands`, frame);
      break;
    case "Default":
      shell.frame.interpreter.expand(operation.operand, shell);
      break;
    case "Names":
      break;
    case "Unknown":
      expandTemplate(source.slice(2, -1), shell);
      frame.analysis.addUnknown(`\`${source}\` is not an expansion that bash knows`, frame);
      return [hole(source)];
  }
  return each(() => undefined);
}

function edited(value: Word, edit: Edit, keepsStart: boolean, source: string): Word {
  const apply = (word: Word): Word | undefined => {
    const text = textOf(word);
    const isEditable = text !== undefined && text.length <= MAX_EDITED_LENGTH && isSureToCompare("", text);
    const result = isEditable ? edit(text) : undefined;
    return result === undefined ? undefined : literal(result);
  };
  const guesses = guessesFrom([value], (guess) => guess.map((word) => apply(word) ?? hole(source)));
  const shape = keepsStart && shapeOf(value) !== "any" ? "operand" : "any";
  return apply(value) ?? [{ source, shape, many: mayBeMany(value), guesses }];
}

function sliced(
  { offset, length }: Operation<"Slice">,
  values: readonly Word[],
  { parameter, index, text: source }: ParameterExpansionPart,
  shell: Shell,
  each: EditEach,
): readonly Word[] {
  for (const bound of [offset, length]) if (bound) evaluateText(bound.text, shell);
  const isPlain = [offset, length].every((bound) => !bound || /^\s*(0|[1-9]\d*)\s*$/.test(bound.text));
  const start = Number(offset.text);
  const count = length ? Number(length.text) : undefined;
  const isPositional = parameter === "@" || parameter === "*";
  if (!isPositional && index?.text !== "@" && index?.text !== "*") {
    return each((text) => (isPlain ? text.slice(start).slice(0, count) : undefined), start === 0);
  }
  const list = isPositional ? [shell.state.zero, ...values] : values;
  if (!isPlain) return [hole(source, "any", true)];
  const rest = listFrom(list, start, source);
  return rest.some(mayBeMany) && count !== undefined ? mergeLists(rest, [], source) : rest.slice(0, count);
}
