import type { Effect, PathEffect, RunEffect, ToolEffect } from "../../model/effect";
import { isWithin, parentOf } from "../../model/path";
import { prefixOf, textOf } from "../../model/word";
import type { MatchContext } from "../../rules/grade";
import { parseRule } from "../../rules/parse";
import type { Rule } from "../../rules/rule";
import { takesCommand } from "../../rules/tools";
import { beforeAnySecret } from "../redact/might-be-secret";
import { withoutSecrets } from "../redact/secrets";
import { SECRET_STAND_IN } from "../replay/past-calls";
import { isChecker, isInlineCodeOption, isInterpreter, isLauncher, isRemoteShell } from "./programs";

const MAX_WORDS = 12;
/** A word that needs quotes is data, such as a message or a pattern, and has no place in a rule. */
const PLAIN_WORD = /^[\w@%+=:,./-]{1,120}$/;
const PLAIN_PATH = /^[\p{L}\p{N}_@%+=,./ -]{1,300}$/u;
/** With any value allowed, these make a program run any code. */
const NAMES_CODE =
  /^(?:PATH|HOME|SHELL|(?:BASH_)?ENV|(?:LD|DYLD|GIT|XDG)_.*|npm_config_.*)$|(?:COMMAND|CMD|PAGER|EDITOR|VISUAL|ASKPASS|OPTIONS|OPTS?|FLAGS)$/i;
const SCRIPT_FILE = /\.(?:[cm]?[jt]s|py|rb|pl|php|lua|sh)$/;

/** The narrowest allow rule for one effect, and the way in which it may be widened to serve its like. */
export interface Need {
  readonly rule: string;
  /** Needs of one family may share a rule. */
  readonly family: string;
  /** For a command: its leading literal words, of which any rule must keep the first `head`. */
  readonly command?: {
    readonly words: readonly string[];
    readonly head: number;
    readonly mayBeBare: boolean;
    /** `NAME=* ` for each variable that the rule must vouch for. */
    readonly variables: string;
  };
  /** For a path or a branch: a rule for its folder. */
  readonly wider?: string;
}

export function ruleOf(text: string): Rule | undefined {
  const rule = parseRule(text, { file: "suggestion", shared: false });
  return "problem" in rule ? undefined : rule;
}

/** Nothing where only a rule as wide as a shell would do. `all` are the call's refused effects. */
export function needOf(effect: Effect, context: MatchContext, all: readonly Effect[] = []): Need | undefined {
  switch (effect.kind) {
    case "run":
      return commandNeed(effect, all);
    case "read":
    case "write":
      return pathNeed(effect, context);
    case "tool":
      return toolNeed(effect);
    case "push":
      return effect.deletes ? undefined : namedNeed("Push", textOf(effect.branch));
    case "network":
      return effect.plain ? namedNeed("Network", textOf(effect.host)) : undefined;
    case "unknown":
      return effect.variable && commandNeed(effect.variable.run, all);
  }
}

/** The pushes or plain fetches that a command is no more than. Their rules say what is meant better than its words do. */
export function partsOf(effect: Effect): readonly Effect[] | undefined {
  const parts = (effect.kind === "run" && effect.amountsTo) || [];
  const pushes = parts.filter(({ kind }) => kind === "push");
  return pushes.length > 0 ? pushes : parts.length > 0 ? parts : undefined;
}

/** Branches with one prefix, such as `feature/`, may share a rule. */
function namedNeed(tool: "Push" | "Network", name: string | undefined): Need | undefined {
  if (name === undefined || !PLAIN_WORD.test(name) || name.toUpperCase().includes(SECRET_STAND_IN)) return undefined;
  const rule = `${tool}(${name})`;
  const wider = name.includes("/") ? `${tool}(${name.slice(0, name.indexOf("/"))}/*)` : undefined;
  return { rule, family: wider ?? rule, wider };
}

/** `Bash(curl -s:*)` is no narrower than `Bash(curl:*)`, which only a program of known reach may get. */
export function prefixRule(
  words: readonly string[],
  { head, mayBeBare, variables }: NonNullable<Need["command"]>,
): string | undefined {
  const isBare = words.slice(1).every((word) => word.startsWith("-"));
  return words.length < head || (isBare && !mayBeBare) ? undefined : `Bash(${variables}${words.join(" ")}:*)`;
}

function commandNeed(effect: RunEffect, all: readonly Effect[]): Need | undefined {
  const names = all.flatMap((other) =>
    other.kind === "unknown" && other.variable?.run === effect ? other.variable.name : [],
  );
  if (names.some((name) => NAMES_CODE.test(name))) return undefined;
  const variables = [...new Set(names)]
    .sort()
    .map((name) => `${name}=* `)
    .join("");
  const argv = effect.canonical ?? effect.argv;
  const words = literalWords(argv.map(textOf));
  const head = headOf(words, effect);
  if (head === undefined) return undefined;
  const program = words[0] ?? "";
  const command = {
    words,
    head,
    variables,
    mayBeBare: effect.role !== "foreign" || isChecker(program) || program.startsWith("./"),
  };
  const rule = words.length === argv.length ? `Bash(${variables}${words.join(" ")})` : prefixRule(words, command);
  return rule === undefined
    ? undefined
    : { rule, family: `Bash ${variables}${words.slice(0, head).join(" ")}`, command };
}

