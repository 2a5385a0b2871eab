import { type Hole, hole, join, literal, type Word } from "../../model/word";
import type { Analysis } from "../frame";
import { kindOf } from "../words/values";

/** Inherited values that say where things are. */
const PLACES = /^(CLAUDE_(PROJECT|CONFIG)_DIR|GITHUB_WORKSPACE|RUNNER_TEMP|TMPDIR|XDG_(STATE|CONFIG|CACHE|DATA)_HOME)$/;

/**
 * A variable that the call did not set. Its value may be a secret, which must reach no message or log, so it is a
 * hole of the same kind as the value that we inherited.
 */
export function inheritedValue(name: string, { env, files }: Analysis): Word | undefined {
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  if (value === undefined) return undefined;
  if (PLACES.test(name)) return literal(value);
  if (value === "") return undefined;
  const like = (text: string, source: string): Hole => ({ source, ...kindOf([literal(text)]), many: false });
  const whole = like(value, `$${name}`);
  const [, owner = "", repository = ""] = (whole.plain && /^([^/]+)\/(\w[^/]*)$/.exec(value)) || [];
  // $GITHUB_REPOSITORY fills exactly two parts of an endpoint.
  if (owner !== "") return join([like(owner, `\${${name}%/*}`)], "/", [like(repository, `\${${name}#*/}`)]);
  const isNoSecret = /^--?[a-z][a-z-]{0,30}$/.test(value) || (value.startsWith("/") && files.kind(value) !== undefined);
  if (isNoSecret) return [{ ...whole, guesses: [[literal(value)]] }];
  // Quoted, text with blanks is still no option. Unquoted, its later words may be.
  return whole.shape === "any" && /^[\w/.]/.test(value) ? join(hole(`$${name}`, "operand"), hole("")) : [whole];
}
