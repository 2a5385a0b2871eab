import { dropPrefix, flatten, join, literal, prefixOf, textOf, type Word } from "../../model/word";
import { amountsTo, asForeign } from "../spec/amend";
import { hasOption, type Parsed } from "../spec/argv";
import type { Recogniser, Surroundings } from "../spec/invocation";
import { runsHelper } from "./inner-commands";
import { noteKey, settingsInCall } from "./settings";

/** Gives a push in its plainest spelling: `git push origin +HEAD:refs/heads/main` is `git push --force origin main`. */
export const recognisePush: Recogniser = (base, parsed, surroundings) => {
  // With `--repo`, or with a single word such as `+main`, there is no telling which operand names the remote.
  const refspecs = [...parsed.operands, ...configured("push", parsed, surroundings)].map(prefixOf);
  const mirrors = hasOption(parsed, "--mirror") || configured("mirror", parsed, surroundings).some(isOn);
  const forces =
    mirrors || hasOption(parsed, "--force", "--force-with-lease") || refspecs.some((ref) => ref[0] === "+");
  const deletes =
    mirrors || hasOption(parsed, "--delete", "--prune") || parsed.operands.some((word) => /^\+?:./.test(flatten(word)));
  const [remote, ...refs] = parsed.operands;
  const plain = remote ? [remote, ...refs.map(destination)] : [];
  const isPlain =
    textOf(parsed.positionals[0]?.word) === "push" &&
    forces === hasOption(parsed, "--force") &&
    deletes === hasOption(parsed, "--delete") &&
    plain.every((word, index) => word === parsed.operands[index]);
  const invocation = runsHelper(base, parsed, surroundings);
  if (isPlain) return invocation;
  return amountsTo(invocation, `git push${forces ? " --force" : ""}${deletes ? " --delete" : ""}`, plain);
};

function isOn(value: Word): boolean {
  return !/^(?:false|no|off|0|)$/i.test(flatten(value));
}

/** What the call itself sets `remote.NAME.<name>` to. */
function configured(name: string, parsed: Parsed, surroundings: Surroundings): Word[] {
  const noted = surroundings.recall(noteKey(`remote.${textOf(parsed.operands[0]) ?? "origin"}.${name}`));
  return settingsInCall(parsed, surroundings)
    .filter(({ key }) => key?.startsWith("remote.") && key.endsWith(`.${name}`))
    .map(({ value }) => value)
    .concat(noted ? [noted] : []);
}

/** The branch that a refspec changes on the remote. */
function destination(refspec: Word): Word {
  const last = refspec.findLastIndex((piece) => typeof piece === "string" && piece.includes(":"));
  const piece = refspec[last];
  const target =
    typeof piece === "string" ? join(piece.slice(piece.lastIndexOf(":") + 1), refspec.slice(last + 1)) : refspec;
  return dropPrefix(target, /^\+?(?:refs\/heads\/)?/.exec(prefixOf(target))?.[0].length ?? 0);
}

export const pushesSubtree: Recogniser = (base, parsed) => {
  const forces = parsed.operands.some((word) => prefixOf(word).startsWith("+"));
  return amountsTo(base, forces ? "git push --force" : "git push", parsed.operands.map(destination));
};

/** `-D` is short for `--delete --force`, and a rule may name either. */
export const recogniseBranch: Recogniser = (base, parsed) => {
  if (hasOption(parsed, "-D")) return amountsTo(base, "git branch --delete --force", parsed.operands);
  const forcesDeletion = hasOption(parsed, "--delete") && hasOption(parsed, "--force");
  return forcesDeletion ? amountsTo(base, "git branch -D", parsed.operands) : base;
};

/** With no subcommand it pushes a stash, and after `--` even `list` is a path. */
export const recogniseStash: Recogniser = (base, { argv, specs, operands }) => {
  const hasDashes = argv.some((word, index) => textOf(word) === "stash" && textOf(argv[index + 1]) === "--");
  if (specs.length > 2 && !hasDashes) return base;
  return amountsTo(asForeign(base), "git stash push", [literal("--"), ...operands]);
};

export const recogniseSwitch: Recogniser = (base, parsed) =>
  hasOption(parsed, "--force", "--discard-changes") ? amountsTo(base, "git checkout --force", parsed.operands) : base;
