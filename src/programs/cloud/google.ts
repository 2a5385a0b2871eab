// gcloud's commands are groups, then a verb, then names. Nothing marks the verb, so it is known by its own name.
// Checked against the list of commands and global options in gcloud 588. gsutil is not checked against the program.
import { flatten, HOLE_MARK, join, literal, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed } from "../spec/argv";
import type { Action, BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { type Access, accessing, chosen, currentChoices, noteChoice, storedSetting, UNKNOWN_TARGET } from "./access";
import { type Copy, copyActions, onlyDownloads } from "./buckets";
import { choosesContext } from "./kubeconfig";

const PROJECT = "gcloud project";
const CONFIGURATION = "gcloud configuration";

const READING_VERB =
  /^(?:list|describe|get|search|lookup|query|check)(?:-|$)|^(?:read|tail|ls|cat|du|stat|log|info|version|help)$/;
const CHANGING_VERB =
  /^(?:create|delete|update|set|add|remove|enable|disable|start|stop|reset|attach|detach|import(?!-jobs)|export)(?:-|$)|^(?:deploy|submit|ssh|scp|cp|mv|rm|rsync|call|execute|run|patch|resize|restart|restore|resume|suspend|pause|publish|pull|cancel|apply|replace|upgrade|rollback|promote|move|undelete|destroy|write|purge|clone|failover|connect|access|activate|revoke|login|unset|install|copy|upload|ack|seek)$/;

const SECRETS =
  /^(?:auth (?:application-default )?(?:print-|describe)|secrets versions access|kms (?:raw-|asymmetric-)?decrypt|config config-helper)|\b(?:get-key-string|get-auth-string|generate-login-token)$/;
const CHANGES_NOTHING = /^(?:config|auth|components|init|topic|emulators|$)|\bget-credentials$/;

/** The words up to the verb. `run` and `deploy` are groups when they come first. */
function commandOf(words: readonly string[]): { command: string; verb: string; length: number } {
  const start = /^(?:alpha|beta|preview)$/.test(words[0] ?? "") ? 1 : 0;
  const found = words.findIndex(
    (word, index) => word.includes(HOLE_MARK) || READING_VERB.test(word) || (index > start && CHANGING_VERB.test(word)),
  );
  const length = found < 0 ? words.length : found + 1;
  return { command: words.slice(start, length).join(" "), verb: words[found] ?? "", length };
}

function accessOf(command: string, verb: string, parsed: Parsed): Access | undefined {
  if (verb.includes(HOLE_MARK)) return undefined;
  if (SECRETS.test(command)) return "secret";
  const isUnderstood = parsed.doubtful.length === 0 && !hasOption(parsed, "--flags-file", "--log-http");
  if (READING_VERB.test(verb) && verb !== "get-credentials") return isUnderstood ? "read" : "local";
  return CHANGES_NOTHING.test(command) ? "local" : "change";
}

function targetsOf(parsed: Parsed, runContext: RunContext): Word[] {
  const project = chosen(parsed, "--project", runContext, "CLOUDSDK_CORE_PROJECT");
  if (project) return [project];
  const folder = runContext.variable("CLOUDSDK_CONFIG") ?? literal(`${runContext.home}/.config/gcloud`);
  const given = chosen(parsed, "--configuration", runContext, "CLOUDSDK_ACTIVE_CONFIG_NAME");
  const active = (): Word => storedSetting(join(folder, "/active_config"), /(\S+)/, runContext) ?? literal("default");
  return (given ? [given] : currentChoices(CONFIGURATION, runContext, active)).flatMap((name) => {
    const file = join(folder, "/configurations/config_", name);
    const projects = currentChoices(PROJECT, runContext, () =>
      storedSetting(file, /^project\s*=\s*(\S+)/m, runContext),
    );
    return textOf(name) === "default" ? projects : [name, ...projects];
  });
}

function notesOf(command: string, names: readonly Word[], runContext: RunContext): Action[] {
  if (command === "config configurations activate") return noteChoice(CONFIGURATION, names[0], runContext);
  if (command.endsWith("get-credentials")) return choosesContext(names[0] ?? UNKNOWN_TARGET, runContext);
  const setsProject = command === "config set" && /^(?:core\/)?project$/.test(textOf(names[0]) ?? "");
  return setsProject ? noteChoice(PROJECT, names[1], runContext) : [];
}

/** `group` is what the program's words follow: gsutil's commands are those of `gcloud storage`. */
function recogniseIn(...group: readonly string[]): Recogniser {
  return (base, parsed, runContext) => {
    const words = parsed.positionals.filter(({ place }) => place !== "option-value").map(({ word }) => word);
    const { command, verb, length } = commandOf([...group, ...words.map(flatten)]);
    const names = words.slice(length - group.length);
    const copy: Copy | undefined = /^storage (?:cp|mv|rsync)$/.test(command)
      ? { verb, paths: names, isRecursive: hasOption(parsed, "--recursive") }
      : undefined;
    const targets = targetsOf(parsed, runContext);
    // The new context is named after the project too.
    const chosenNames =
      verb === "get-credentials" ? [join(targets.at(-1) ?? "", "_", names[0] ?? UNKNOWN_TARGET)] : names;
    const actions = [...(copy ? copyActions(copy, runContext) : []), ...notesOf(command, chosenNames, runContext)];
    const isDownload = copy && verb === "cp" && onlyDownloads(copy) && parsed.unlisted.length === 0;
    const named = command.startsWith("projects ") ? names : [];
    return accessing(extended(base, actions), isDownload ? "read" : accessOf(command, verb, parsed), [
      ...targets,
      ...named,
    ]);
  };
}

export const GCLOUD: BuiltInSpec = {
  ignore: `--project= --configuration= --account= --billing-project= --format= --flatten= --verbosity= --trace-token=
    --impersonate-service-account= -q|--quiet --log-http --no-user-output-enabled -r|-R|--recursive -v|--version`,
  options: {
    "--flags-file= --access-token-file= --data-file= --env-vars-file= --key-file=": "read",
    "-h|--help": "help",
  },
  when: { "0 --version": { is: "reader" } },
  recognise: recogniseIn(),
};

export const GSUTIL: BuiltInSpec = {
  ignore: "-m -q -n -d -c -l -r|-R|--recursive -h= -o= -u= -x= -z=",
  recognise: recogniseIn("storage"),
};
