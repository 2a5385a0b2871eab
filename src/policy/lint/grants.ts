import { literal } from "../../model/word";
import { specFor } from "../../programs/invoke";
import type { Spec, Specs } from "../../programs/spec/format";
import { findByAlias } from "../../programs/spec/option-table";
import type { Rule } from "../../rules/rule";
import { changesFiles } from "../../rules/tools";

/** Commands whose next argument is any code, script, task or request, with or without the option that introduces it. */
const RUNS_ANYTHING = new RegExp(
  `^(${[
    String.raw`(python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript|pwsh)( -[cemprE]| --eval)?`,
    "(ba|z|da|k|fi)?sh|source|make|just|task|rake|gradle|mvn|npx|bunx|uvx|pipx|pip3?|curl|wget|ssh",
    "(npm|pnpm|yarn|bun|deno|cargo|go|docker) run|(pnpm|yarn) dlx|gh api",
  ].join("|")})$`,
);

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
  return RUNS_ANYTHING.test(prefix) || (spec?.subcommands !== undefined && !onlyReads(spec));
}

function onlyReads({ is, subcommands }: Spec): boolean {
  return is === "reader" && Object.values(subcommands ?? {}).every(onlyReads);
}

/** The scratchpad of the built-in stages does not count. */
export function grantsEdits(rule: Rule): boolean {
  const isScratch = rule.source.dialect === "bundled" && rule.kind === "path" && rule.pattern.anchor === "disk";
  return changesFiles(rule.tool) && !isScratch;
}
