import * as z from "zod/mini";
import type { Mode, Verdict } from "../../model/verdict";
import type { Specs } from "../../programs/spec/format";
import type { SandboxSettings } from "../policy";
import { programsSchema } from "./program-schema";

export const POLICY_VERSION = 1;

export const PERMISSION_MODES = ["default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"] as const;

export type OneOrMany<T> = T | readonly T[];

export interface WhenJson {
  readonly branch?: OneOrMany<string>;
  readonly cwd?: OneOrMany<string>;
  readonly env?: Readonly<Record<string, OneOrMany<string>>>;
  readonly access?: OneOrMany<string>;
  readonly target?: OneOrMany<string>;
}

export interface RuleJson {
  readonly rule: OneOrMany<string>;
  readonly reason?: string;
  readonly except?: OneOrMany<string>;
  readonly when?: WhenJson;
}

export type RuleEntry = string | RuleJson;

export type SandboxJson = boolean | { readonly [list in keyof SandboxSettings]?: OneOrMany<string> };

export type ExampleEntry =
  string | { readonly command?: string; readonly tool?: string; readonly subject?: string; readonly agent?: string };

export type ExamplesJson = { readonly [verdict in Verdict]?: OneOrMany<ExampleEntry> };

export interface StageJson {
  readonly description?: string;
  readonly extends?: OneOrMany<string>;
  readonly allow?: OneOrMany<RuleEntry>;
  readonly ask?: OneOrMany<RuleEntry>;
  readonly deny?: OneOrMany<RuleEntry>;
  readonly only?: OneOrMany<string>;
  readonly lift?: OneOrMany<string>;
  readonly default?: Verdict;
  readonly opaque?: Verdict;
  readonly readOnlyCommands?: boolean;
  readonly unattended?: boolean;
  readonly sandbox?: SandboxJson;
  readonly examples?: ExamplesJson;
}

/** A policy file as it is written. */
export interface PolicyJson {
  readonly $schema?: string;
  readonly version?: typeof POLICY_VERSION;
  readonly description?: string;
  readonly extends?: OneOrMany<string>;
  readonly mode?: Mode;
  readonly defaultStage?: string;
  readonly modes?: Readonly<Record<string, string | undefined>>;
  readonly deny?: OneOrMany<RuleEntry>;
  readonly ask?: OneOrMany<RuleEntry>;
  readonly sandbox?: SandboxJson;
  readonly examples?: ExamplesJson;
  readonly agents?: Readonly<
    Record<string, string | { readonly stage?: string; readonly delegates?: OneOrMany<string> }>
  >;
  readonly stages?: Readonly<Record<string, StageJson>>;
  readonly programs?: Specs;
  readonly inherit?: { readonly settings?: boolean; readonly frontmatter?: boolean };
  readonly log?: { readonly folder?: string; readonly maxMegabytes?: number };
}

type Optional<T> = z.ZodMiniOptional<z.ZodMiniType<T>>;

/** The format's one definition. After a change, `node build/schema.mjs` writes rules/schema.json from it. */
export const POLICY_SCHEMA = policySchema();

function policySchema(): z.ZodMiniType<PolicyJson> {
  const text = z.string();
  const maybeText = z.optional(text);
  const texts = z.union([text, z.array(text)]);
  const names = z.optional(texts);
  const listOf = <T>(entry: z.ZodMiniType<T>): Optional<OneOrMany<T | string>> =>
    z.optional(z.union([z.array(z.union([text, entry])), text, entry]));
  const flag = z.optional(z.boolean());
  const verdict = z.optional(z.enum(["allow", "ask", "deny"]));
  const env = z.optional(z.record(text.check(z.regex(/^\w+$/, "a variable's name, with no $")), texts));
  const when = z.optional(z.strictObject({ branch: names, cwd: names, env, access: names, target: names }));
  const grants = listOf(z.strictObject({ rule: texts, reason: maybeText, when }));
  const rules = listOf(z.strictObject({ rule: texts, reason: maybeText, except: names, when }));
  const extras = z.strictObject({ read: names, write: names, env: names, trustHooks: names });
  const sandbox = z.optional(z.union([z.boolean(), extras]));
  const calls = listOf(z.strictObject({ command: maybeText, tool: maybeText, subject: maybeText, agent: maybeText }));
  const examples = z.optional(z.strictObject({ allow: calls, ask: calls, deny: calls }));
  const stage = z.strictObject({
    description: maybeText,
    extends: names,
    allow: grants,
    ask: rules,
    deny: rules,
    only: names,
    lift: names,
    default: verdict,
    opaque: verdict,
    readOnlyCommands: flag,
    unattended: flag,
    sandbox,
    examples,
  });
  return z.strictObject({
    $schema: maybeText,
    version: z.optional(z.literal(POLICY_VERSION)),
    description: maybeText,
    extends: names,
    mode: z.optional(z.enum(["enforce", "audit"])),
    defaultStage: maybeText,
    modes: z.optional(z.strictObject(Object.fromEntries(PERMISSION_MODES.map((name) => [name, maybeText])))),
    deny: rules,
    ask: rules,
    sandbox,
    examples,
    agents: z.optional(z.record(text, z.union([text, z.strictObject({ stage: maybeText, delegates: names })]))),
    stages: z.optional(z.record(text, stage)),
    programs: z.optional(programsSchema()),
    inherit: z.optional(z.strictObject({ settings: flag, frontmatter: flag })),
    log: z.optional(z.strictObject({ folder: maybeText, maxMegabytes: z.optional(z.number().check(z.positive())) })),
  });
}

export function listed<T>(value: OneOrMany<T> | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}
