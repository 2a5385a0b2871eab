import { findNode, setValue, valueIn } from "../hosts/setup/json-edit";
import { type FileEdit, type Scope, SetupError, type Site } from "../hosts/setup/setup";
import { fieldsOf } from "../model/json";
import { baseName, parentOf, resolvePath } from "../model/path";
import { didYouMean } from "../model/spelling";
import type { Mode } from "../model/verdict";
import { packNames, shippedPack } from "../policy/file/built-in";
import { loadPolicy, policyPath } from "../policy/file/load";
import type { Policy } from "../policy/policy";
import { GLOBAL_PACKAGE_FOLDERS, ORGANISATION_FILE } from "../system/organisation";
import type { SandboxTrial } from "./sandbox";
import { machineWith, readUserFile } from "./user-file";

const STARTER_STAGE = "implement";
const SCHEMA = "../node_modules/stagefence/rules/schema.json";

export interface PolicyChoices {
  readonly scope: Scope;
  readonly mode?: Mode;
  readonly defaultStage?: string;
  /** Short names, added to `extends`. */
  readonly packs?: readonly string[];
  readonly readOnlyAgents?: readonly string[];
  /** Absent: on in a new policy, if it works here. */
  readonly sandbox?: boolean;
  readonly sandboxTrial: SandboxTrial;
}

export interface Pack {
  readonly name: string;
  readonly specifier: string;
  readonly description?: string;
}

export function allPacks(): Pack[] {
  return packNames().map((specifier) => ({
    name: baseName(specifier).replace(/\.json$/, ""),
    specifier,
    description: shippedPack(specifier)?.json.description,
  }));
}

function extendedIn(text: string): unknown[] {
  return [fieldsOf(valueIn(text)).extends ?? []].flat();
}

export function packsNotIn(text: string): Pack[] {
  const present = extendedIn(text).map((entry) => shippedPack(String(entry).trim())?.file);
  return allPacks().filter(({ specifier }) => !present.includes(specifier));
}

function withPack(text: string, name: string): string {
  const names = allPacks().map((pack) => pack.name);
  if (!names.includes(name)) {
    throw new SetupError(
      `No pack is named "${name}".`,
      `${didYouMean(name, names)}The packs are: ${names.join(", ")}.`,
    );
  }
  const specifier = packsNotIn(text).find((pack) => pack.name === name)?.specifier;
  if (specifier === undefined) return text;
  const present = extendedIn(text);
  return findNode(text, ["extends"])?.type === "array"
    ? setValue(text, ["extends", present.length], specifier)
    : setValue(text, ["extends"], [...present, specifier]);
}

function starter(path: string, { scope, sandbox: wish, sandboxTrial }: PolicyChoices, site: Site): string {
  if (scope === "managed") return setValue("", [], { version: 1, deny: [] });
  // With a local install, an editor can complete and check the file.
  const $schema = site.machine.files.kind(resolvePath(parentOf(path), SCHEMA)) === "file" ? SCHEMA : undefined;
  const sandbox = wish ?? ("engine" in sandboxTrial.run(site) || undefined);
  return setValue("", [], { $schema, version: 1, mode: "enforce", defaultStage: STARTER_STAGE, sandbox, deny: [] });
}

function withKeys(text: string, keys: Readonly<Record<string, unknown>>): string {
  return Object.entries(keys).reduce((edited, [key, value]) => {
    // What is no object is left for the loader, which names the fault.
    if (value === undefined || findNode(edited, [])?.type !== "object") return edited;
    return findNode(edited, [key])?.value === value ? edited : setValue(edited, [key], value);
  }, text);
}

/** The policy file as `init` will leave it, and what it then says. Throws a `Fault` if that could not be used. */
export function planPolicy(choices: PolicyChoices, site: Site): { readonly edit: FileEdit; readonly policy: Policy } {
  const { scope, mode, defaultStage, sandbox, packs = [], readOnlyAgents = [] } = choices;
  const file = readUserFile(scope === "managed" ? ORGANISATION_FILE : policyPath(site.root));
  const outer = { organisationFile: ORGANISATION_FILE, packageFolders: GLOBAL_PACKAGE_FOLDERS };
  const load = (text: string): Policy =>
    loadPolicy(
      site.root,
      machineWith(site.machine, [{ ...file, text }]),
      scope === "managed" ? undefined : file.path,
      outer,
    );
  const present = file.text?.trim() ? file.text : starter(file.path, choices, site);
  // A mistyped --stage is the command line's fault, so it is tried before it stands in the file's text.
  if (defaultStage !== undefined) load(withKeys(present, { defaultStage: STARTER_STAGE })).stage(defaultStage);
  // An object there is the sandbox switched on, with settings that must not be lost.
  const isOn = findNode(present, ["sandbox"])?.type === "object";
  const sound = withKeys(present, { mode, defaultStage, sandbox: sandbox && isOn ? undefined : sandbox });
  // The edits below rely on the types of its keys.
  load(sound);
  const text = readOnlyAgents.reduce(
    (edited, name) => setValue(edited, ["agents", name], "read-only"),
    packs.reduce(withPack, sound),
  );
  const policy = load(text);
  const stage = policy.defaultStage === undefined ? "no default stage" : `default stage "${policy.defaultStage}"`;
  const purpose =
    scope === "managed"
      ? "the organisation's rules"
      : `${policy.mode} mode, ${stage}${policy.sandbox ? ", sandbox on" : ""}`;
  return { edit: { path: file.path, text, purpose }, policy };
}
