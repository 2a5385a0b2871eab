import { readAgentFiles } from "../../hosts/claude-code/native/agent-files";
import { permissionRules, readManagedSettings, readSettings } from "../../hosts/claude-code/native/settings";
import type { Machine } from "../../model/files";
import type { Mode } from "../../model/verdict";
import { BUILT_IN } from "../../policy/file/built-in";
import type { OuterPolicy, Policy } from "../../policy/policy";
import type { Rule } from "../../rules/rule";

/** A set of rules that is judged alone, and where it comes from. */
export interface LayerSource {
  readonly kind: "organisation" | "user" | "policy" | "stage" | "settings" | "agent" | "self-protection";
  readonly name?: string;
  readonly mode: Mode;
  readonly files: readonly string[];
}

function filesOf(rules: readonly Rule[], ...first: (string | undefined)[]): string[] {
  return [...new Set([...first.flatMap((file) => file ?? []), ...rules.map(({ source }) => source.file)])];
}

function outerLayer(kind: LayerSource["kind"], outer: OuterPolicy | undefined): LayerSource[] {
  return outer ? [{ kind, mode: outer.mode, files: filesOf([...outer.deny, ...outer.ask], outer.file) }] : [];
}

/** Every layer that can bind a call here, the outermost first. Claude Code's own files count only under that host. */
export function layerSources(policy: Policy, stage: string | undefined, native: Machine | undefined): LayerSource[] {
  const { mode, root, inherit } = policy;
  const stageFiles = (name: string): string[] => {
    const { allow, ask, deny } = policy.stage(name);
    return filesOf([...allow, ...ask, ...deny]);
  };
  const settings =
    native && inherit.settings ? [...readManagedSettings(native, root), ...readSettings(native, root)] : [];
  const agentFiles = native && inherit.frontmatter ? readAgentFiles(native, root) : [];
  const topLevel = filesOf([...policy.deny, ...policy.ask]);
  const layers: Omit<LayerSource, "mode">[] = [
    ...(topLevel.length > 0 ? [{ kind: "policy" as const, files: topLevel }] : []),
    ...(stage === undefined ? [] : [{ kind: "stage" as const, name: stage, files: stageFiles(stage) }]),
    ...settings
      .filter((file) => permissionRules(file, "deny").rules.length > 0)
      .map(({ path, scope }) => ({ kind: "settings" as const, name: scope, files: [path] })),
    ...[...policy.agents].flatMap(([name, binding]) =>
      binding.stage === undefined ? [] : { kind: "agent" as const, name, files: stageFiles(binding.stage) },
    ),
    ...agentFiles
      .filter(({ name, tools, disallowedTools }) => name !== undefined && (tools || disallowedTools))
      .map(({ name, path }) => ({ kind: "agent" as const, name, files: [path] })),
    { kind: "self-protection", files: [BUILT_IN] },
  ];
  return [
    ...outerLayer("organisation", policy.organisation),
    ...outerLayer("user", policy.user),
    ...layers.map((layer) => ({ ...layer, mode })),
  ];
}
