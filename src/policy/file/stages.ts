import { Fault } from "../../model/fault";
import type { JsonPath } from "../../model/json";
import { once } from "../../model/once";
import { didYouMean } from "../../model/spelling";
import { strictest, type Verdict } from "../../model/verdict";
import { onlyRules } from "../../rules/only";
import type { Rule } from "../../rules/rule";
import type { Example, Stage } from "../policy";
import { BUILT_IN } from "./built-in";
import { examplesAt } from "./examples";
import { faultAt } from "./json-text";
import { answersTo, withLifts } from "./lift";
import { namesIn, nearest, type PolicyFile } from "./policy-file";
import { distinct, rulesAt } from "./rules";
import { sandboxOf } from "./sandbox";
import type { SandboxJson, StageJson } from "./schema";

/** What one file says about one stage. */
interface Definition {
  readonly policyFile: PolicyFile;
  readonly place: JsonPath;
  readonly json: StageJson;
  /** Throws on a malformed rule or example. */
  readonly parsed: () => Parsed;
}

type Parsed = Readonly<Record<Verdict | "only" | "lift", readonly Rule[]>> & { readonly examples: readonly Example[] };

/** A stage with its parents folded in, before any value is implied. */
interface Folded extends Pick<StageJson, "default" | "opaque" | "readOnlyCommands" | "unattended"> {
  readonly allow: readonly Rule[];
  readonly ask: readonly Rule[];
  readonly deny: readonly Rule[];
  /** It, or a parent, grants something, which implies that the rest is denied. */
  readonly grants: boolean;
  /** Every value of the key, farthest first. */
  readonly sandbox: readonly SandboxJson[];
  readonly idleLifts: readonly Rule[];
  readonly examples: readonly Example[];
}

export interface Stages {
  readonly names: readonly string[];
  get(name: string): Stage;
  /** Throws a policy fault at that place unless a stage has the name. */
  require(name: string, policyFile: PolicyFile, place: JsonPath): void;
}

/** The stages of the files, farthest first. Those on disk are checked now, and built-in ones are read when named. */
export function collectStages(policyFiles: readonly PolicyFile[], sandbox: readonly SandboxJson[]): Stages {
  const definitions = definitionsByName(policyFiles);
  const names = [...definitions.keys()];
  const folded = new Map<string, Folded>();
  const resolved = new Map<string, Stage>();
  const choices = (name: string): string => `${didYouMean(name, names)}The stages are ${names.join(", ")}.`;

  const require: Stages["require"] = (name, policyFile, place) => {
    if (!definitions.has(name)) throw faultAt(policyFile, place, `no stage is named "${name}".`, choices(name));
  };

  const parentsOf = (name: string, below: readonly string[]): string[] =>
    (definitions.get(name) ?? []).flatMap(({ policyFile, place, json }, index) => {
      // `"review": { "extends": "review" }` only says what sharing the name already does.
      const parents = namesIn(json.extends).filter((parent) => parent !== name || index === 0);
      const route = [...below, name];
      for (const parent of parents) {
        require(parent, policyFile, [...place, "extends"]);
        if (route.includes(parent)) throw cycleFault([...route.slice(route.indexOf(parent)), parent], definitions);
      }
      return parents;
    });

  const checked = new Set<string>();
  const check = (name: string, below: readonly string[]): void => {
    if (checked.has(name)) return;
    for (const parent of parentsOf(name, below)) check(parent, [...below, name]);
    for (const definition of definitions.get(name) ?? []) if (isOnDisk(definition)) definition.parsed();
    checked.add(name);
  };

  const fold = (name: string): Folded => {
    const stage = folded.get(name) ?? foldDefinitions(definitions.get(name) ?? [], parentsOf(name, []).map(fold));
    folded.set(name, stage);
    return stage;
  };

  const get = (name: string): Stage => {
    const own = definitions.get(name);
    if (!own) throw new Fault("stage", `No stage is named ${JSON.stringify(name)}.`, choices(name));
    const stage = resolved.get(name) ?? withImpliedValues(name, fold(name), own, sandbox);
    resolved.set(name, stage);
    return stage;
  };

  for (const [name, own] of definitions) if (own.some(isOnDisk)) check(name, []);
  return { names, get, require };
}

function isOnDisk({ policyFile }: Definition): boolean {
  return policyFile.file !== BUILT_IN;
}

