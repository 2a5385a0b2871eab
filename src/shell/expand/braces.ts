import type { Budget } from "../budget";
import { quoted, type Segment } from "../words/segment";

const SEQUENCE = /^(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.(-?\d+))?$/;

/** A longer run of numbers is one hole: `for i in {1..100000}` is honest work. */
const MAX_SEQUENCE = 1000;

const BYTES_PER_TOKEN = 16;

/** `a{b,c}` gives `ab` and `ac`. Only unquoted source text can open, divide or close braces. */
export function expandBraces(segments: readonly Segment[], budget: Budget): (readonly Segment[])[] {
  if (!segments.some((segment) => segment.kind === "bare" && segment.text.includes("{"))) return [segments];
  const tokens = segments.flatMap((segment): Segment[] =>
    segment.kind === "bare"
      ? segment.text.split(/([{,}])/).flatMap((text) => (text === "" ? [] : [{ kind: "bare", text }]))
      : [segment],
  );
  const finished: (readonly Segment[])[] = [];
  const pending = [tokens];
  for (let word = pending.pop(); word; word = pending.pop()) {
    const group = firstGroup(word, budget);
    if (!group) {
      finished.push(rejoined(word));
      continue;
    }
    budget.spendWords(group.choices.length);
    budget.spendText(word.length * group.choices.length * BYTES_PER_TOKEN);
    const [before, after] = [word.slice(0, group.open), word.slice(group.close + 1)];
    for (const choice of group.choices.toReversed()) pending.push([...before, ...choice, ...after]);
  }
  return finished;
}

interface Group {
  readonly open: number;
  readonly close: number;
  readonly choices: readonly (readonly Segment[])[];
}

/** The leftmost pair of braces that holds a comma or a sequence. */
function firstGroup(tokens: readonly Segment[], budget: Budget): Group | undefined {
  const opened: number[][] = [];
  let first: number[] | undefined;
  for (const [index, token] of tokens.entries()) {
    const text = token.kind === "bare" ? token.text : "";
    if (text === "{") opened.push([index]);
    else if (text === ",") opened.at(-1)?.push(index);
    else if (text === "}" && opened.length > 0) {
      const marks = [...(opened.pop() ?? []), index];
      const open = marks[0] ?? 0;
      const isGroup = marks.length > 2 || (index === open + 2 && isSequence(tokens[open + 1]));
      if (isGroup && open < (first?.[0] ?? index)) first = marks;
      if (first && opened.length === 0) break;
    }
  }
  if (!first) return undefined;
  const [open = 0, ...ends] = first;
  const starts = first;
  const choices =
    ends.length > 1
      ? ends.map((end, index) => tokens.slice((starts[index] ?? 0) + 1, end))
      : sequenceIn(tokens[open + 1], budget).map((item) => [item]);
  return { open, close: ends.at(-1) ?? 0, choices };
}

function isSequence(token: Segment | undefined): boolean {
  const [all, from = "", to = ""] = (token?.kind === "bare" && SEQUENCE.exec(token.text)) || [];
  return all !== undefined && /\d/.test(from) === /\d/.test(to);
}

function sequenceIn(token: Segment | undefined, budget: Budget): Segment[] {
  const [all, from = "", to = "", by = "1"] = (token?.kind === "bare" && SEQUENCE.exec(token.text)) || [];
  const isNumeric = /\d/.test(from);
  const [start, end] = isNumeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const step = (Math.abs(Number(by)) || 1) * (end < start ? -1 : 1);
  const length = Math.floor((end - start) / step) + 1;
  const width = /^-?0\d/.test(from) || /^-?0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const itemAt = (index: number): string =>
    isNumeric ? String(start + index * step).padStart(width, "0") : String.fromCharCode(start + index * step);
  if (length <= MAX_SEQUENCE) return Array.from({ length }, (_, index) => ({ kind: "bare", text: itemAt(index) }));
  const guesses = budget.sequence(length, itemAt);
  return [quoted([{ source: `{${all}}`, shape: "number", many: true, guesses }])];
}

function rejoined(tokens: readonly Segment[]): Segment[] {
  const segments: Segment[] = [];
  for (const token of tokens) {
    const last = segments.at(-1);
    if (last?.kind === "bare" && token.kind === "bare")
      segments[segments.length - 1] = { kind: "bare", text: last.text + token.text };
    else segments.push(token);
  }
  return segments;
}
