import * as z from "zod/mini";
import { once } from "../../model/once";
import type { Mode, Verdict } from "../../model/verdict";
import type { Specs } from "../../programs/spec/format";
import type { LogSettings, SandboxSettings } from "../policy";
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

interface ExampleJson {
  readonly command?: string;
  readonly tool?: string;
  readonly subject?: string;
  readonly agent?: string;
}

export type ExampleEntry = string | ExampleJson;

interface AgentJson {
  readonly stage?: string;
  readonly delegates?: OneOrMany<string>;
}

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
  readonly agents?: Readonly<Record<string, string | AgentJson>>;
  readonly stages?: Readonly<Record<string, StageJson>>;
  readonly programs?: Specs;
  readonly inherit?: { readonly settings?: boolean; readonly frontmatter?: boolean };
  readonly log?: LogSettings;
}

type Schema<T> = z.ZodMiniType<T>;

/** For each key of an object, how to build the schema of its value. */
type Shape<T> = { readonly [Key in keyof T]-?: () => Schema<Exclude<T[Key], undefined>> };

/**
 * The format's one definition. After a change, `node build/schema.mjs` writes rules/schema.json from it.
 * Building all of it takes longer than judging a call, so it is built for just the keys that `isUsed` names.
 */
export function policySchema(isUsed: (key: string) => boolean = () => true): Schema<PolicyJson> {
  const object = <T>(shape: Shape<T>): Schema<T> => {
    const used = Object.entries<() => Schema<unknown>>(shape).filter(([key]) => key === "rule" || isUsed(key));
    const fields = used.map(([key, build]) => [key, key === "rule" ? build() : z.optional(build())]);
    return z.strictObject(Object.fromEntries(fields)) as Schema<T>;
  };
  const text = once(() => z.string());
  const texts = once(() => z.union([text(), z.array(text())]));
  const flag = once(() => z.boolean());
  const verdict = once(() => z.enum(["allow", "ask", "deny"]));
  const listOf = <T>(entry: Schema<T>): Schema<OneOrMany<T | string>> =>
    z.union([z.array(z.union([text(), entry])), text(), entry]);
  const env = (): Schema<NonNullable<WhenJson["env"]>> =>
    z.record(z.string().check(z.regex(/^\w+$/, "a variable's name, with no $")), texts());
  const when = once(() => object<WhenJson>({ branch: texts, cwd: texts, env, access: texts, target: texts }));
  const grants = once(() => listOf(object<Omit<RuleJson, "except">>({ rule: texts, reason: text, when })));
  const rules = once(() => listOf(object<RuleJson>({ rule: texts, reason: text, except: texts, when })));
  const sandbox = once(() =>
    z.union([
      flag(),
      object<Exclude<SandboxJson, boolean>>({ read: texts, write: texts, env: texts, trustHooks: texts }),
    ]),
  );
  const calls = once(() => listOf(object<ExampleJson>({ command: text, tool: text, subject: text, agent: text })));
  const examples = once(() => object<ExamplesJson>({ allow: calls, ask: calls, deny: calls }));
  const stage = (): Schema<StageJson> =>
    object<StageJson>({
      description: text,
      extends: texts,
      allow: grants,
      ask: rules,
      deny: rules,
      only: texts,
      lift: texts,
      default: verdict,
      opaque: verdict,
      readOnlyCommands: flag,
      unattended: flag,
      sandbox,
      examples,
    });
  return object<PolicyJson>({
    $schema: text,
    version: () => z.literal(POLICY_VERSION),
    description: text,
    extends: texts,
    mode: () => z.enum(["enforce", "audit"]),
    defaultStage: text,
    modes: () => object<Record<string, string>>(Object.fromEntries(PERMISSION_MODES.map((name) => [name, text]))),
    deny: rules,
    ask: rules,
    sandbox,
    examples,
    agents: () => z.record(text(), z.union([text(), object<AgentJson>({ stage: text, delegates: texts })])),
    stages: () => z.record(text(), stage()),
    programs: programsSchema,
    inherit: () => object<NonNullable<PolicyJson["inherit"]>>({ settings: flag, frontmatter: flag }),
    log: () => object<LogSettings>({ folder: text, maxMegabytes: () => z.number().check(z.positive()) }),
  });
}

export function listed<T>(value: OneOrMany<T> | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}
