// A caller's layers, as a sandbox. It is their intersection: each layer can only take away.
import { mainCheckout } from "../../git/repository";
import type { Layer, Limits, Ruling } from "../../judge/layer";
import { judgeIn } from "../../judge/rulings";
import { matchContext, type Setting } from "../../judge/setting";
import type { PathEffect } from "../../model/effect";
import { isWithin, realPath, repositoryRoot, resolvePath, withHome } from "../../model/path";
import { literal } from "../../model/word";
import type { SandboxSettings, Stage } from "../../policy/policy";
import { basesOf } from "../../rules/path/match";
import { coversAll, isAbout, type Rule, type Ruleset, showRule } from "../../rules/rule";
import type { Confinement, Places, Plan, Secret } from "./plan";
import { isGitData, isScratch, temporaryFolders } from "./scratch";

const SCRATCH: Rule = {
  kind: "tool",
  covers: ["write"],
  text: "Edit(the temp folder)",
  tool: "Edit",
  source: { file: "built-in", shared: false },
};

export function stageOf({ limits }: Layer): (Ruleset & Partial<Stage>) | undefined {
  return limits.form === "stage" ? limits.rules : undefined;
}

export function deniesByDefault(layer: Layer): boolean {
  return stageOf(layer)?.default === "deny";
}

/** `flag` is `--sandbox`, which counts where the policy says nothing. */
export function wantsSandbox(layer: Layer, flag: boolean): boolean {
  const { sandbox = flag } = stageOf(layer) ?? { sandbox: false };
  return sandbox !== false;
}

function refusingRules({ limits }: Layer): readonly Rule[] {
  if (limits.form === "stage") return [...limits.rules.deny, ...limits.rules.ask];
  return limits.form === "deny" ? [...limits.deny, ...(limits.ask ?? [])] : [];
}

/** A sandbox can hide the files that a rule names, but cannot show only those. */
export function limitsReading(layer: Layer): boolean {
  const { allow = [] } = deniesByDefault(layer) ? (stageOf(layer) ?? {}) : {};
  const isScoped = allow.some((rule) => isAbout(rule, "read")) && !allow.some((rule) => coversAll(rule, "read"));
  return isScoped || refusingRules(layer).some((rule) => coversAll(rule, "read"));
}

/** The built-in read-only stages, and those that extend them. */
export function offersScratch(layer: Layer): boolean {
  return deniesByDefault(layer) && stageOf(layer)?.readOnlyCommands === true;
}

/** For a place that is opened to writes: only what a user has denied still counts there. */
export function opened(limits: Limits): Limits {
  if (limits.form !== "stage") return limits;
  const deny = limits.rules.deny.filter(({ kind, source }) => kind !== "tool" || source.file !== "built-in");
  return { ...limits, rules: { ...limits.rules, allow: [...limits.rules.allow, SCRATCH], deny } };
}

/** What every default-deny stage asks for. With none, what every stage does. */
export function extrasOf(layers: readonly Layer[], list: keyof SandboxSettings): string[] {
  const strict = layers.filter(deniesByDefault);
  const stages = (strict.length > 0 ? strict : layers).flatMap((layer) => stageOf(layer) ?? []);
  const [first = [], ...others] = stages.map(({ sandbox }) => (sandbox ? sandbox[list] : []));
  return first.filter((entry) => others.every((entries) => entries.includes(entry)));
}

function secretsOf(layers: readonly Layer[], setting: Setting): Secret[] {
  const context = matchContext(setting);
  return layers.flatMap(refusingRules).flatMap((rule) => {
    if (rule.kind !== "path" || rule.access !== "read") return [];
    return [rule.pattern, rule.wider ?? []].flat().map((pattern) => {
      const folder = basesOf(pattern, rule.source.anchor, context).at(-1) ?? "/";
      return { folder, glob: pattern.glob };
    });
  });
}

export function placesOf({ machine, root, install, policy }: Setting): Places {
  const { files, home, env } = machine;
  const real = (path: string): string => realPath(path, files) ?? path;
  // A program put on PATH would be run outside the sandbox, in place of a granted one.
  const programs = (env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));
  return {
    checkouts: [repositoryRoot(root, files) ?? root, mainCheckout(root, files) ?? []].flat().map(real),
    home: real(home),
    temporary: temporaryFolders(machine),
    spared: [install.state, install.cache, install.code ?? [], policy.sources, programs].flat().map(real),
  };
}