/** As far as the first word that is unknown, is data, or might be a secret. */
function literalWords(texts: readonly (string | undefined)[]): string[] {
  const words: string[] = [];
  for (const text of texts.slice(0, MAX_WORDS)) {
    if (text === undefined || !PLAIN_WORD.test(text) || text.includes(SECRET_STAND_IN)) break;
    words.push(text);
  }
  return beforeAnySecret(words);
}

/** How many words say what runs: `git tag`, `npm run build`, `uv run python tool.py`. */
function headOf(words: readonly string[], effect: RunEffect): number | undefined {
  if (words.length === 0) return undefined;
  let head = 1;
  for (const { word, place } of effect.reading.positionals) {
    if (place !== "subcommand") continue;
    head = words.indexOf(textOf(word) ?? "", head) + 1;
    if (head === 0) return undefined;
  }
  // `gh api METHOD endpoint`. A GraphQL mutation says neither, so its rule would allow every mutation.
  if (effect.canonical)
    return words.includes("MUTATION") || words.length < effect.canonical.length ? undefined : words.length;
  if (head === 1 && effect.role === "foreign") head = pastLikelySubcommands(words, head);
  while (isLauncher(words[head - 1] ?? "")) {
    const target = targetAfter(words, head);
    if (target === undefined) return undefined;
    head = pastLikelySubcommands(words, target + 1);
  }
  return words.slice(0, head).some(isRemoteShell) ? undefined : head;
}

/** A program with no spec may have subcommands all the same. The second must be a plain word, and not an id. */
function pastLikelySubcommands(words: readonly string[], from: number): number {
  let end = from;
  for (const shape of [/^[a-z][\w:-]*$/, /^[a-z]+$/]) {
    const before = words[end - 1] ?? "";
    if (isLauncher(before) || /[./]/.test(before) || !shape.test(words[end] ?? "")) break;
    end++;
  }
  return end;
}

/** The index of the script or program that the launcher before `from` starts. */
function targetAfter(words: readonly string[], from: number): number | undefined {
  for (let at = from; at < words.length; at++) {
    const [before = "", word = ""] = [words[at - 1], words[at]];
    if (isInlineCodeOption(word) && words.slice(0, from).some(isInterpreter)) return undefined;
    const mayBeValue =
      /^-[^=]*$/.test(before) && !["-m", "--", "-y", "--yes"].includes(before) && !SCRIPT_FILE.test(word);
    if (!/^[-\d]|=/.test(word) && (!mayBeValue || isLauncher(word))) return at;
  }
  return undefined;
}

function pathNeed({ kind, real, tree }: PathEffect, { root, machine }: MatchContext): Need | undefined {
  const known = prefixOf(real);
  const isExact = textOf(real) !== undefined && PLAIN_PATH.test(known);
  const path = isExact ? known : parentOf(known);
  const isInside = (inner: string): boolean => inner !== root && isWithin(inner, root);
  // Outside the project, and for its root, a folder is too much to propose. A write in .git is a way to run code.
  if (!PLAIN_PATH.test(path) || (!isInside(path) && (tree || !isExact)) || path.split("/").includes(".git"))
    return undefined;
  if (path.includes(SECRET_STAND_IN) || withoutSecrets(path).text !== path) return undefined;
  const ruleFor = (pattern: string): string =>
    `${kind === "read" ? "Read" : "Edit"}(${anchored(pattern, root, machine.home)})`;
  if (!isExact) return { rule: ruleFor(`${path}/**`), family: ruleFor(`${path}/**`) };
  if (isWithin(root, path) || isWithin(machine.home, path)) return undefined;
  const wider = isInside(parentOf(path)) ? ruleFor(`${parentOf(path)}/**`) : undefined;
  return { rule: ruleFor(path), family: wider ?? ruleFor(path), wider };
}

/** A pattern with no slash would match at any depth, so a file at the root gets a leading one. */
function anchored(path: string, root: string, home: string): string {
  if (!isWithin(path, root)) return isWithin(path, home) ? `~${path.slice(home.length)}` : `/${path}`;
  const relative = path.slice(root.length + 1);
  return relative.includes("/") ? relative : `/${relative}`;
}

function toolNeed({ name, subject = "" }: ToolEffect): Need | undefined {
  if (takesCommand(name) || !PLAIN_WORD.test(name)) return undefined;
  const specifier = name === "WebFetch" ? domainOf(subject) : ["Agent", "Skill"].includes(name) ? subject : undefined;
  if (specifier !== undefined && !PLAIN_WORD.test(specifier)) return undefined;
  const rule = specifier === undefined ? name : `${name}(${specifier})`;
  return { rule, family: rule };
}

function domainOf(url: string): string {
  return URL.canParse(url) ? `domain:${new URL(url).hostname}` : "";
}
