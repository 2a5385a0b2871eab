import type { TestExpression } from "unbash";
import { holesOf, mayBeMany, mayHideOption, maySpill, showWord, textOf, type Word } from "../../model/word";
import { evaluate } from "../expand/arithmetic";
import { expandValue, segmentsOf } from "../expand/segments";
import { checkedName } from "../expand/variables";
import type { Shell } from "../frame";
import { joinStates } from "../state";
import { patternOf, surelyMatches } from "../words/pattern";

/** True, false, or not known until run time. */
type Truth = boolean | undefined;

const NUMERIC: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  "-eq": (left, right) => left === right,
  "-ne": (left, right) => left !== right,
  "-lt": (left, right) => left < right,
  "-le": (left, right) => left <= right,
  "-gt": (left, right) => left > right,
  "-ge": (left, right) => left >= right,
};

/** Walks `[[ … ]]`. */
export function testExpression(node: TestExpression, shell: Shell): Truth {
  switch (node.type) {
    case "TestGroup":
      return testExpression(node.expression, shell);
    case "TestNot": {
      const truth = testExpression(node.operand, shell);
      return node.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case "TestLogical": {
      const before = shell.state;
      const truths = node.operands.map((operand) => testExpression(operand, shell));
      shell.state = joinStates(before, shell.state);
      const decisive = node.operator === "||";
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
    case "TestUnary":
      return unary(node.operator, expandValue(node.operand, shell), shell);
    case "TestBinary": {
      const left = expandValue(node.left, shell);
      if (Object.hasOwn(NUMERIC, node.operator)) {
        const right = expandValue(node.right, shell);
        for (const side of [left, right]) evaluate(side, shell);
        return binary(left, node.operator, right);
      }
      const pattern = patternOf(segmentsOf(node.right, shell));
      if (shell.state.oddGlobs || !/^(==?|!=)$/.test(node.operator)) return undefined;
      const matches = surelyMatches(pattern, textOf(left));
      return node.operator === "!=" ? not(matches) : matches;
    }
  }
}

/** Walks the arguments of `test` or `[`. Its only danger is `-v 'a[$(cmd)]'`. */
export function testArguments(args: readonly Word[], shell: Shell): Truth {
  for (const [index, word] of args.entries()) {
    const next = args[index + 1] ?? [];
    const mayBeSubscripted = holesOf(next).some(({ shape }) => shape === "any") || showWord(next).includes("[");
    if (textOf(word) === "-v") checkedName(next, shell);
    else if (maySpill(word) || (mayHideOption(word) && mayBeSubscripted)) {
      shell.frame.analysis.addUnknown(
        `\`${showWord(word)}\` may be an option of test that runs commands; quote it`,
        shell.frame,
      );
    }
  }
  if (args.some(mayBeMany)) return undefined;
  const [first = [], second = [], third = []] = args;
  if (args.length === 1) return unary("-n", first, shell);
  if (args.length === 2) return textOf(first) === "-v" ? undefined : unary(textOf(first) ?? "", second, shell);
  return args.length === 3 ? binary(first, textOf(second) ?? "", third) : undefined;
}

function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

function unary(operator: string, operand: Word, shell: Shell): Truth {
  if (operator === "-v") checkedName(operand, shell);
  // Text beside a hole proves nothing: `$(date +%F)` is three numbers and two dashes, or empty if date fails.
  const text = textOf(operand);
  const isEmpty = text === undefined ? undefined : text === "";
  return operator === "-z" ? isEmpty : operator === "-n" ? not(isEmpty) : undefined;
}

function binary(leftWord: Word, operator: string, rightWord: Word): Truth {
  const [left, right] = [textOf(leftWord), textOf(rightWord)];
  if (left === undefined || right === undefined) return undefined;
  if (/^(==?|!=)$/.test(operator)) return (left === right) !== (operator === "!=");
  const isDecimal = [left, right].every((side) => /^(0|-?[1-9]\d{0,14})$/.test(side));
  return isDecimal && Object.hasOwn(NUMERIC, operator) ? NUMERIC[operator]?.(Number(left), Number(right)) : undefined;
}
