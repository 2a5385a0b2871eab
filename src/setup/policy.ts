import { findNode, setValue } from "../hosts/setup/json-edit";
import type { FileEdit, Site } from "../hosts/setup/setup";
import type { Machine } from "../model/files";
import { parentOf, resolvePath } from "../model/path";
import type { Mode } from "../model/verdict";
import { loadPolicy, policyPath } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { machineWith, readUserFile } from "./user-file";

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

function withKeys(text: string, keys: Readonly<Record<string, unknown>>): string {
  return Object.entries(keys).reduce((edited, [key, value]) => {
    // What is no object is left for the loader, which names the fault.
    if (value === undefined || findNode(edited, [])?.type !== "object") return edited;
    return findNode(edited, [key])?.value === value ? edited : setValue(edited, [key], value);
  }, text);
}

/** The policy file as `init` will leave it, and what it then says. Throws a `Fault` if that could not be used. */
export function planPolicy(
  { mode, defaultStage }: PolicyChoices,
  { root, machine }: Site,
): { readonly edit: FileEdit; readonly policy: Policy } {
  const file = readUserFile(policyPath(root));
  const load = (text: string): Policy => loadPolicy(root, machineWith(machine, [{ ...file, text }]), file.path);
  const present = file.text?.trim() ? file.text : starter(file.path, machine);
  // A mistyped --stage is the command line's fault, so it is tried before it stands in the file's text.
  if (defaultStage !== undefined) load(withKeys(present, { defaultStage: STARTER_STAGE })).stage(defaultStage);
  const text = withKeys(present, { mode, defaultStage });
  const policy = load(text);
  const stage = policy.defaultStage === undefined ? "no default stage" : `default stage "${policy.defaultStage}"`;
  return { edit: { path: file.path, text, purpose: `${policy.mode} mode, ${stage}` }, policy };
}
