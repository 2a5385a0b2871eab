// Slips that leave a rule well formed, and unable to match what its author had in mind.
import type { Rule } from "./rule";
import { takesCommand } from "./tools";

/** The rules that were likely meant. */
export interface Mending {
  readonly texts: readonly string[];
  /** What is wrong with the rule as it stands, as a clause. */
  readonly why: string;
  /** They match more than was written, so only a deny or ask rule may be read that way. */
  readonly widens?: boolean;
}

type Slip = readonly [pattern: RegExp, replacement: string, why: string];

/** Sets rules apart until they are split. */
const NEXT = "\0";

const TYPOGRAPHY: readonly Slip[] = [
  [/[\u201C\u201D\u201E\u201F\u00AB\u00BB]/g, '"', "a word processor has curled its quotes"],
  [/[\u2018\u2019\u201A\u201B]/g, "'", "a word processor has curled its quotes"],
  [/[\u00A0\u202F\u2009]/g, " ", "it holds a space that is no plain one"],
  [/\uFF1A/g, ":", "its colon is a full-width one"],
  [/[\u2010\u2011\u2212]/g, "-", "a word processor has replaced its hyphen"],
  [/(?<=\w)[\u2013\u2014](?=\w)/g, "-", "a word processor has replaced its hyphen with a dash"],
];

const SEVERAL: Slip = [/\s*,\s*(?![^{]*\})/g, NEXT, "a rule takes one name"];

const QUOTED: Slip = [/^(["'`])((?:(?!\1).)+)\1(:\*| \*)?$/s, "$2$3", "its quotes are part of the name"];

/** JSON reads the `\t` of `db\tables` as a tab. */
const JSON_ESCAPES = Object.entries({ "\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b" }).map(
  ([character, letter]): Slip => [new RegExp(character, "g"), `/${letter}`, "folders are set apart by /"],
);

const IN_PATHS: readonly Slip[] = [
  SEVERAL,
  QUOTED,
  [/\\(?=[\w.*\u00C0-\uFFFF]|$)/g, "/", "folders are set apart by /"],
  ...JSON_ESCAPES,
  [/^(\$HOME|\$\{HOME\}|%USERPROFILE%)\//, "~/", "variables are not expanded"],
  [/^\$\{?(PWD|CLAUDE_PROJECT_DIR)\}?\//, "/", "variables are not expanded"],
];

const IN_COMMANDS: readonly Slip[] = [
  [/^\$ /, "", "the shell's prompt is compared as text"],
  [/ ?\u2026$/, ":*", "an ellipsis is compared as text"],
  [/^command:\s*/, "", '"command:" is compared as text'],
  [/ [-\u2013\u2014]?[\u2013\u2014]-?(?=\w[\w-])/g, " --", "a word processor has replaced its hyphens with a dash"],
  [/ [\u2013\u2014](?=\w)/g, " -", "a word processor has replaced its hyphen with a dash"],
  // `git commit -m fix: *` means its colon.
  [/^((?:(?! -m ).)+): \*$/, "$1:*", "the colon is compared as text"],
  [/:\*\*$/, ":*", "the colon is compared as text"],
  QUOTED,
  [/(?<=^[\w -]+:\*), ?(?=[\w -]+:\*$)/, NEXT, "a rule takes one command"],
  [/^([\w -]+):\*( .*)/s, "$1 *$2", '":*" only counts at the end'],
];

/** An en dash stands for one hyphen as often as for two: `rm –rf`, `git reset –hard`. */
const EN_DASH = / \u2013(?=[a-zA-Z]{2,3}\b(?!-))/g;

/** Each slip holds one of these, and few rules do, so the expressions above are seldom compiled. */
const MAY_SLIP = /[^ -~]|["'`\\,$%]|:(?!\*$)|\.[mM][dD]$|^origin/;

function slipsOf(rule: Rule): readonly Slip[] {
  if (rule.kind === "path") return IN_PATHS;
  if (takesCommand(rule.tool)) return IN_COMMANDS;
  if (rule.kind === "domain") return [[/["'`]/g, "", QUOTED[2]]];
  if (rule.tool === "Agent")
    return [QUOTED, [/^(?:.*[/\\])?(.+)\.md$/i, "$1", "an agent goes by its name, not its file"]];
  if (rule.kind === "push") return [SEVERAL, QUOTED, [/^origin[/ ]/, "", "it takes a branch without its remote"]];
  return rule.kind === "network" ? [SEVERAL, QUOTED] : [QUOTED];
}

/** A rule that says more than its kind can compare, and so matches nothing. */
function widened({ tool }: Rule, specifier: string): Mending | undefined {
  const meaning = (text: string, why: string): Mending => ({ texts: [text], why, widens: true });
  if (tool === "Publish") return meaning("Publish", "Publish takes no parentheses");
  if (tool === "Push" && specifier.endsWith(":*"))
    return meaning(`Push(${specifier.slice(0, -2)})`, 'Push takes a branch, and ":*" is for commands');
  if (tool !== "Network" || !specifier.includes("/")) return undefined;
  const hosts = specifier.split(SEVERAL[0]).map((url) => url.replace(/^["']?(\w+:\/\/)?|\/.*/gs, ""));
  return { texts: hosts.map((host) => `Network(${host})`), why: "Network takes a host, without a path", widens: true };
}

export function mend(rule: Rule): Mending | undefined {
  if (!("specifier" in rule)) return undefined;
  const wider = widened(rule, rule.specifier);
  if (wider || !MAY_SLIP.test(rule.specifier)) return wider;
  let pieces = [rule.specifier];
  if (rule.kind === "command" && rule.specifier.search(EN_DASH) >= 0)
    pieces.push(rule.specifier.replace(EN_DASH, " -"));
  let why: string | undefined;
  for (const [pattern, replacement, reason] of [...TYPOGRAPHY, ...slipsOf(rule)]) {
    if (pieces.every((piece) => piece.search(pattern) < 0)) continue;
    pieces = pieces.flatMap((piece) => piece.replace(pattern, replacement).split(NEXT));
    why ??= reason;
  }
  // Other kinds of rule compare composed text.
  if (rule.kind === "command" && rule.specifier !== rule.specifier.normalize()) {
    pieces = pieces.map((piece) => piece.normalize());
    why ??= "an accent in it is a character of its own";
  }
  const name = rule.text.slice(0, rule.text.indexOf("("));
  return why === undefined ? undefined : { why, texts: pieces.filter(Boolean).map((piece) => `${name}(${piece})`) };
}
