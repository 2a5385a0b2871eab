import { literal, textOf } from "../../model/word";
import { extended, unknown } from "../spec/actions";
import { amountsTo, shellWith, UNSEEN_ARGUMENTS } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";
import { resolveAlias } from "./aliases";
import { type Setting, settingsInOptions } from "./settings";

/** Settings that change only what git prints or records. An alias does nothing until it is used. */
const HARMLESS_KEYS: readonly RegExp[] = [
  /^(?:advice|alias|am|apply|author|blame|branch|checkout|color|column|commit|committer|feature|fetch|format|gc)\./,
  /^(?:grep|i18n|index|log|mailmap|maintenance|pack|pretty|pull|push|rebase|rerere|safe|stash|status|tag|user)\./,
  /^core\.(?:abbrev|autocrlf|commentchar|commitgraph|eol|filemode|ignorecase|longpaths|precomposeunicode)$/,
  /^core\.(?:preloadindex|quotepath|safecrlf|symlinks|untrackedcache|warnambiguousrefs|whitespace)$/,
  /^(?:diff\.(?!(?:gui)?tool$)[a-z]+|merge\.(?:conflictstyle|ff|log|renames|renamelimit|stat)|versionsort\.suffix)$/,
  /^(?:http\.(?:postbuffer|version|lowspeed(?:limit|time))|init\.defaultbranch|gpg\.format|submodule\.recurse)$/,
  /^(?:protocol\.(?:version|file\.allow)|remote\..*\.(?:push|fetch|mirror|prune))$/,
];

const PAGER_KEY = /^(?:core\.pager|pager\..*|interactive\.difffilter)$/;

/** Settings whose value is a line of shell, to which git appends arguments. */
const COMMAND_KEY =
  /^(?:core\.(?:editor|sshcommand|askpass|fsmonitor|gitproxy)|sequence\.editor|diff\.external|credential\.(?:.*\.)?helper|.*\.(?:command|cmd|textconv|clean|smudge|process|driver|program|uploadpack|receivepack))$/;

/** What is true of every git command: `-c`, `--exec-path`, `--help` and aliases. */
export const recogniseGit: Recogniser = (base, parsed, surroundings) => {
  const settings = settingsInOptions(parsed, surroundings);
  const actions = settings.flatMap(settingActions);
  if (valuesOf(parsed, "--exec-path").length > 0) actions.push(unknown("`--exec-path` changes what git runs"));
  let invocation = extended(base, actions);
  const subcommand = parsed.positionals[0]?.word;
  if (subcommand && settings.some(({ key }) => key === "core.hookspath") && !hasOption(parsed, "--no-verify")) {
    invocation = amountsTo(invocation, "git", [subcommand, literal("--no-verify"), ...parsed.operands]);
  }
  const isHelp = parsed.argv.length === 3 && /^(?:--help|-h)$/.test(textOf(parsed.argv[2]) ?? "");
  if (isHelp && parsed.specs.length === 2) return { role: "reader", reading: base.reading, actions: [] };
  return (parsed.specs.length === 1 && resolveAlias(invocation, parsed, surroundings)) || invocation;
};

function settingActions({ key, value }: Setting): Action[] {
  if (key === undefined) return [unknown("`git -c` sets a key that is only known at run time")];
  const text = textOf(value);
  const isOff = text !== undefined && /^(?:|true|false|yes|no|on|off|0|1)$/i.test(text);
  const via = `git -c ${key}`;
  if (PAGER_KEY.test(key)) return isOff ? [] : [{ ...shellWith(value, []), via }];
  // This one takes a boolean, where others would run a program called `yes`.
  if (key === "core.fsmonitor" && isOff) return [];
  if (COMMAND_KEY.test(key)) {
    // A credential helper is the name of a git command, unless it starts with `!`.
    const isHelperName = key.endsWith(".helper") && !text?.startsWith("!");
    const line = text?.startsWith("!") ? literal(text.slice(1)) : value;
    if (text === "") return [];
    if (!isHelperName) return [{ ...shellWith(line, [UNSEEN_ARGUMENTS]), via }];
  }
  if (HARMLESS_KEYS.some((pattern) => pattern.test(key)) || (key === "core.hookspath" && text === "/dev/null"))
    return [];
  return [unknown(`\`${via}\` may change what git runs`)];
}
