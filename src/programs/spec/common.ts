import type { BuiltInSpec } from "./invocation";

/** A foreign subcommand whose operands are known to be mere text, so that none is taken for a command. */
export const CHANGE: BuiltInSpec = { operands: "text..." };

/** A reader whose operands are mere text. */
export function query(ignore = ""): BuiltInSpec {
  return { is: "reader", ignore, operands: "text..." };
}

/** The options with which a GNU program only describes itself. */
export const ABOUT = { "--help --version": "help" } as const;

/**
 * A command that publishes, unless it is given one of the `dryRun` options. Its flags must be listed: an option that
 * follows an unlisted one may be that one's value, and so does not count as a dry run.
 */
export function publisher(ignore = "", dryRun = ""): BuiltInSpec {
  return { ...CHANGE, publishes: true, ignore, options: { "--help": "help", [dryRun]: "dry-run" } };
}
