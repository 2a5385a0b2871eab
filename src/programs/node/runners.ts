import { flatten, joinAll, literal, textOf } from "../../model/word";
import { extended } from "../spec/actions";
import { shellWith } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";

/** `@scope/tool@2` and `tool[extra]==2` both start `tool`. */
const PACKAGE = /^(?:npm:)?(?:@[\w.-]+\/)?(\w[\w.-]*)(?:[@[=<>~].*)?$/;

/** Packages whose program has another name. */
const PROGRAMS: ReadonlyMap<string, string> = new Map([
  ["@changesets/cli", "changeset"],
  ["@docusaurus/core", "docusaurus"],
  ["@electron-forge/cli", "electron-forge"],
  ["dotenv-cli", "dotenv"],
]);

/** The inner command's first word names a package, whose program has the same name. */
export const runsPackage: Recogniser = (base, parsed) => {
  const actions = base.actions.map((action): Action => {
    if (action.kind !== "command") return action;
    const [word = [], ...args] = action.argv;
    if (hasOption(parsed, "--shell-mode")) return { kind: "shell", text: joinAll(action.argv, " "), word };
    // From version 2 on, yarn reads the first word as a line of shell.
    if (flatten(base.reading.program).startsWith("yarn") && /[\s;&|>]/.test(flatten(word)))
      return shellWith(word, args);
    const text = textOf(word) ?? "";
    const name = PROGRAMS.get(text.replace(/(?<=.)@.*$/, "")) ?? PACKAGE.exec(text)?.[1];
    return name && name !== text ? { ...action, argv: [literal(name), ...args], word } : action;
  });
  return { ...base, actions };
};

/** The subcommand may follow a flag's `true` or `false`, or pnpm's `recursive`, which stands for -r. */
export const skipsWord: Recogniser = (base, { specs, operands: [first, ...rest] }) => {
  const match = specs.length === 1 && /^(?:true|false|(recursive|multi|m))$/.exec(textOf(first) ?? "");
  if (!match) return base;
  return extended(base, [
    { kind: "command", argv: [base.reading.program, ...(match[1] ? [literal("-r")] : []), ...rest] },
  ]);
};

/** Unlike the other managers, npm takes `--help` after a script's name for its own. It may quote a settings file. */
export const heedsOwnOptions: Recogniser = (base, parsed) => {
  const onlyHelps = base.rehearses && hasOption(parsed, "--help") && !hasOption(parsed, "--dry-run");
  const done = base.actions.filter((action) => !(onlyHelps && action.kind === "shell" && action.place));
  const reads = valuesOf(parsed, "--userconfig", "--globalconfig").map(
    (path) => ({ kind: "read", path, unsure: true }) as const,
  );
  return { ...base, actions: [...done, ...reads] };
};
