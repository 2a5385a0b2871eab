import { Fault } from "../../model/fault";
import type { Files } from "../../model/files";
import { isReserved } from "../../programs/reserved";
import { faultAt, type JsonText, parsePolicyJson, readText } from "./json-text";
import { listed, POLICY_VERSION, type PolicyJson, policySchema } from "./schema";
import { schemaFault } from "./schema-fault";

/** One policy file that has passed the schema. */
export interface PolicyFile extends JsonText {
  readonly json: PolicyJson;
  /** It came through a package, or from the user's own policy. */
  readonly shared: boolean;
}

/** What the shell runs itself, whatever a spec says. */
const SHELL_BUILTINS =
  ". : [ [[ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown echo " +
  "enable eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf " +
  "pushd pwd read readarray readonly return set shift shopt source suspend test time times trap true type typeset " +
  "ulimit umask unalias unset wait";

export function readPolicyFile(file: string, files: Files, shared: boolean): PolicyFile {
  const source = readText(file, files);
  try {
    return { ...source, json: checkedJson(source), shared };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new Fault("policy", `${file}:1: the policy is nested too deeply.`, "Flatten it.", [file]);
  }
}

function checkedJson(source: JsonText): PolicyJson {
  const json = validated(parsePolicyJson(source), source);
  checkProgramNames(source, json);
  return json;
}

/** Forgives `" audit "`, and otherwise says what is wrong and where. */
function validated(value: unknown, source: JsonText): PolicyJson {
  const { version } = (value ?? {}) as { version?: unknown };
  // A newer format may have keys that we would call unknown, so this comes first.
  if (typeof version === "number" && version > POLICY_VERSION) {
    const cause = `the policy is of version ${version}, and this stagefence reads version ${POLICY_VERSION}.`;
    throw faultAt(source, ["version"], cause, "Upgrade stagefence.");
  }
  const keys = new Set<string>();
  const trimmed: unknown = JSON.parse(JSON.stringify(value), (key, part) => {
    keys.add(key);
    return typeof part === "string" ? part.trim() : part;
  });
  const checked = policySchema((key) => keys.has(key)).safeParse(trimmed, { reportInput: true });
  if (checked.success) return checked.data;
  throw schemaFault(source, checked.error.issues, policySchema());
}

function checkProgramNames(source: JsonText, { programs = {} }: PolicyJson): void {
  for (const key of Object.keys(programs)) {
    const taken = key.split("|").find((name) => SHELL_BUILTINS.split(" ").includes(name) || isReserved(name));
    if (taken === undefined) continue;
    const cause = `"${taken}" has a built-in spec, which a policy cannot replace.`;
    throw faultAt(source, ["programs", key], cause, `Remove it. To grant it, write an allow rule: Bash(${taken} …).`);
  }
}

/** The names in a list or a comma-joined string. */
export function namesIn(value: string | readonly string[] | undefined): string[] {
  return listed(value).flatMap((joined) => joined.split(",").flatMap((name) => name.trim() || []));
}

/** A single value comes from the nearest file that sets it. The files are ordered farthest first. */
export function nearest<T, V>(farthestFirst: readonly T[], pick: (item: T) => V | undefined): V | undefined {
  return farthestFirst.map(pick).findLast((value) => value !== undefined);
}
