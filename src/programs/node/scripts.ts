import { matchesWildcard } from "../../model/wildcard";
import { dropPrefix, flatten, literal, prefixOf, textOf, type Word, withoutDashes } from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo, asForeign, shellWith } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import { findByAlias } from "../spec/compile";
import type { Action, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { folderOf } from "../spec/places";
import { type Manifest, nearestManifest, selects, workspaceOf } from "./manifest";

/** One command follows no more scripts than this, so that a large monorepo stays within the call's limits. */
const MAX_SCRIPTS = 40;

interface Run {
  /** In order, of which only `main` gets the arguments. */
  readonly names: readonly string[];
  readonly main?: string;
  readonly args?: readonly Word[];
  /** The argument that names the script. */
  readonly word: Word | undefined;
}

/** The packages in which a command runs its scripts. */
function packagesOf(base: Invocation, parsed: Parsed, runContext: RunContext, everywhere = false): Manifest[] {
  return chosenPackages(base, parsed, runContext, everywhere).map((manifest) => ({
    ...manifest,
    // The clause that sets a script may not have run, so the old text still counts.
    script(name) {
      const old = manifest.script(name);
      const noted = textOf(runContext.recall(scriptKey(manifest, name)));
      return noted === undefined ? old : { text: old ? `${old.text}\n${noted}` : noted, line: old?.line ?? 1 };
    },
  }));
}

function scriptKey({ file }: Manifest, name: string): string {
  return `script ${file} ${name}`;
}

function chosenPackages(base: Invocation, parsed: Parsed, runContext: RunContext, everywhere: boolean): Manifest[] {
  const folder = folderOf(base, runContext);
  if (folder === undefined) return [];
  const selectors = valuesOf(parsed, "--workspace", "--filter").map((word) => flatten(word).replaceAll("\0", "*"));
  const isRecursive = everywhere || hasOption(parsed, "--workspaces", "--recursive");
  const wantsRoot = hasOption(parsed, "--workspace-root", "--include-workspace-root", "--top-level");
  if (selectors.length === 0 && !isRecursive && !wantsRoot)
    return [nearestManifest(folder, runContext.files) ?? []].flat();
  const { root, members } = workspaceOf(folder, runContext.files);
  const isChosen = (member: Manifest): boolean =>
    selectors.length > 0 ? selectors.some((selector) => selects(selector, member, folder)) : isRecursive;
  const takesRoot = root && (wantsRoot || members.length === 0 || selectors.includes(root.name ?? ""));
  return [...(takesRoot ? [root] : []), ...members.filter(isChosen)];
}

function following(base: Invocation, packages: readonly Manifest[], { names, main, args = [], word }: Run): Invocation {
  const actions: Action[] = [];
  for (const manifest of packages) {
    for (const name of names) {
      const script = actions.length < MAX_SCRIPTS ? manifest.script(name) : undefined;
      if (!script) continue;
      const shell = shellWith(literal(script.text), name === main ? args : []);
      const via = `${flatten(base.reading.program)} run ${name}`;
      actions.push({
        ...shell,
        word,
        via,
        cwd: literal(manifest.folder),
        place: { file: manifest.file, line: script.line },
      });
    }
  }
  return extended(base, actions);
}

function ignoresScripts(parsed: Parsed): boolean {
  const isOn = valuesOf(parsed, "--ignore-scripts").every((value) => textOf(value) === "true");
  return isOn && hasOption(parsed, "--ignore-scripts") && !hasOption(parsed, "--no-ignore-scripts");
}

function withHooks(name: string, parsed: Parsed): string[] {
  return ignoresScripts(parsed) ? [name] : [`pre${name}`, name, `post${name}`];
}

/** The word of the command line that named the subcommand, however it was spelled. */
function subcommandWord({ argv, options, operands }: Parsed): Word | undefined {
  const values = new Set([...operands, ...options.map(({ value }) => value)]);
  return argv.slice(1).find((word) => !values.has(word) && !prefixOf(word).startsWith("-"));
}

function runNamed(base: Invocation, parsed: Parsed, runContext: RunContext, packages: Manifest[]): Invocation {
  const [word, ...args] = parsed.operands;
  const main = textOf(word);
  if (!word || !main) return base;
  const holders = packages.filter((manifest) => manifest.script(main));
  if (holders.length > 0) {
    return following(base, holders, { names: withHooks(main, parsed), main, args: withoutDashes(args), word });
  }
  // All but npm fall back on an installed program, and bun runs shell files too.
  const program = textOf(base.reading.program);
  if (program === "bun" && main.endsWith(".sh")) return extended(base, [{ kind: "script", path: word, args, word }]);
  const isInstalled = packages.some(({ folder }) => runContext.files.kind(`${folder}/node_modules/.bin/${main}`));
  const runs = isInstalled
    ? program !== "npm"
    : program === "pnpm" && parsed.specs.length === 1 && isOnPath(main, runContext);
  if (runs) return extended(base, [{ kind: "command", argv: parsed.operands }]);
  // Plug'n'Play has no node_modules, and an earlier clause may install the program: `yarn && yarn changeset publish`.
  const mayRun = /^(?:yarn|pnpm|bun)/.test(program ?? "") && !OWN_COMMAND.test(main) && !main.includes("/");
  return mayRun && !isOnPath(main, runContext) ? amountsTo(base, main, args) : base;
}

/** The managers' own commands that are programs too. */
const OWN_COMMAND = /^(?:env|link|ln|unlink|patch|import|init|fetch|find|edit|login|set)$/;

/** `pnpm git push` runs git. */
function isOnPath(name: string, runContext: RunContext): boolean {
  const folders = OWN_COMMAND.test(name) ? [] : (textOf(runContext.variable("PATH")) ?? "").split(":");
  return folders.some((folder) => folder.startsWith("/") && runContext.files.kind(`${folder}/${name}`) === "file");
}

/** `npm run NAME`. It is also `npm test` or `yarn NAME`, where that runs the same script. */
export const runsScript: Recogniser = (base, parsed, runContext) => {
  const invocation = runNamed(base, parsed, runContext, packagesOf(base, parsed, runContext));
  const program = flatten(base.reading.program);
  const name = textOf(parsed.operands[0]) ?? "";
  const isShortFor = /^(?:test|start|stop|restart)$/.test(name)
    ? program !== "bun"
    : program !== "npm" && name !== "" && !findByAlias(parsed.specs[0]?.subcommands ?? {}, name);
  return isShortFor ? amountsTo(invocation, program, parsed.operands) : invocation;
};

/** Commands that some version of each manager lacks. There the name runs a script. */
const NOT_EVERYWHERE: Readonly<Record<string, RegExp>> = {
  pnpm: /^(?:x|stage)$/,
  bun: /^(?!(?:run|install|i|add|remove|rm|x|test|build|pm)$)/,
};
const NOT_IN_EVERY_YARN =
  /^(?:i|ci|x|dlx|rm|uninstall|view|list|audit|outdated|licenses|run-script|npm|publish|tag|owner)$/;

function runsNamesake(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const word = subcommandWord(parsed);
  const main = textOf(word) ?? "";
  const program = flatten(base.reading.program);
  if (!(NOT_EVERYWHERE[program] ?? NOT_IN_EVERY_YARN).test(main)) return base;
  const holders = packagesOf(base, parsed, runContext).filter((manifest) => manifest.script(main));
  if (holders.length === 0) return base;
  const run = { names: withHooks(main, parsed), main, args: parsed.operands, word };
  return amountsTo(
    following({ ...asForeign(base), rehearses: undefined }, holders, run),
    `${program} run ${main}`,
    parsed.operands,
  );
}

/** `yarn NAME`, `pnpm NAME` and `bun NAME`, where NAME is none of their own commands. */
export const runsScriptByName: Recogniser = (base, parsed, runContext) => {
  if (parsed.specs.length > 1) return runsNamesake(base, parsed, runContext);
  if (base.role === "reader") return base;
  const program = flatten(base.reading.program);
  if (parsed.operands.length === 0) return program === "yarn" ? installs(base, parsed, runContext) : base;
  const invocation = runNamed(base, parsed, runContext, packagesOf(base, parsed, runContext));
  return amountsTo(invocation, `${program} run`, parsed.operands);
};

/** `npm test` and its kin run the script of their own name. */
export const runsOwnScript: Recogniser = (base, parsed, runContext) => {
  const main = textOf(parsed.positionals.find(({ place }) => place === "subcommand")?.word) ?? "";
  const packages = packagesOf(base, parsed, runContext);
  const restarts = main === "restart" && !packages.some((manifest) => manifest.script(main));
  const names = (restarts ? ["stop", "start"] : [main]).flatMap((name) => withHooks(name, parsed));
  const run = { names, main, args: parsed.operands, word: subcommandWord(parsed) };
  return amountsTo(following(base, packages, run), `${flatten(base.reading.program)} run ${main}`, parsed.operands);
};

function lifecycle(names: string): Recogniser {
  return (base, parsed, runContext) => {
    if (base.role === "reader" || ignoresScripts(parsed) || hasOption(parsed, "--global")) return base;
    const run = { names: names.split(" "), word: subcommandWord(parsed) };
    return following(base, packagesOf(base, parsed, runContext), run);
  };
}

const INSTALL = lifecycle("preinstall install postinstall prepublish preprepare prepare postprepare");
const PUBLISH = lifecycle("prepublishOnly prepack prepare postpack publish postpublish");

/** npm runs the project's own install scripts only when it is given no package. */
export const installs: Recogniser = (base, parsed, runContext) =>
  parsed.operands.length > 0 && textOf(base.reading.program) === "npm" ? base : INSTALL(base, parsed, runContext);

export const installsAndTests: Recogniser = (base, parsed, runContext) => {
  const run = { names: withHooks("test", parsed), word: subcommandWord(parsed) };
  return following(installs(base, parsed, runContext), packagesOf(base, parsed, runContext), run);
};

export const packs: Recogniser = lifecycle("prepack prepare postpack");

export const bumpsVersion: Recogniser = lifecycle("preversion version postversion");

/** All of them publish to the same registry. */
export const publishes: Recogniser = (base, parsed, runContext) => {
  const invocation = PUBLISH(base, parsed, runContext);
  const program = flatten(base.reading.program);
  return program === "npm" ? invocation : amountsTo(amountsTo(invocation, "npm publish"), `${program} publish`);
};

/** `npm pkg set scripts.NAME=TEXT` edits package.json, and a later clause may run that script. */
export const setsScripts: Recogniser = (base, parsed, runContext) => {
  const actions = packagesOf(base, parsed, runContext).flatMap((manifest): Action[] => {
    const notes = parsed.operands.flatMap((word): Action[] => {
      const [all, name] = /^scripts\.([^=]+)=/.exec(prefixOf(word)) ?? [];
      return all && name ? [{ kind: "note", key: scriptKey(manifest, name), value: dropPrefix(word, all.length) }] : [];
    });
    return [{ kind: "write", path: literal(manifest.file) }, ...notes];
  });
  return extended(base, actions);
};

/** `yarn workspace NAME ARGS` is `yarn ARGS` in that package's folder. */
export const runsInWorkspace: Recogniser = (base, parsed, runContext) => {
  const [name, ...args] = parsed.operands;
  const folder = folderOf(base, runContext);
  if (!name || args.length === 0) return base;
  const { members } = folder === undefined ? { members: [] } : workspaceOf(folder, runContext.files);
  const member = members.find((manifest) => manifest.name === textOf(name));
  if (!member) return amountsTo(base, "yarn", args);
  return extended(base, [{ kind: "command", argv: [literal("yarn"), ...args], cwd: literal(member.folder) }]);
};

/** `yarn workspaces foreach run NAME`, `turbo run NAMES` and `lerna run NAME`. */
export const runsInEveryWorkspace: Recogniser = (base, parsed, runContext) => {
  const packages = packagesOf(base, parsed, runContext, true);
  const words = parsed.operands.slice(0, parsed.beforeDashes).slice(0, MAX_SCRIPTS);
  const invocation = words.reduce(
    (sofar, word) => following(sofar, packages, { names: withHooks(flatten(word), parsed), word }),
    base,
  );
  return textOf(base.reading.program) === "yarn" ? amountsTo(invocation, "yarn", parsed.operands) : invocation;
};

/** `run-s build:* "test -- --ci"`: each operand is a pattern of script names, then arguments. */
export const runsMatchingScripts: Recogniser = (base, parsed, runContext) => {
  const packages = packagesOf(base, parsed, runContext);
  return parsed.operands.slice(0, MAX_SCRIPTS).reduce((sofar, word) => {
    const names = scriptsMatching(flatten(word).split(" ")[0] ?? "", packages);
    return following(sofar, packages, { names: names.flatMap((name) => withHooks(name, parsed)), word });
  }, base);
};

/** `*` stays within one part of a name, and `**` crosses colons. */
function scriptsMatching(pattern: string, packages: readonly Manifest[]): string[] {
  const hasDepth = (name: string): boolean =>
    pattern.includes("**") || name.split(":").length === pattern.split(":").length;
  return packages
    .flatMap(({ scriptNames }) => scriptNames)
    .filter((name) => matchesWildcard(pattern, name) && hasDepth(name));
}

/** Each operand of concurrently is a line of shell, or `npm:NAME` for a script. */
export const runsConcurrently: Recogniser = (base, parsed, runContext) => {
  const patternOf = (word: Word): string | undefined => /^(?:npm|pnpm|yarn|bun|node):(\S+)/.exec(prefixOf(word))?.[1];
  const lines = parsed.operands.filter((word) => !patternOf(word)).map((word) => shellWith(word, []));
  const packages = packagesOf(base, parsed, runContext);
  return parsed.operands
    .filter(patternOf)
    .slice(0, MAX_SCRIPTS)
    .reduce(
      (sofar, word) => {
        const names = scriptsMatching(patternOf(word)?.replace("*", "**") ?? "", packages);
        return following(sofar, packages, { names, word });
      },
      extended(base, lines),
    );
};
