import { possibleValues } from "../../git/config";
import { dropPrefix, flatten, join, joinAll, literal, type Piece, prefixOf, textOf, type Word } from "../../model/word";
import { shellWith } from "../spec/amend";
import { type Parsed, readArgv } from "../spec/argv";
import { findByAlias } from "../spec/compile";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { workTree } from "./repository";
import { notedSettings, readConfiguration, settingsInOptions } from "./settings";

/** git's own commands that have no spec. An alias of such a name is never used. */
const OTHER_COMMANDS =
  " backfill bugreport checkout--worker commit-tree credential credential-cache credential-store daemon" +
  " diagnose fast-export fast-import fmt-merge-msg hook http-backend http-fetch imap-send index-pack" +
  " instaweb mailinfo mailsplit maintenance merge-index merge-octopus merge-one-file merge-ours merge-recursive" +
  " merge-resolve merge-subtree mergetool mktag mktree pack-objects pack-redundant pack-refs" +
  " prune-packed quiltimport receive-pack remote-ext remote-fd repack replay request-pull submodule--helper" +
  " unpack-file unpack-objects update-server-info upload-archive upload-pack write-tree ";

/** Commands that are new, or installed apart. Where git lacks one, an alias of that name is used. */
const NOT_EVERYWHERE = /^(?:repo|refs|last-modified|subtree|lfs|svn|flow|town)$/;

/** Turns `git st` into the command that it stands for. Gives nothing if the subcommand is no alias. */
export function resolveAlias(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation | undefined {
  const [root] = parsed.specs;
  if (parsed.specs.length === 1) return expandAlias(base, parsed, runContext);
  if (!NOT_EVERYWHERE.test(flatten(parsed.positionals[0]?.word ?? []))) return undefined;
  const expanded = expandAlias(base, readArgv(parsed.argv, { ...root, subcommands: {} }), runContext);
  return expanded && { ...expanded, role: base.role };
}

function expandAlias(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation | undefined {
  const [word, ...args] = parsed.operands;
  const name = textOf(word)?.toLowerCase();
  const isOwn = (command: string): boolean =>
    OTHER_COMMANDS.includes(` ${command} `) || findByAlias(parsed.specs[0]?.subcommands ?? {}, command) !== undefined;
  if (!word || !name || isOwn(flatten(word))) return undefined;
  const { settings, isComplete } = readConfiguration(parsed, runContext);
  const meaningsOf = (alias: string): Word[] =>
    possibleValues(`alias.${alias}`, [...settings, ...notedSettings(`alias.${alias}`, runContext)]).filter(
      (meaning) => meaning !== undefined,
    );
  const meanings = meaningsOf(name);
  if (meanings.length === 0 || leadsToLoop(name, (alias) => (isOwn(alias) ? [] : meaningsOf(alias)))) return undefined;
  const inner = { via: `git ${textOf(word)}`, word };
  const actions = meanings.flatMap((meaning): Action[] => {
    if (!prefixOf(meaning).startsWith("!")) {
      const argv = [parsed.argv[0] ?? [], ...globalWords(parsed), ...splitAlias(meaning), ...args];
      return [{ kind: "command", argv, ...inner }];
    }
    const shell = { ...shellWith(dropPrefix(meaning, 1), args), ...inner, cwd: workTree(parsed, runContext) };
    return [...otherAliases(name, parsed, runContext), shell];
  });
  // Where a file could not be read, it may hold another meaning.
  return { ...base, role: isComplete ? "plumbing" : "foreign", actions: [...base.actions, ...actions] };
}

const MAX_CHAIN = 100;

/** git refuses a loop of aliases and runs nothing. */
function leadsToLoop(name: string, meaningsOf: (alias: string) => Word[]): boolean {
  const seen = new Set<string>();
  for (let current = name; !seen.has(current); ) {
    seen.add(current);
    const [only, other] = meaningsOf(current);
    if (!only || other || seen.size > MAX_CHAIN) return false;
    current = textOf(splitAlias(only)[0])?.toLowerCase() ?? "";
  }
  return true;
}

/** The options before the alias. `-C` is left out: the outer command has moved there already. */
function globalWords({ options }: Parsed): Word[] {
  return options.flatMap(({ names, value }) => {
    const name = names.at(-1) ?? "";
    if (name === "-C") return [];
    if (!value) return [literal(name)];
    return name === "-c" ? [literal(name), value] : [join(name, "=", value)];
  });
}

/** git hands the aliases that `-c` defines down to the shell that it starts. */
function otherAliases(name: string, parsed: Parsed, runContext: RunContext): Action[] {
  const pairs = settingsInOptions(parsed, runContext)
    .filter(({ key }) => key?.startsWith("alias.") && key !== `alias.${name}`)
    .map(({ key, value }) => join(`'${key}'='`, value, "'"));
  return pairs.length === 0 ? [] : [{ kind: "env", name: "GIT_CONFIG_PARAMETERS", value: joinAll(pairs, " ") }];
}

/** git splits an alias itself: quotes and backslashes count, and nothing is expanded. */
function splitAlias(meaning: Word): Word[] {
  const words: Piece[][] = [[]];
  let quote = "";
  let escaped = false;
  for (const char of meaning.flatMap((piece): Piece[] => (typeof piece === "string" ? [...piece] : [piece]))) {
    const current = words.at(-1) as Piece[];
    if (typeof char !== "string") current.push({ ...char, many: true });
    else if (escaped) current.push(char);
    else if (!quote && /\s/.test(char)) words.push([]);
    else if (char === quote || (!quote && (char === '"' || char === "'"))) {
      quote = quote ? "" : char;
      current.push("");
    } else if (char !== "\\" || quote === "'") current.push(char);
    escaped = !escaped && char === "\\" && quote !== "'";
  }
  return words.filter((pieces) => pieces.length > 0).map((pieces) => join(pieces));
}
