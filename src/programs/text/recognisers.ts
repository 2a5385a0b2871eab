// Readers with one irregular corner each.
import { join, literal, mayBeMany, prefixOf, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed } from "../spec/argv";
import type { Invocation } from "../spec/invocation";

/** ugrep, which some hosts put in grep's place, runs and writes with these. */
const UGREP_ONLY = /^(--(filter|pager|view|save-config|config|query)|-Q|---)/;
const KEEPS_A_BARE_COUNT = /^-[ceEFGPiwxvsah]$/;

export function recogniseGrep(base: Invocation, parsed: Parsed): Invocation {
  const names = parsed.options.map((option) => option.names[0] ?? "");
  if (names.some((name) => UGREP_ONLY.test(name))) return { ...base, role: "foreign" };
  const files = parsed.operands.slice(hasOption(parsed, "-e") ? 0 : 1);
  const isOneFile = files.length <= 1 && !files.some(mayBeMany) && parsed.doubtful.length === 0;
  const counts = isOneFile && names.includes("-c") && names.every((name) => KEEPS_A_BARE_COUNT.test(name));
  return counts ? { ...base, prints: "number" } : base;
}

/** Any operand but one `+FORMAT` sets the clock, unless BSD's -j says not to. */
export function recogniseDate(base: Invocation, parsed: Parsed): Invocation {
  const { operands } = parsed;
  if (!hasOption(parsed, "-j") && !operands.every((word, at) => at === 0 && prefixOf(word).startsWith("+"))) {
    return extended(base, [], "foreign");
  }
  const isNumber = base.role === "reader" && /^\+(%[sYmdHMSjN])+$/.test(textOf(operands.at(-1)) ?? "");
  return isNumber && parsed.doubtful.length === 0 ? { ...base, prints: "number" } : base;
}

/** xxd has no clusters, and looks only at an option's first letter: `-ps`, `-plain` and `-p` are one. */
export function respellXxd(argv: readonly Word[]): readonly Word[] {
  return argv.map((word) => {
    const text = textOf(word) ?? "";
    const long = /^--?(?:([cglsno])(?:ols|roupsize|roup|en|eek|kip|ame|ffset)|([abdehipruvCE])[a-zA-Z]*)$/.exec(text);
    return long ? literal(`-${long[1] ?? long[2]}`) : word;
  });
}

/** In `tree -Lo 2 out`, each letter takes its value from the words that follow. */
export function respellTree(argv: readonly Word[]): readonly Word[] {
  const words: Word[] = [];
  for (let at = 0; at < argv.length; ) {
    const word = argv[at++] ?? [];
    if (!/^-[a-zA-Z]{2,}$/.test(textOf(word) ?? "")) words.push(word);
    else {
      for (const letter of prefixOf(word).slice(1)) {
        words.push(join("-", letter), ...("LPIoHT".includes(letter) ? argv.slice(at, ++at) : []));
      }
    }
  }
  return words;
}
