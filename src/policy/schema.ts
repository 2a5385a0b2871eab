import * as z from "zod/mini";
import type { Mode, Verdict } from "../model/verdict";
import type { Specs } from "../programs/spec";
import { programsSchema } from "./program-schema";

export const POLICY_VERSION = 1;

type OneOrMany<T> = T | readonly T[];

export type RuleEntry = string | { readonly rule: OneOrMany<string>; readonly reason?: string };

export type ExampleEntry =
  string | { readonly command?: string; readonly tool?: string; readonly subject?: string; readonly agent?: string };

export type ExamplesJson = { readonly [verdict in Verdict]?: OneOrMany<ExampleEntry> };

export interface StageJson {
  readonly description?: string;
  readonly extends?: OneOrMany<string>;
  readonly allow?: OneOrMany<RuleEntry>;
  readonly ask?: OneOrMany<RuleEntry>;
  readonly deny?: OneOrMany<RuleEntry>;
  readonly default?: Verdict;
  readonly opaque?: Verdict;
  readonly readOnlyCommands?: boolean;
  readonly unattended?: boolean;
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
  readonly deny?: OneOrMany<RuleEntry>;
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

/**
 * Every call builds this, so a part is built only if `mayHave` its key; otherwise that key is refused. The
 * descriptions for editors live in json-schema.ts.
 */
export function policySchema(mayHave: (key: string) => boolean = () => true): z.ZodMiniType<PolicyJson> {
  const absent = z.optional(z.never());
  const part = <T>(keys: string, build: () => z.ZodMiniType<T>): Optional<T> =>
    keys.split(" ").some(mayHave) ? z.optional(build()) : absent;
  const text = z.string();
  const maybeText = z.optional(text);
  const texts = z.union([text, z.array(text)]);
  const names = z.optional(texts);
  const listOf = <T>(entry: z.ZodMiniType<T>): Optional<OneOrMany<T | string>> =>
    z.optional(z.union([z.array(z.union([text, entry])), text, entry]));
  const flag = part("readOnlyCommands unattended inherit", () => z.boolean());
  const verdict = part("default opaque", () => z.enum(["allow", "ask", "deny"]));
  const rules = mayHave("rule") ? listOf(z.strictObject({ rule: texts, reason: maybeText })) : names;
  const examples = part("examples", () => {
    const calls = listOf(z.strictObject({ command: maybeText, tool: maybeText, subject: maybeText, agent: maybeText }));
    return z.strictObject({ allow: calls, ask: calls, deny: calls });
  });
  const stage = (): z.ZodMiniType<StageJson> =>
    z.strictObject({
      description: maybeText,
      extends: names,
      allow: rules,
      ask: rules,
      deny: rules,
      default: verdict,
      opaque: verdict,
      readOnlyCommands: flag,
      unattended: flag,
      examples,
    });
  return z.strictObject({
    $schema: maybeText,
    version: part("version", () => z.literal(POLICY_VERSION)),
    description: maybeText,
    extends: names,
    mode: part("mode", () => z.enum(["enforce", "audit"])),
    defaultStage: maybeText,
    deny: rules,
    examples,
    agents: part("agents", () =>
      z.record(text, z.union([text, z.strictObject({ stage: maybeText, delegates: names })])),
    ),
    stages: part("stages", () => z.record(text, stage())),
    programs: part("programs", programsSchema),
    inherit: part("inherit", () => z.strictObject({ settings: flag, frontmatter: flag })),
    log: part("log", () =>
      z.strictObject({ folder: maybeText, maxMegabytes: z.optional(z.number().check(z.positive())) }),
    ),
  });
}

export function listed<T>(value: OneOrMany<T> | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}
