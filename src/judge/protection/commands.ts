import type { RunEffect } from "../../model/effect";
import { baseName } from "../../model/path";
import { flatten, HOLE_MARK, type Word } from "../../model/word";
import { abilitiesOf, changedPackages, guardedReading } from "../../programs/invoke";
import { hasOption } from "../../programs/spec/argv";
import type { Guarded } from "./guarded";

const STAGEFENCE = /(?:^|\/)stagefence(?:@[^/]*|\/dist\/[\w.]+)?$/;
const STAGEFENCE_PACKAGE = /^stagefence$|(?:^|\/)stagefence(?:-[\d.]+\.tgz|\.git(?:#.*)?)$/;

/** What these send to a terminal passes for the person's own typing. */
const PRESSES_KEYS = /^(?:tmux|screen|zellij|wezterm|kitty|kitten|xdotool|ydotool|wtype)$/;

/** These change neither the stage nor the set-up. Any other subcommand needs a person, also one that is added later. */
const READING_SUBCOMMANDS: readonly string[] = [
  "check",
  "diff",
  "doctor",
  "flags",
  "help",
  "log",
  "replay",
  "report",
  "sandbox",
  "status",
  "suggest",
  "test",
];

const CHANGES: ReadonlyMap<string, string> = new Map([
  ["init", "changes how stagefence is set up"],
  ["uninstall", "changes how stagefence is set up"],
  ["stage", "changes the stage"],
  ["allow", "lets a refused call through"],
  ["run", "starts a client in a stage of its own choice"],
]);

/** How many of a command's first words may name what it really runs: `node cli.cjs`, `bun run stagefence`. */
function reachOf(texts: readonly string[]): number {
  const { managesPackages, interpretsCode } = abilitiesOf(texts[0] ?? "");
  if (managesPackages) return texts[1] === "run" ? 3 : 2;
  return interpretsCode ? texts.length : 1;
}

/** The arguments of the program, if the command runs it. */
function argumentsFor(
  isProgram: (text: string) => boolean,
  names: readonly string[],
  argv: readonly Word[],
): readonly Word[] | undefined {
  const at = names.findIndex(isProgram);
  return at >= 0 ? argv.slice(at + 1) : undefined;
}

function stagefenceChange(args: readonly Word[]): string | undefined {
  const reading = guardedReading("stagefence", args);
  const [subcommand, ...operands] = reading.positionals.map(({ word }) => flatten(word));
  if (subcommand === undefined || READING_SUBCOMMANDS.includes(subcommand)) return undefined;
  if (hasOption(reading, "--help", "--dry-run") && !subcommand.includes(HOLE_MARK)) return undefined;
  if (subcommand === "stage" && operands.length === 0 && !hasOption(reading, "--clear")) return undefined;
  return CHANGES.get(subcommand) ?? "may change how stagefence is set up";
}

function packageChange({ argv }: RunEffect, { sources }: Guarded): string | undefined {
  const packages = changedPackages(argv)?.map((word) => flatten(word).replace(/(?<=.)@.*$/, "")) ?? [];
  if (packages.some((name) => STAGEFENCE_PACKAGE.test(name))) return "changes the installed stagefence hook";
  const isExtended = (name: string): boolean => sources.some((path) => path.endsWith(`/node_modules/${name}`));
  return packages.some(isExtended) ? "changes a package that stagefence's policy extends" : undefined;
}

/** How a command would change the fence, to follow "It …". */
export function changeByCommand(run: RunEffect, guarded: Guarded): string | undefined {
  const { hookFolder, hosts } = guarded;
  const isOurs = (text: string): boolean =>
    STAGEFENCE.test(text) || (hookFolder !== undefined && text.startsWith(`${hookFolder}/`));
  const texts = run.argv.map(flatten);
  const names = texts.slice(0, reachOf(texts));
  const own = argumentsFor(isOurs, names, run.argv);
  // The hook takes whatever it is sent for the person's own word, such as `/stage release`.
  if (own && /^hook[\w-]*\.cjs$/.test(baseName(flatten(run.argv.at(-own.length - 1) ?? [])))) {
    return stagefenceChange([["hook"], ...own]);
  }
  if (own) return stagefenceChange(own);
  for (const host of hosts) {
    const args = argumentsFor((text) => host.program.test(text), names, run.argv);
    if (args) return host.change({ args, variables: run.variables });
  }
  const isTyped = (word: Word): boolean => hosts.some(({ typed }) => typed?.test(flatten(word)));
  if (PRESSES_KEYS.test(flatten(run.reading.program)) && run.argv.some(isTyped)) return "types /stage into a client";
  return packageChange(run, guarded);
}
