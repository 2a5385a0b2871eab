import type { BuiltInSpec } from "./invocation";

/** A foreign subcommand whose operands are known to be mere text, so that none is taken for a command. */
export const CHANGE: BuiltInSpec = { operands: "text..." };

/** A reader whose operands are mere text. */
export function query(ignore = ""): BuiltInSpec {
  return { is: "reader", ignore, operands: "text..." };
}
