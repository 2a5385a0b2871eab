import type { Setting } from "../../git/config";
import { dropPrefix, join, literal, prefixOf, textOf } from "../../model/word";
import { extended, inside, unknown } from "../spec/actions";
import { amountsTo, asForeign, shellWith, UNSEEN_ARGUMENTS } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { resolveAlias } from "./aliases";
import { obeysCheckout } from "./checkout-config";
import { settingsInOptions } from "./settings";

/** Settings that change only what git prints or records. An alias does nothing until it is used. */
const HARMLESS_KEYS: readonly RegExp[] = [
  /^(?:advice|alias|am|apply|author|blame|branch|checkout|color|column|commit|committer|feature|fetch|format|gc)\./,
  /^(?:grep|i18n|index|log|mailmap|maintenance|pack|pretty|pull|push|rebase|rerere|safe|stash|status|tag|user)\./,
  /^core\.(?:abbrev|autocrlf|commentchar|commitgraph|eol|filemode|ignorecase|longpaths|precomposeunicode)$/,
  /^core\.(?:attributesfile|excludesfile|preloadindex|quotepath|safecrlf|symlinks|untrackedcache|warnambiguousrefs|whitespace)$/,
  /^(?:diff\.(?!(?:gui)?tool$)[a-z]+|merge\.(?:conflictstyle|ff|log|renames|renamelimit|stat)|versionsort\.suffix)$/,
  /^(?:http\.(?:postbuffer|version|lowspeed(?:limit|time))|init\.defaultbranch|gpg\.format|submodule\.recurse)$/,
  /^(?:protocol\.(?:version|file\.allow)|remote\..*\.(?:push|fetch|mirror|prune))$/,
];

/** Settings whose value is a file that git reads, and may quote when it cannot parse it. */
const FILE_KEY =
  /^(?:blame\.ignorerevsfile|commit\.template|mailmap\.file|format\.signaturefile|diff\.orderfile|user\.signingkey|core\.(?:excludes|attributes)file|fetch\.fsck\.skiplist|fsck\.skiplist|include(?:if\..*)?\.path|gpg\.ssh\.\w+file|http\.(?:.*\.)?(?:cookiefile|sslcert|sslkey|sslcainfo))$/;

const PAGER_KEY = /^(?:core\.pager|pager\..*|interactive\.difffilter)$/;

/** Settings whose value is a line of shell, to which git appends arguments. */
const COMMAND_KEY =
  /^(?:core\.(?:editor|sshcommand|askpass|fsmonitor|gitproxy)|sequence\.editor|diff\.external|credential\.(?:.*\.)?helper|.*\.(?:command|cmd|textconv|clean|smudge|process|driver|program|uploadpack|receivepack))$/;

/** What is true of every git command: `-c`, `--exec-path`, `-h` and aliases. */
export const recogniseGit: Recogniser = (base, parsed, runContext) => {
  const settings = settingsInOptions(parsed, runContext);
  const actions = settings.flatMap((setting) => [...fileActions(setting, runContext), ...settingActions(setting)]);
  if (valuesOf(parsed, "--exec-path").length > 0) actions.push(unknown("`--exec-path` changes what git runs"));
  const isMisled =
    (base.role === "reader" || base.access) && parsed.specs.length > 1 && obeysCheckout(parsed, runContext);
  if (isMisled) actions.push(unknown("git would obey the settings and hooks of a bare repository"));
  let invocation = extended(isMisled ? { ...asForeign(base), access: undefined } : base, actions);
  const subcommand = parsed.positionals[0]?.word;
  if (subcommand && settings.some(({ key }) => key === "core.hookspath") && !hasOption(parsed, "--no-verify")) {
    invocation = amountsTo(invocation, "git", [subcommand, literal("--no-verify"), ...parsed.operands]);
  }
  const isHelp = parsed.argv.length === 3 && textOf(parsed.argv[2]) === "-h";
  if (isHelp && parsed.specs.length === 2)
    return { role: "reader", reading: base.reading, actions: [], rehearses: true };
  return resolveAlias(invocation, parsed, runContext) ?? invocation;
};

function fileActions({ key = "", value }: Setting, { home }: RunContext): Action[] {
  const path = prefixOf(value).startsWith("~/") ? join(home, dropPrefix(value, 1)) : value;
  if (key === "format.outputdirectory") return [{ kind: "write", path: inside(path) }];
  return FILE_KEY.test(key) && value.length > 0 ? [{ kind: "read", path, unsure: true }] : [];
}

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
