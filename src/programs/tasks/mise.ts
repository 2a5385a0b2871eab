// Follows mise's tasks for deny rules. Checked against mise 2026.4.

import { parse, TomlError } from "smol-toml";
import { foldersUpFrom, resolvePath } from "../../model/path";
import { lineAt } from "../../model/text";
import { matchesWildcard } from "../../model/wildcard";
import { textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import { query } from "../spec/common";
import type { BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { folderOf } from "../spec/places";
import { ifItMentions } from "../spec/project-files";
import { NOT_PLAIN, plainText, readTaskFile, Steps } from "./steps";

const CONFIGS = [
  "mise.local.toml",
  ".mise.local.toml",
  "mise.toml",
  ".mise.toml",
  "mise/config.toml",
  ".mise/config.toml",
  ".config/mise.toml",
  ".config/mise/config.toml",
];
const TASK_FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

type Table = Readonly<Record<string, unknown>>;

interface Task {
  readonly name: string;
  readonly table: Table;
  readonly file: string;
  readonly line: number;
  /** The project's folder. */
  readonly root: string;
}

/** `-E ci` adds mise.ci.toml and its kin, which go before the usual files. Of several, the last goes first. */
function configsOf(parsed: Parsed, runContext: RunContext): string[] {
  const given = valuesOf(parsed, "--env");
  const names = (given.length > 0 ? given : [runContext.variable("MISE_ENV") ?? []]).flatMap(
    (word) => textOf(word)?.match(/[^,]+/g) ?? [],
  );
  const added = names
    .reverse()
    .flatMap((name) => CONFIGS.map((file) => file.replace(/(?:\.local)?\.toml$/, (end) => `.${name}${end}`)));
  return [...added, ...CONFIGS];
}

/** `mise run a x ::: b`, and `mise a` where a is no command of mise's. */
const followsMiseTasks: Recogniser = (base, parsed, runContext) => {
  const folder = folderOf(base, runContext);
  const isBare = parsed.specs.length === 1 && parsed.operands.length === 0;
  if (folder === undefined || isBare || hasOption(parsed, "--dry-run")) return base;
  const calls: Word[][] = [[]];
  for (const word of parsed.operands) {
    if (textOf(word) === ":::") calls.push([]);
    else if (textOf(word) !== "--") calls.at(-1)?.push(word);
  }
  const run = new Run(foldersUpFrom(folder), configsOf(parsed, runContext), runContext);
  for (const [name, ...args] of calls) {
    run.steps.word = name;
    run.visit(name ? plainText(name) : "default", args.map(plainText));
  }
  return extended(base, run.steps.actions);
};

/** For mise itself, whose listed subcommands are no tasks. */
const followsBareTask: Recogniser = (base, parsed, runContext) =>
  parsed.specs.length === 1 ? followsMiseTasks(base, parsed, runContext) : base;

/** `mise exec node@20 -- COMMAND`: what stands before `--` names tools. */
const runsAfterDashes: Recogniser = (base, { operands, beforeDashes }) => {
  const argv = beforeDashes === undefined ? [] : operands.slice(beforeDashes);
  return extended(base, argv.length > 0 ? [{ kind: "command", argv }] : []);
};

const CONFINEMENT = `--allow-env= --allow-net= --allow-read= --allow-write= --deny-all --deny-env --deny-net --deny-read
  --deny-write --fresh-env --no-prepare`;

const RUN: BuiltInSpec = {
  optionsFirst: true,
  ignore: `${CONFINEMENT} -n|--dry-run -f|--force -r|--raw -S|--silent -c|--continue-on-error -o|--output= -s|--shell=
    -t|--tool= --timeout= --no-cache --no-timings --skip-deps --skip-tools`,
  operands: "text...",
  recognise: followsMiseTasks,
};

/** Its options are watchexec's: `-n` is no dry run here. */
const WATCH: BuiltInSpec = {
  ...RUN,
  ignore: `-n -r|--restart -p|--postpone -c|--clear -o|--on-busy-update= -s|--signal= --stop-signal= --stop-timeout=
    --map-signal= -d|--debounce= --delay-run= --project-origin= --workdir= -w|--watch= -W|--watch-non-recursive=
    -F|--watch-file= -e|--exts= -f|--filter= --filter-file= -J|--filter-prog= -i|--ignore= --ignore-file= --fs-events=
    --color= --shell= --emit-events-to= --wrap-process=`,
};

export const MISE: BuiltInSpec = {
  grammar: "pflag",
  ignore: `-V|--version -q|--quiet -v|--verbose -y|--yes -E|--env= -j|--jobs= --output= --raw --locked --silent
    --no-config --no-env --no-hooks`,
  options: { "-C|--cd=": "chdir", "-h|--help": "help" },
  // Even a query evaluates the templates and sources the scripts that these name.
  loads: CONFIGS.map((file) => ifItMentions(file, /\{[{%]|source|hooks|plugins|path:/)),
  when: { "0 --version": { is: "reader" } },
  subcommands: {
    "exec|x": {
      ignore: CONFINEMENT,
      options: { "-c|--command=": "shell" },
      operands: "text...",
      recognise: runsAfterDashes,
    },
    "run|r": RUN,
    "watch|w": WATCH,
    "tasks|task|t": { subcommands: { "run|r": RUN } },
    "ls|list": query("-c|--current -i|--installed -J|--json -g|--global -l|--local -m|--missing --no-header --prefix="),
    which: query("-t|--tool= --plugin"),
    where: query(),
  },
  recognise: followsBareTask,
};

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}

function tableOf(value: unknown): Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Table) : { run: value };
}

function tasksIn(file: string, root: string, runContext: RunContext): Task[] {
  const source = readTaskFile(file, runContext);
  try {
    return Object.entries(tableOf(parse(source).tasks ?? {})).map(([name, task]) => {
      const start = Math.max(source.indexOf(name, source.indexOf("[tasks")), 0);
      return { name, table: tableOf(task), file, root, line: lineAt(source, start) };
    });
  } catch (error) {
    // mise refuses such a file, and runs nothing.
    if (error instanceof TomlError) return [];
    throw error;
  }
}

class Run {
  readonly steps = new Steps();
  /** Nearest first. */
  private readonly tasks: readonly Task[];

  constructor(
    private readonly folders: readonly string[],
    configs: readonly string[],
    private readonly runContext: RunContext,
  ) {
    this.tasks = folders.flatMap((root) =>
      configs.flatMap((name) => tasksIn(resolvePath(root, name), root, runContext)),
    );
  }

  visit(name: string, args: readonly string[]): void {
    if (!this.steps.isFirstVisit(name, ...args)) return;
    const fits = (task: Task): boolean => matchesWildcard(name, task.name) || listOf(task.table.alias).includes(name);
    const found = [...this.tasks.filter(fits), ...this.scriptsNamed(name)];
    for (const task of name.includes("*") ? found : found.slice(0, 1)) this.follow(task, args);
  }

  /** The task `db:reset` may be the file mise-tasks/db/reset. */
  private scriptsNamed(name: string): Task[] {
    return this.folders.flatMap((root) =>
      TASK_FOLDERS.flatMap((folder) =>
        ["", ".sh"].map((end) => resolvePath(root, `${folder}/${name.replaceAll(":", "/")}${end}`)),
      )
        .filter((file) => this.runContext.files.kind(file) === "file")
        .map((file) => {
          const listed = /^# ?\[?MISE\]? depends=(.*)/m.exec(readTaskFile(file, this.runContext))?.[1] ?? "";
          return { name, file, root, line: 1, table: { file, depends: listed.match(/[\w:*.-]+/g) ?? [] } };
        }),
    );
  }

  private follow({ name, table, file, line, root }: Task, args: readonly string[]): void {
    const expand = (text: string): string =>
      text.replace(/\{%.*?%\}|\{\{\s*(.*?)\s*\}\}/g, (_, template?: string) => {
        if (template === undefined) return "";
        return template === "config_root" ? root : NOT_PLAIN;
      });
    const call = (step: unknown): void => {
      const { run, task = run, tasks = task } = tableOf(step);
      for (const each of listOf(tasks)) {
        const [called = "", ...rest] = String(each).split(" ");
        this.visit(called, rest);
      }
    };
    for (const dependency of [...listOf(table.depends), ...listOf(table.depends_post)]) call(dependency);
    const folder = resolvePath(root, expand(String(table.dir ?? ".")));
    const steps = table.file === undefined ? listOf(table.run) : [`'${resolvePath(root, expand(String(table.file)))}'`];
    for (const step of steps) {
      if (typeof step !== "string") call(step);
      else if (!/^\s*#!(?!.*sh\b)/.test(step)) {
        // Arguments go to the last command.
        const text = step === steps.at(-1) ? [step.trim(), ...args].join(" ") : step;
        this.steps.add(expand(text), { file, line }, `mise run ${name}`, folder);
      }
    }
  }
}
