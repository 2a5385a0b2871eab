// Follows the tasks of a Taskfile for deny rules. Checked against Task 3.51.
import { LIMITS } from "../../model/limits";
import { parentOf, resolvePath } from "../../model/path";
import { matchesWildcard } from "../../model/wildcard";
import { extended } from "../spec/actions";
import { hasOption, isAssignment, valuesOf } from "../spec/argv";
import type { BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { pathFrom } from "../spec/paths";
import { folderOf } from "../spec/places";
import { NOT_PLAIN, nearestFile, plainText, readTaskFile, Steps } from "./steps";
import { at, listOf, parseYaml, type YamlNode } from "./yaml";

const NAMES = ["", ".dist"].flatMap((kind) =>
  ["Taskfile", "taskfile"].flatMap((name) => [`${name}${kind}.yml`, `${name}${kind}.yaml`]),
);
const MAX_INCLUDES = 10;

type Scope = ReadonlyMap<string, string>;

interface Taskfile {
  readonly file: string;
  readonly root: YamlNode;
  /** Where its tasks run. */
  readonly folder: string;
}

const followsTaskfile: Recogniser = (base, parsed, runContext) => {
  const folder = hasOption(parsed, "--global") ? runContext.home : folderOf(base, runContext);
  if (folder === undefined || hasOption(parsed, "--version", "--help", "--init")) return base;
  const given = valuesOf(parsed, "--taskfile").at(-1);
  const file = fileAt(given ? pathFrom(folder, given) : folder, runContext);
  if (file === undefined) return base;
  const words = parsed.operands.slice(0, parsed.beforeDashes);
  const scope = new Map(
    words.filter(isAssignment).map((word) => plainText(word).split(/=(.*)/s, 2) as [string, string]),
  );
  scope.set("CLI_ARGS", parsed.operands.slice(words.length).map(plainText).join(" "));
  const top = open(file, given && hasOption(parsed, "--dir") ? folder : parentOf(file), runContext);
  const run = new Run(top, scope, hasOption(parsed, "--dry", "--summary", "--status"), runContext);
  const names = words.filter((word) => !isAssignment(word));
  if (names.length === 0 && !hasOption(parsed, "--list", "--list-all")) run.visit(top, "default", new Map());
  for (const name of names) {
    run.steps.word = name;
    run.visit(top, plainText(name), new Map());
  }
  return extended(base, run.steps.actions);
};

/** Even a list runs the commands that variables are set from, so it is no reader. */
export const TASK: BuiltInSpec = {
  grammar: "pflag",
  ignore: `-t|--taskfile= -g|--global -n|--dry --summary --status -l|--list -a|--list-all -i|--init -C|--concurrency=
    -I|--interval= -o|--output= --output-group-begin= --output-group-end= --sort= --completion= -f|--force -p|--parallel
    -s|--silent -v|--verbose -w|--watch -y|--yes -x|--exit-code --version -h|--help`,
  options: { "-d|--dir=": "chdir" },
  operands: "text...",
  when: { "0 --version|--help": { is: "reader" } },
  recognise: followsTaskfile,
};

function fileAt(path: string | undefined, runContext: RunContext): string | undefined {
  return path === undefined || runContext.files.kind(path) === "file" ? path : nearestFile(NAMES, path, runContext);
}

function open(file: string, folder: string, runContext: RunContext): Taskfile {
  return { file, folder, root: parseYaml(readTaskFile(file, runContext)) };
}

/** `{{.NAME}}`, perhaps with a default. Any other template is not known. */
function expand(text: string, scope: Scope): string {
  const expanded = text.replace(/\{\{-?\s*(.*?)\s*-?\}\}/g, (_, template: string) => {
    const [, name = "", fallback] = /^\.(\w+)(?:\s*\|\s*default\s+"([^"]*)")?$/.exec(template) ?? [];
    return scope.get(name) ?? fallback ?? (/^(?:if|else|end|range|with)\b/.test(template) ? "" : NOT_PLAIN);
  });
  return expanded.length > LIMITS.scriptBytes ? NOT_PLAIN : expanded;
}

