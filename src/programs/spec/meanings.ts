/** What a program does with an option's value or with an operand. docs/reference/program-specs.md describes each. */
export const MEANINGS = [
  "text",
  "read",
  "may-read",
  "read-tree",
  "read-list",
  "write",
  "output",
  "write-tree",
  "write-inside",
  "remove",
  "chdir",
  "project",
  "env",
  "unset",
  "command",
  "shell",
  "remote-command",
  "remote-shell",
  "script",
  "code",
  "help",
  "dry-run",
  "foreign",
  "unknown",
] as const;

export type Meaning = (typeof MEANINGS)[number];

/**
 * - `harmless`: nothing follows from it, or less than without it.
 * - `reads`, `writes`: it names a path.
 * - `steers`: it changes what the program's other words do.
 * - `runs`: it is a command to run. As an operand it takes all the words that are left.
 * - `opaque`: the program does more than its spec can say.
 */
export type Gravity = "harmless" | "reads" | "writes" | "steers" | "runs" | "opaque";

export const GRAVITY: Readonly<Record<Meaning, Gravity>> = {
  text: "harmless",
  read: "reads",
  "may-read": "reads",
  "read-tree": "reads",
  "read-list": "reads",
  write: "writes",
  output: "writes",
  "write-tree": "writes",
  "write-inside": "writes",
  remove: "writes",
  chdir: "steers",
  project: "opaque",
  env: "steers",
  unset: "steers",
  command: "runs",
  shell: "runs",
  "remote-command": "runs",
  "remote-shell": "runs",
  script: "runs",
  code: "opaque",
  help: "harmless",
  "dry-run": "harmless",
  foreign: "opaque",
  unknown: "steers",
};

const ACTS: Readonly<Record<Gravity, boolean>> = {
  harmless: false,
  reads: false,
  writes: true,
  steers: true,
  runs: true,
  opaque: false,
};

/** Whether a word with this meaning changes the list of what a command writes and runs. */
export function acts(meaning: Meaning): boolean {
  return ACTS[GRAVITY[meaning]];
}

export function namesPath(meaning: Meaning): boolean {
  return GRAVITY[meaning] === "reads" || GRAVITY[meaning] === "writes";
}
