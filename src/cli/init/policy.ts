import type { Machine } from "../../model/files";
import { parentOf, resolvePath } from "../../model/path";
import type { Mode } from "../../model/verdict";
import { loadPolicy } from "../../policy/file/load";
import type { Policy } from "../../policy/policy";
import { findNode, setValue } from "../json-edit";
import { machineWith, type UserFile } from "../user-file";

const STARTER_STAGE = "implement";
const SCHEMA = "../node_modules/stagefence/rules/schema.json";

export interface PolicyChoices {
  readonly mode?: Mode;
  readonly defaultStage?: string;
}

/** With a local install, an editor can complete and check the file. */
function starter(path: string, machine: Machine): string {
  const hasSchema = machine.files.kind(resolvePath(parentOf(path), SCHEMA)) === "file";
  const $schema = hasSchema ? SCHEMA : undefined;
  return setValue("", [], { $schema, version: 1, mode: "enforce", defaultStage: STARTER_STAGE, deny: [] });
}

function withChoices(text: string, choices: PolicyChoices): string {
  return Object.entries(choices).reduce((edited, [key, value]) => {
    // What is no object is left for the loader, which names the fault.
    if (value === undefined || findNode(edited, [])?.type !== "object") return edited;
    return findNode(edited, [key])?.value === value ? edited : setValue(edited, [key], value);
  }, text);
}

/** The policy file as `init` will leave it, and what it then says. Throws a `Fault` if that could not be used. */
export function planPolicy(
  file: UserFile,
  root: string,
  choices: PolicyChoices,
  machine: Machine,
): { readonly file: UserFile; readonly policy: Policy } {
  const load = (text: string): Policy => loadPolicy(root, machineWith(machine, [{ ...file, text }]), file.path);
  const present = file.text.trim() === "" ? starter(file.path, machine) : file.text;
  // A mistyped --stage is the command line's fault, so it is tried before it stands in the file's text.
  const { defaultStage } = choices;
  if (defaultStage !== undefined) load(withChoices(present, { defaultStage: STARTER_STAGE })).stage(defaultStage);
  const text = withChoices(present, choices);
  return { file: { ...file, text }, policy: load(text) };
}