function definitionsByName(policyFiles: readonly PolicyFile[]): Map<string, Definition[]> {
  const definitions = new Map<string, Definition[]>();
  for (const policyFile of policyFiles) {
    for (const [key, json] of Object.entries(policyFile.json.stages ?? {})) {
      const name = key.trim();
      const place = ["stages", key];
      if (name === "" || name.includes(",")) {
        throw faultAt(policyFile, place, "a stage's name cannot be empty or hold a comma.", "Rename the stage.");
      }
      const parsed = once(() => parseStage(policyFile, place, json));
      definitions.set(name, [...(definitions.get(name) ?? []), { policyFile, place, json, parsed }]);
    }
  }
  return definitions;
}

function parseStage(policyFile: PolicyFile, place: JsonPath, json: StageJson): Parsed {
  const rules = (key: Verdict | "only" | "lift"): Rule[] => rulesAt(policyFile, [...place, key], json[key]);
  const lists = { allow: rules("allow"), ask: rules("ask"), deny: rules("deny") };
  return { ...lists, only: rules("only"), lift: rules("lift"), examples: examplesAt(policyFile, place, json.examples) };
}

/** The built-in stages have no cycle, so one of its links is in a file that can be mended. */
function cycleFault(cycle: readonly string[], definitions: ReadonlyMap<string, readonly Definition[]>): Fault {
  const links = cycle.flatMap((name, index) =>
    (definitions.get(name) ?? []).filter(({ json }) => namesIn(json.extends).includes(cycle[index + 1] ?? "")),
  );
  const { policyFile, place } = links.findLast(isOnDisk) as Definition;
  const cause = `the stages extend each other in a cycle: ${cycle.join(" → ")}.`;
  return faultAt(policyFile, [...place, "extends"], cause, 'Remove one of those "extends" entries.');
}

function foldDefinitions(own: readonly Definition[], parents: readonly Folded[]): Folded {
  const listsOf = (key: Verdict | "only" | "lift"): (readonly Rule[])[] => own.map(({ parsed }) => parsed()[key]);
  const rules = (key: Verdict): Rule[] =>
    distinct([...parents.flatMap((parent) => parent[key]), ...listsOf(key).flat()]);
  // Where parents disagree the stricter wins, so that their order cannot open a stage by accident.
  const verdict = (key: "default" | "opaque"): Verdict | undefined => {
    const inherited = parents.flatMap((parent) => parent[key] ?? []);
    return nearest(own, ({ json }) => json[key]) ?? (inherited.length > 0 ? inherited.reduce(strictest) : undefined);
  };
  const flag = (key: "readOnlyCommands" | "unattended"): boolean | undefined =>
    nearest(own, ({ json }) => json[key]) ?? nearest(parents, (parent) => parent[key]);
  const allow = rules("allow");
  const deny = rules("deny");
  const lifts = listsOf("lift").flat();
  return {
    allow,
    ask: rules("ask"),
    // Each `only` list is a limit of its own, so a nearer one cannot widen a farther one.
    deny: [...withLifts(deny, lifts), ...listsOf("only").flatMap(onlyRules)],
    idleLifts: lifts.filter(
      (lift) => !deny.some((rule) => answersTo(rule, lift) && (rule.kind !== "publish" || lift.kind === "publish")),
    ),
    sandbox: [...parents.flatMap(({ sandbox }) => sandbox), ...own.flatMap(({ json }) => json.sandbox ?? [])],
    default: verdict("default"),
    opaque: verdict("opaque"),
    readOnlyCommands: flag("readOnlyCommands"),
    unattended: flag("unattended"),
    grants: allow.length > 0 || own.some(({ json }) => json.readOnlyCommands) || parents.some(({ grants }) => grants),
    examples: own.flatMap(({ parsed }) => parsed().examples),
  };
}

function withImpliedValues(
  name: string,
  { grants, ...folded }: Folded,
  own: readonly Definition[],
  sandbox: readonly SandboxJson[],
): Stage {
  const fallback = folded.default ?? (grants ? "deny" : "allow");
  return {
    ...folded,
    name,
    description: nearest(own, ({ json }) => json.description),
    default: fallback,
    opaque: folded.opaque ?? fallback,
    readOnlyCommands: folded.readOnlyCommands ?? false,
    unattended: folded.unattended ?? false,
    sandbox: sandboxOf([...sandbox, ...folded.sandbox]),
  };
}
