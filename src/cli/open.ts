import { type Fence, type FenceOptions, openFence } from "../fence/fence";
import { DEFAULT_HOST } from "../hosts/hosts";
import type { Machine } from "../model/files";
import { findProject } from "../policy/file/load";
import type { ChosenStage } from "../state/stage";

const CHOOSERS: Readonly<Record<ChosenStage["by"], string>> = {
  flag: "--stage",
  environment: "STAGEFENCE_STAGE",
  command: "`stagefence stage`",
  policy: "defaultStage",
};

/**
 * The fence of the project that a command is run in. Its calls are not live, so nothing is noted or logged.
 * A broken policy or an unknown stage throws a `Fault`, which ends the command with exit 2.
 */
export function openProjectFence(options: Partial<Omit<FenceOptions, "live">> = {}): Fence {
  return openFence({ ...options, cwd: options.cwd ?? process.cwd() });
}

/** Where the search for that project starts. */
export function startFolder({ env }: Machine): string {
  return DEFAULT_HOST.projectFolder({ env, cwd: process.cwd() });
}

/** The root of that project, even while its policy is broken. */
export function projectRoot(machine: Machine): string {
  return findProject(startFolder(machine), machine).root;
}

/** `review (set by --stage)`. */
export function describeChoice(chosen: ChosenStage | undefined): string {
  return chosen ? `${chosen.name} (set by ${CHOOSERS[chosen.by]})` : "none";
}
