import type { BuiltInSpec } from "../spec/invocation";

/** A foreign subcommand whose operands are known to be mere text, so that none is taken for a command. */
export const CHANGE: BuiltInSpec = { operands: "text..." };
