import { type Fields, fieldsOf } from "../../model/json";

/**
 * Every command that we register starts with this no-op, in every release. It is how a stored registration is
 * recognised, whatever follows it.
 */
export const MARK = ": stagefence;";

/** Tells the hook what started it. If a settings file did, a change that leaves it in none is a removal. */
export const REGISTERED = {
  variable: "STAGEFENCE_REGISTERED",
  byInlineCommand: "1",
  byScript: "2",
  byPlugin: "plugin",
} as const;

export interface HookGroup {
  readonly matcher?: string;
  readonly hooks: readonly Fields[];
}

/** The handler at `hooks[event][group].hooks[index]`. */
export interface PlacedHandler {
  readonly event: string;
  readonly group: number;
  readonly index: number;
  readonly matcher: unknown;
  readonly handler: Fields;
}

export function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Every handler in a parsed settings file. Any value is accepted. */
export function handlersIn(settings: unknown): PlacedHandler[] {
  return Object.entries(fieldsOf(fieldsOf(settings).hooks)).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((entry, group) => {
      const { matcher, hooks } = fieldsOf(entry);
      return itemsOf(hooks).map((item, index) => ({ event, group, index, matcher, handler: fieldsOf(item) }));
    }),
  );
}

export function isMarked({ command }: Fields): boolean {
  return typeof command === "string" && command.startsWith(MARK);
}
