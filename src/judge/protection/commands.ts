import { LAUNCH_VARIABLE } from "../../hosts/claude-code/switches";
import type { RunEffect } from "../../model/effect";
import { fieldsOf, isObject, parseJson } from "../../model/json";
import { baseName } from "../../model/path";
import { flatten, HOLE_MARK, maySpill, showWord, type Word } from "../../model/word";
import type { Policy } from "../../policy/policy";

/** Each tells the hook or Claude Code which stage, state, settings or hooks to use. */
export const FENCE_VARIABLES: readonly string[] = [
  "STAGEFENCE_STAGE",
  LAUNCH_VARIABLE,
  "CLAUDE_CODE_SIMPLE",
  "CLAUDE_CODE_SAFE_MODE",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_PROJECT_DIR",
  "XDG_STATE_HOME",
  "XDG_CACHE_HOME",
  "HOME",
];

const HOOKLESS_FLAGS = ["--bare", "--safe-mode", "--restricted", "--managed-settings"];
const SETTING_SOURCES = ["user", "project", "local"];
const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun)$/;
const PACKAGE_CHANGES = /^(?:uninstall|remove|rm|r|un|unlink|link|ln|install|i|add|update|up|upgrade|patch|edit)$/;
const RUNTIMES = /^(?:node|nodejs|deno|tsx)$/;

/** Every call is asked about, so most programs are dismissed by this one test. */
const MAY_BEAR = /stagefence|claude|npm|yarn|bun|node|deno|tsx/;

/** A command's name without its folder or version, and its arguments with a mark for each hole. */
interface Command {
  readonly name: string;
  readonly words: readonly Word[];
  readonly args: readonly string[];
}

function withoutVersion(name: string): string {
  return name.replace(/(?<=.)@[^@]*$/, "");
}

function nameOfScript(path: string, hookFolder: string | undefined): string | undefined {
  const isInHookFolder = hookFolder !== undefined && path.startsWith(`${hookFolder}/`);
  if (isInHookFolder || /(?:^|\/)stagefence(?:\/dist\/[\w.]+)?$/.test(path)) return "stagefence";
  return /(?:^|\/)claude(?:-code(?:@[^/]*)?(?:\/[\w./-]+)?)?$/.test(path) ? "claude" : undefined;
}

/** How many of a command's first words may name what it really runs: `yarn stagefence`, `bun run stagefence`. */
function reachOf(program: string, texts: readonly string[]): number {
  if (PACKAGE_MANAGERS.test(program)) return texts[1] === "run" ? 3 : 2;
  return RUNTIMES.test(program) ? texts.length : 1;
}

/** `node node_modules/stagefence/dist/cli.cjs stage x` is `stagefence stage x`. */
function commandOf({ argv }: RunEffect, hookFolder: string | undefined): Command {
  const texts = argv.map(flatten);
  const program = withoutVersion(baseName(texts[0] ?? ""));
  const scripts = texts.slice(0, reachOf(program, texts)).map((text) => nameOfScript(text, hookFolder));
  const at = scripts.findIndex((name) => name !== undefined);
  const start = Math.max(at, 0) + 1;
  return { name: scripts[at] ?? program, words: argv.slice(start), args: texts.slice(start) };
}

/** The arguments that can be options. */
function beforeDashes(args: readonly string[]): readonly string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

/** Only where it cannot be another option's value, as in `init --stage --help`. */
function hasFlag(args: readonly string[], flags: readonly string[]): boolean {
  return beforeDashes(args).some((arg, at) => flags.includes(arg) && !/^(?:--stage|-[a-z])$/.test(args[at - 1] ?? ""));
}

function valuesOf(option: string, args: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    if (arg === option) return [args[at + 1] ?? ""];
    return arg.startsWith(`${option}=`) ? [arg.slice(option.length + 1)] : [];
  });
}

function stagefenceChange({ args }: Command): string | undefined {
  const [subcommand = "", ...operands] = args.filter((arg) => !arg.startsWith("-"));
  if (hasFlag(args, ["--help", "-h", "--dry-run"])) return undefined;
  if (subcommand.includes(HOLE_MARK)) return "may change how stagefence is set up";
  switch (subcommand) {
    case "init":
    case "uninstall":
      return "changes how stagefence is set up";
    case "stage":
      return operands.length > 0 || args.includes("--clear") ? "changes the stage" : undefined;
    case "run":
      return "starts Claude Code in a stage of its own choice";
    default:
      return undefined;
  }
}

/** Settings in a file may change before Claude Code reads them, so only inline ones can be known to be harmless. */
function areHarmlessSettings(text: string): boolean {
  const settings = parseJson(text);
  if (!isObject(settings) || settings.disableAllHooks) return false;
  return !FENCE_VARIABLES.some((name) => name in fieldsOf(settings.env));
}

function claudeChange({ words, args }: Command, variables: readonly string[]): string | undefined {
  const [subcommand = "", action = ""] = args;
  if (args.length <= 3 && /^(?:--help|-h|--version|-v)$/.test(args.find((arg) => arg.startsWith("-")) ?? "")) {
    return undefined;
  }
  if (/^(?:config|plugins?)$/.test(subcommand)) {
    const changes = /^(?:set|add|remove|rm|install|i|uninstall|enable|disable)$/.test(action);
    return changes ? "changes Claude Code's settings" : undefined;
  }
  const variable = variables.find((name) => name === "*" || FENCE_VARIABLES.includes(name));
  if (variable !== undefined) {
    return `starts Claude Code with ${variable === "*" ? "an emptied environment" : `another ${variable}`}, which can drop the hook or change the stage`;
  }
  const options = beforeDashes(args);
  const dropsSource = (sources: string): boolean => SETTING_SOURCES.some((name) => !sources.split(",").includes(name));
  const flag =
    options.find((arg) => HOOKLESS_FLAGS.includes(arg.replace(/=.*/s, ""))) ??
    (valuesOf("--setting-sources", options).some(dropsSource) ? "--setting-sources" : undefined) ??
    (valuesOf("--settings", options).every(areHarmlessSettings) ? undefined : "--settings") ??
    words
      .filter(maySpill)
      .map(showWord)
      .find((text) => text.includes("stagefence"));
  return flag && `starts Claude Code with ${flag}, which can drop the hook or change the stage`;
}

function packageChange({ args }: Command, policy: Policy): string | undefined {
  if (!args.some((arg) => PACKAGE_CHANGES.test(arg)) || hasFlag(args, ["--help", "--dry-run"])) return undefined;
  const packages = args.map((arg) => arg.replace(/(?<=.)@.*$/, ""));
  if (packages.some((name) => /^stagefence$|(?:^|\/)stagefence(?:-[\d.]+\.tgz|\.git(?:#.*)?)$/.test(name))) {
    return "changes the installed stagefence hook";
  }
  const isExtended = (name: string): boolean => policy.sources.some((path) => path.endsWith(`/node_modules/${name}`));
  return packages.some(isExtended) ? "changes a package that stagefence's policy extends" : undefined;
}

/** How a command would change the fence, to follow "It …". */
export function changeByCommand(run: RunEffect, policy: Policy, hookFolder: string | undefined): string | undefined {
  const program = flatten(run.argv[0] ?? []);
  if (!MAY_BEAR.test(program) && !program.startsWith(`${hookFolder}/`)) return undefined;
  const command = commandOf(run, hookFolder);
  if (command.name === "stagefence") return stagefenceChange(command);
  if (command.name === "claude") return claudeChange(command, run.variables);
  return PACKAGE_MANAGERS.test(command.name) ? packageChange(command, policy) : undefined;
}
