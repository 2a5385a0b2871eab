// Programs whose output follows from their arguments.
import { baseName, parentOf, realPath, resolvePath } from "../../model/path";
import { hole, joinAll, literal, mayBeMany, textOf, token, type Word } from "../../model/word";
import type { RunContext } from "../../programs/spec/invocation";
import type { Budget } from "../../shell/budget";
import { lastPart, withoutEnd } from "../../shell/expand/trimming";
import { isNumeric } from "../../shell/words/values";
import { hasOnly, type Usage } from "./usage";

export function computedLine(usage: Usage, { cwd, files }: RunContext, budget: Budget): Word | undefined {
  const { program, options, operands } = usage;
  if (program === "date") return dateOf(usage);
  if (options.length > 1) return undefined;
  const path = operands.length === 1 ? textOf(operands[0])?.replace(/(.)\/+$/, "$1") : undefined;
  switch (options.length === 0 ? program : `${program} ${options[0]}`) {
    case "basename":
      return baseNameOf(operands);
    case "dirname":
      return path === undefined ? undefined : literal(path.includes("/") ? parentOf(path) : ".");
    case "realpath":
    case "readlink -f": {
      const real = cwd === undefined || path === undefined ? undefined : realPath(resolvePath(cwd, path), files);
      return real === undefined ? undefined : literal(real);
    }
    case "seq":
      return sequenceOf(
        operands.map((word) => Number(textOf(word))),
        budget,
      );
    case "expr":
      return operands.every((word) => isNumeric(word) || /^[-+*/%]$/.test(textOf(word) ?? ""))
        ? hole("", "number")
        : undefined;
    case "uuidgen":
      return token("");
    default:
      return undefined;
  }
}

function baseNameOf([path, suffix = [], ...more]: readonly Word[]): Word | undefined {
  const end = textOf(suffix);
  if (!path || end === undefined || more.length > 0 || mayBeMany(path)) return undefined;
  const text = textOf(path)?.replace(/\/+$/, "");
  if (text === undefined) {
    // The shell runs the command again for each guess at the path.
    const name = lastPart(path.map((piece) => (typeof piece === "string" ? piece : { ...piece, guesses: undefined })));
    return name?.length && end !== "" ? withoutEnd(name, end) : name?.length ? name : undefined;
  }
  const name = baseName(text);
  return name === ""
    ? undefined
    : literal(name !== end && name.endsWith(end) ? name.slice(0, name.length - end.length) : name);
}

function sequenceOf(numbers: readonly number[], budget: Budget): Word | undefined {
  const last = numbers.at(-1) ?? Number.NaN;
  const [first = 1, step = 1] = numbers.slice(0, -1);
  if (![first, step, last].every(Number.isInteger) || step === 0) return undefined;
  const guesses = budget.sequence(Math.floor((last - first) / step) + 1, (index) => String(first + index * step));
  return [{ source: "", shape: "number", many: false, guesses }];
}

const DIGITS: Readonly<Record<string, string>> = { F: "%Y-%m-%d", T: "%H:%M:%S", R: "%H:%M" };
const NUMBER_DIRECTIVE = /%-?[sYymdHIMSjNVGuwU]/;

function dateOf(usage: Usage): Word | undefined {
  const { options, operands, values } = usage;
  const isIso = options.includes("-I") && values.get("-I") === undefined && operands.length === 0;
  const given = isIso ? "+%F" : operands.length === 1 ? textOf(operands[0]) : undefined;
  if (!given?.startsWith("+")) return undefined;
  const format = given.slice(1).replace(/%([FTR])/g, (all, letter: string) => DIGITS[letter] ?? all);
  const texts = format.split(NUMBER_DIRECTIVE);
  // With a date to read it may fail and print nothing, so none of the format's text is sure.
  if (hasOnly(usage, /^(-[uI]|--utc)$/) && !texts.some((text) => text.includes("%")))
    return joinAll(texts.flatMap((text, index) => (index === 0 ? [text] : [hole("", "number"), text])));
  const isToken = /^\w([\w-]|\.\w)*$/.test(texts.join("0").replace(/%[abB]/g, "x"));
  return isToken && hasOnly(usage, /^(-[udrvI]|--utc|--date)$/) && texts.join("") !== "" ? token("") : undefined;
}
