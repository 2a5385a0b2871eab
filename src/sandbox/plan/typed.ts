// Recognises `stagefence sandbox` in a call, and checks that it confines no less than the caller's layers ask.
import { quote } from "shell-quote";
import type { Layer } from "../../judge/layer";
import { bindingsOf } from "../../judge/layers";
import type { Setting } from "../../judge/setting";
import type { Effect, RunEffect } from "../../model/effect";
import { attempt } from "../../model/fault";
import { realPath, resolvePath } from "../../model/path";
import { textOf } from "../../model/word";
import { findProject } from "../../policy/file/load";
import { confinesNoLess } from "./confinement";
import { type Line, readLine } from "./line";

/** How the sandbox is started on this machine, for one caller. */
export interface Starter {
  /** Real paths. */
  readonly node: string;
  readonly cli: string;
  /** The file that names the caller. */
  readonly caller: string;
  /** The policy is not the work tree's, so a stage's name would mean something else to the command. */
  readonly isPinned: boolean;
}

export interface TypedLine {
  /** Absent when the options cannot be read. */
  readonly line?: Line;
  /** The command inside, if all of it is known. */
  readonly inner?: string;
}

/** The layers of `stagefence sandbox --stage …`. */
export function layersOfStages(stages: readonly string[], setting: Setting): Layer[] {
  const chosen = stages.length > 0 ? stages.map((name) => setting.policy.stage(name)) : [setting.stage];
  return chosen.flatMap((stage) => bindingsOf({ cwd: setting.root }, { ...setting, stage }).layers);
}

/** The folder that a command runs in, if there is only one that it can be. */
export function folderOf({ origin }: Effect): string | undefined {
  const [folder, ...others] = new Set(origin.states?.map(({ cwd }) => textOf(cwd)));
  return others.length === 0 ? folder : undefined;
}

/** `npx stagefence` is not among the spellings: a checkout's `.npmrc` can make npx run its code first. */
export function typedLineIn(effect: Effect, starter: Starter, { machine }: Setting): TypedLine | undefined {
  if (effect.kind !== "run") return undefined;
  const words = effect.argv.map(textOf);
  const at = words.slice(0, 3).indexOf("sandbox");
  const cwd = folderOf(effect);
  const isFile = (word: string | undefined, file: string): boolean =>
    word?.includes("/") === true &&
    (cwd !== undefined || word.startsWith("/")) &&
    realPath(word.startsWith("/") ? word : `${resolvePath("/", cwd ?? "")}/${word}`, machine.files) === file;
  const [first, second] = words;
  const isOurs =
    at === 1
      ? first === "stagefence" || isFile(first, starter.cli)
      : at === 2 && (first === "node" || isFile(first, starter.node)) && isFile(second, starter.cli);
  if (!isOurs) return undefined;
  const line = readLine(words.slice(at + 1));
  if (typeof line === "string") return {};
  const command = words.slice(at + 1 + line.length);
  const isKnown = command.every((word) => word !== undefined);
  return { line, inner: line.script ?? (isKnown ? quote(command) : undefined) };
}

/** Whether those stages, as a command run in `cwd` would find them, confine no less than the layers. */
export function stagesSuffice(
  stages: readonly string[],
  cwd: string | undefined,
  layers: readonly Layer[],
  starter: Starter,
  setting: Setting,
): boolean {
  if (stages.length === 0 || cwd === undefined || starter.isPinned) return false;
  if (findProject(cwd, setting.machine).root !== setting.root) return false;
  return attempt(() => confinesNoLess(layersOfStages(stages, { ...setting, start: cwd }), layers, setting)) === true;
}

/** A variable such as `NODE_OPTIONS` would run code before the sandbox starts. */
export function holds(
  line: Line,
  effect: RunEffect,
  layers: readonly Layer[],
  starter: Starter,
  setting: Setting,
): boolean {
  if (effect.variables.length > 0) return false;
  if (line.caller !== undefined) return line.caller === starter.caller;
  return stagesSuffice(line.stages, folderOf(effect), layers, starter, setting);
}
