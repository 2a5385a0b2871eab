import { literal } from "../../model/word";
import { abilitiesOf, specFor } from "../../programs/invoke";
import { findByAlias } from "../../programs/spec/compile";
import type { Spec, Specs } from "../../programs/spec/format";
import type { Rule } from "../../rules/rule";
import { changesFiles } from "../../rules/tools";

/** Commands whose next argument is any script, task, package or request. */
const TAKES_ANYTHING =
  /^(source|make|just|task|rake|gradle|mvn|pip3?|pipx|curl|wget|gh api|\w+ dlx|(npm|pnpm|yarn|bun|deno|cargo|go|docker) run|npx|bunx|uvx|ssh)$/;

function runsAnything(prefix: string): boolean {
  const { isShell, interpretsCode } = abilitiesOf(prefix.replace(/ (-[cemprE]|--eval)$/, ""));
  return isShell || interpretsCode || TAKES_ANYTHING.test(prefix);
}

/** Whether an allow rule leaves open which subcommand runs, or which code. */
export function isWideGrant(rule: Rule, teamSpecs: Specs): boolean {
  if (rule.tool !== "Bash") return false;
  if (rule.kind !== "command" || rule.pattern.stem.startsWith("*")) return true;
  const { stem, isPrefix } = rule.pattern;
  const prefix = isPrefix ? stem : /^([^*]*)\*$/.exec(stem)?.[1];
  if (prefix === undefined) return false;
  const [program = "", ...subcommands] = prefix.split(" ");
  const spec = subcommands.reduce<Spec | undefined>(
    (above, name) => above?.subcommands && findByAlias(above.subcommands, name)?.spec,
    specFor(literal(program), teamSpecs),
  );
  return runsAnything(prefix) || (spec?.subcommands !== undefined && !onlyReads(spec));
}

function onlyReads({ is, subcommands }: Spec): boolean {
  return is === "reader" && Object.values(subcommands ?? {}).every(onlyReads);
}

/** The scratchpad of the built-in stages does not count. */
export function grantsEdits(rule: Rule): boolean {
  const isScratch = rule.source.dialect === "bundled" && rule.kind === "path" && rule.pattern.anchor === "disk";
  return changesFiles(rule.tool) && !isScratch;
}
