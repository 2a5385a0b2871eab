import { rmSync } from "node:fs";
import { Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { fieldsOf, parseJson } from "../model/json";
import type { Policy } from "../policy/policy";
import { replaceFile } from "../system/write";
import { stateFolder } from "./folders";

const VERSION = 1;
const MAX_BYTES = 64 * 1024;

export interface ChosenStage {
  readonly name: string;
  /** `--stage`, `STAGEFENCE_STAGE`, `stagefence stage NAME` or `defaultStage`. */
  readonly by: "flag" | "environment" | "command" | "policy";
}

export function stageFile(machine: Machine, root: string): string {
  return `${stateFolder(machine, root)}/stage.json`;
}

/** The stage that `stagefence stage` set. A damaged file is a fault, since falling back could loosen the rules. */
export function savedStage(machine: Machine, root: string): string | undefined {
  const file = stageFile(machine, root);
  if (machine.files.kind(file) === undefined) return undefined;
  const { version, stage } = fieldsOf(parseJson(machine.files.text(file, MAX_BYTES)));
  if (version === VERSION && typeof stage === "string") return stage;
  throw new Fault(
    "stage",
    `The stage saved in ${file} cannot be read: the file is damaged, or comes from a newer stagefence.`,
    "In a terminal, run `stagefence stage NAME` or `stagefence stage --clear`.",
  );
}

/** A hook that reads meanwhile sees the old stage or the new one, never half a file. */
export function saveStage(machine: Machine, root: string, stage: string): void {
  replaceFile(stageFile(machine, root), `${JSON.stringify({ version: VERSION, stage, root })}\n`);
}

export function clearStage(machine: Machine, root: string): void {
  const file = stageFile(machine, root);
  if (machine.files.kind(file) !== undefined) rmSync(file, { recursive: true });
}

/** The stage that serves when neither a flag nor a variable names one. */
export function keptStage(machine: Machine, policy: Policy): ChosenStage | undefined {
  const saved = savedStage(machine, policy.root);
  if (saved !== undefined) return { name: saved, by: "command" };
  return policy.defaultStage === undefined ? undefined : { name: policy.defaultStage, by: "policy" };
}