class Run {
  readonly steps = new Steps();

  constructor(
    private readonly top: Taskfile,
    private readonly given: Scope,
    private readonly isDry: boolean,
    private readonly runContext: RunContext,
  ) {}

  visit(taskfile: Taskfile, name: string, passed: Scope, depth = 0): void {
    if (!this.steps.isFirstVisit(taskfile.file, name, ...passed.values())) return;
    const tasks = [...(at(taskfile.root, "tasks")?.entries ?? [])];
    const isAlias = (task: YamlNode): boolean => listOf(at(task, "aliases")).some(({ text }) => text === name);
    const [, task] =
      tasks.find(([key]) => key === name) ??
      tasks.find(([key, each]) => isAlias(each) || matchesWildcard(key, name)) ??
      [];
    if (task) this.follow(taskfile, name, task, passed);
    else if (depth < MAX_INCLUDES) this.visitIncluded(taskfile, name, passed, depth);
  }

  private visitIncluded({ file, root, folder }: Taskfile, name: string, passed: Scope, depth: number): void {
    for (const [key, include] of at(root, "includes")?.entries ?? []) {
      const spaces = [key, ...listOf(at(include, "aliases")).map(({ text }) => text)];
      const space = spaces.find((each) => `${name}:`.startsWith(`${each}:`));
      const path = include.text ?? at(include, "taskfile")?.text;
      if (path === undefined || (space === undefined && at(include, "flatten")?.text !== "true")) continue;
      const found = fileAt(resolvePath(parentOf(file), path), this.runContext);
      const dir = at(include, "dir")?.text;
      const inner = space === undefined ? name : name.slice(space.length + 1) || "default";
      const there = dir === undefined ? folder : resolvePath(parentOf(file), dir);
      if (found) this.visit(open(found, there, this.runContext), inner, passed, depth + 1);
    }
  }

  private follow(taskfile: Taskfile, name: string, task: YamlNode, passed: Scope): void {
    const scope = new Map([["ROOT_DIR", this.top.folder], ["TASKFILE_DIR", parentOf(taskfile.file)], ...this.given]);
    let folder = taskfile.folder;
    const add = ({ text, line }: YamlNode): void =>
      this.steps.add(expand(text ?? "", scope), { file: taskfile.file, line }, `task ${name}`, folder);
    const valuesIn = (variables: YamlNode | undefined, into: Map<string, string>): Scope => {
      for (const [key, value] of variables?.entries ?? []) {
        for (const command of listOf(at(value, "sh"))) add(command);
        into.set(key, value.text === undefined ? NOT_PLAIN : expand(value.text, scope));
      }
      return into;
    };
    valuesIn(at(taskfile.root, "vars"), scope);
    for (const [key, value] of [...this.given, ...passed]) scope.set(key, value);
    valuesIn(at(task, "vars"), scope);
    folder = resolvePath(folder, expand(at(task, "dir")?.text ?? ".", scope));
    for (const check of ["preconditions", "status"].flatMap((key) => listOf(at(task, key))))
      add(at(check, "sh") ?? check);
    const call = (step: YamlNode, target: YamlNode): void => {
      const called = expand(target.text ?? "", scope);
      const variables = valuesIn(at(step, "vars"), new Map());
      if (called.startsWith(":")) this.visit(this.top, called.slice(1), variables);
      else this.visit(taskfile, called, variables);
    };
    for (const dependency of listOf(at(task, "deps"))) call(dependency, at(dependency, "task") ?? dependency);
    for (const each of listOf(task.entries ? (at(task, "cmds") ?? at(task, "cmd")) : task)) {
      const step = at(each, "defer") ?? each;
      const target = at(step, "task");
      if (target) call(step, target);
      else if (!this.isDry) add(at(step, "cmd") ?? step);
    }
  }
}
