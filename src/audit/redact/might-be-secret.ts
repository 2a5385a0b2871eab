// The log hides what is known to be a secret. A rule is committed and shared, so it holds only what is plainly none.

import { withoutSecrets } from "./secrets";

/** Short, a number such as a port, or ordinary words: `e2e`, `8080`, `build`, `README`, `testDebugUnit`, `python3`. */
const ORDINARY =
  /^(?:.{0,4}|\d{5}|[A-Z]{1,12}|[A-Z]?[a-z]{1,20}(?:[A-Z][a-z]{2,20})*|(?:python|pypy|sqlite|base|sha|bzip|boto|flake)\d+)$/;
const FILE_NAME = /^[\w./-]*\.[a-z]{1,4}$|^\.{0,2}\//;
const SIGNS_IN = /(?:^|[/_-])(?:login|logon|signin|unlock|passwd|password|authenticate)(?:\.\w+)?$/i;
/** What follows `auth` is a subcommand in some programs, and the token in others. */
const AFTER_AUTH = /^(?:--.*|status|list|log(?:in|out)|refresh|switch|whoami|can-i|token|print-.*|setup-git)$/;

/** The leading words of a command, as far as the first that might be a secret. */
export function beforeAnySecret(words: readonly string[]): string[] {
  const redacted = withoutSecrets(words.join(" ")).text.split(" ");
  const end = words.findIndex(
    (word, at) => word !== redacted[at] || (at > 0 && mightBeSecret(word, words[at - 1] ?? "")),
  );
  return words.slice(0, end === -1 ? undefined : end);
}

function mightBeSecret(word: string, before: string): boolean {
  if (SIGNS_IN.test(before) && !word.startsWith("--")) return true;
  if (before === "auth" && !AFTER_AUTH.test(word)) return true;
  if (FILE_NAME.test(word)) return false;
  // A letter does not say what its value is, and may have it attached: `-W swordfish`, `-Wswordfish`.
  if (/^-[A-Za-z]+$/.test(before) && before !== "-m" && !/^(?:--|.{0,3}$)/.test(word)) return true;
  if (/^-[^-]{6}/.test(word)) return true;
  return !word.split(/[/.:_=@,+-]/).every((part) => ORDINARY.test(part));
}