export function planOf(layers: readonly Layer[], setting: Setting): Plan {
  const { root, machine } = setting;
  const paths = (list: "read" | "write"): string[] =>
    extrasOf(layers, list).flatMap(
      (path) => realPath(resolvePath(root, withHome(path, machine.home)), machine.files) ?? [],
    );
  return {
    ...placesOf(setting),
    scratch: layers.filter(deniesByDefault).every(offersScratch),
    secrets: secretsOf(layers, setting),
    read: paths("read"),
    write: paths("write"),
    env: extrasOf(layers, "env"),
  };
}

function access(kind: PathEffect["kind"], path: string): PathEffect {
  const word = literal(path);
  return { kind, origin: { clause: "", via: [] }, path: word, real: word, tree: false };
}

function refusals(limits: readonly Limits[], effect: PathEffect, setting: Setting): Ruling[] {
  const judge = judgeIn(matchContext(setting));
  return limits.flatMap((each) => judge(each, effect)).filter(({ verdict }) => verdict !== "allow");
}

/** Whether the layers let a command change the file at a real path. */
export function mayChange(path: string, layers: readonly Layer[], setting: Setting): boolean {
  const limits = layers.map((layer) => layer.limits);
  return refusals(limits, access("write", path), setting).length === 0;
}

export function confinementOf(layers: readonly Layer[], setting: Setting): Confinement {
  const plan = planOf(layers, setting);
  const closed = layers.map(({ limits }) => limits);
  const open = layers.map((layer) => ({ ...layer, limits: opened(layer.limits) }));
  return {
    plan,
    hides: (path) => refusals(closed, access("read", path), setting).some(({ basis }) => basis === "rule"),
    lasts(path) {
      const isOpen =
        plan.write.some((folder) => isWithin(path, folder)) ||
        (plan.scratch && isScratch(path, plan, setting.machine.files));
      return !isGitData(path) && mayChange(path, isOpen ? open : layers, setting);
    },
  };
}

/** Whether a layer lets nothing be written that the built-in `read-only` stage does not. */
function isReadOnly(layer: Layer, { policy }: Setting): boolean {
  const usual = policy.stage("read-only").allow.filter(({ source }) => source.file === "built-in");
  const grants = stageOf(layer)?.allow.filter((rule) => isAbout(rule, "write")) ?? [];
  return deniesByDefault(layer) && grants.every((rule) => usual.map(identityOf).includes(identityOf(rule)));
}

/** Whether the sandbox of the `given` layers lets nothing through that the sandbox of the `needed` ones stops. */
export function confinesNoLess(given: readonly Layer[], needed: readonly Layer[], setting: Setting): boolean {
  const [ours, theirs] = [planOf(given, setting), planOf(needed, setting)];
  const isPlainer = (["read", "write", "env"] as const).every((list) =>
    ours[list].every((entry) => theirs[list].includes(entry)),
  );
  if (!isPlainer || (ours.scratch && !theirs.scratch)) return false;
  const writesNothing = given.some((layer) => isReadOnly(layer, setting));
  const rules = new Set(given.flatMap(refusingRules).map(identityOf));
  const isHeld = (rule: Rule): boolean =>
    rules.has(identityOf(rule)) ||
    !(isAbout(rule, "read") || isAbout(rule, "write")) ||
    (writesNothing && (rule.kind === "project" || (rule.source.file === "built-in" && coversAll(rule, "write"))));
  const stages = new Set(given.map(stageOf));
  return needed.every((layer) => {
    const stage = stageOf(layer);
    const limitsWrites = layer.limits.form === "only" || stage !== undefined;
    const isPresent = stage !== undefined && stages.has(stage);
    return isPresent || ((writesNothing || !limitsWrites) && refusingRules(layer).every(isHeld));
  });
}

function identityOf(rule: Rule): string {
  return `${rule.source.file}\0${showRule(rule)}`;
}
