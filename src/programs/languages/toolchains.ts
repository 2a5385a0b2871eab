import { foldersUpFrom, resolvePath } from "../../model/path";
import { flatten, literal, prefixOf, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser } from "../spec/invocation";
import { amountsTo, asForeign, shellWith, UNSEEN_ARGUMENTS } from "./amend";
import { folderOf, someFileOf } from "./places";

/** For a formatter: in the modes where `rewrites` holds, it changes its operands, or else the current folder. */
export function formats(rewrites: (parsed: Parsed) => boolean, operandsArePaths = true): Recogniser {
  return (base, parsed, surroundings) => {
    if (!rewrites(parsed) || hasOption(parsed, "--version", "--help")) return base;
    const folder = folderOf(base, surroundings);
    const paths = operandsArePaths && parsed.operands.length > 0 ? parsed.operands : [CURRENT_FOLDER];
    const writes = paths
      .filter((path) => textOf(path) !== "-" && !prefixOf(path).startsWith("!"))
      .map((path): Action => ({ kind: "write", path: someFileOf(path, folder, surroundings) }));
    return extended(asForeign(base), writes);
  };
}

export function given(...names: readonly string[]): (parsed: Parsed) => boolean {
  return (parsed) => hasOption(parsed, ...names);
}

export function unless(...names: readonly string[]): (parsed: Parsed) => boolean {
  return (parsed) => !hasOption(parsed, ...names);
}

/** go's `-exec`, `-toolexec` and `-vettool` name a command, to which it appends its own. */
export const runsGoWrapper: Recogniser = (base, parsed) => {
  const wrappers = valuesOf(parsed, "-exec", "-toolexec", "-vettool").map((line) =>
    shellWith(line, [UNSEEN_ARGUMENTS]),
  );
  const editsModule = valuesOf(parsed, "-mod").some((mode) => !/^(?:readonly|vendor)$/.test(textOf(mode) ?? ""));
  return wrappers.length > 0 || editsModule ? extended(asForeign(base), wrappers) : base;
};

/** `go fix` and `go vet -fix` rewrite the sources, unless they are asked for a diff. */
export function appliesGoFixes(parsed: Parsed): boolean {
  return (textOf(parsed.positionals[0]?.word) === "fix" || hasOption(parsed, "-fix")) && !hasOption(parsed, "-diff");
}

export const printsGoFolder: Recogniser = (base, { operands, options }) => {
  const isFolder = operands.length === 1 && /^GO(?:PATH|ROOT|MODCACHE|CACHE|MOD)$/.test(textOf(operands[0]) ?? "");
  return base.role === "reader" && isFolder && options.length === 0 ? { ...base, prints: "path" } : base;
};

/** `cargo +nightly publish` picks a toolchain first. One given as a path holds other programs. */
export function withoutToolchain(argv: readonly Word[]): readonly Word[] {
  return /^\+[\w.-]+$/.test(textOf(argv[1]) ?? "") ? argv.toSpliced(1, 1) : argv;
}

/** Resolving dependencies creates Cargo.lock where there is none. */
export const needsLockfile: Recogniser = (base, parsed, surroundings) => {
  if (hasOption(parsed, "--locked", "--frozen", "--no-deps")) return base;
  const folder = hasOption(parsed, "--manifest-path") ? undefined : folderOf(base, surroundings);
  const has = (name: string): boolean =>
    foldersUpFrom(folder ?? "/").some((candidate) => surroundings.files.kind(resolvePath(candidate, name)));
  return folder !== undefined && (has("Cargo.lock") || !has("Cargo.toml")) ? base : asForeign(base);
};

/** With `--entrypoint`, what follows the image is that program's arguments. */
export const runsEntrypoint: Recogniser = (base, parsed) => {
  const entrypoint = valuesOf(parsed, "--entrypoint").at(-1);
  if (!entrypoint || entrypoint.length === 0) return base;
  const argv: Word[] = [entrypoint, ...parsed.operands.slice(1)];
  const others = base.actions.filter(({ kind }) => kind !== "command");
  return { ...base, actions: [...others, { kind: "command", argv, remote: true }] };
};

const SHORT_FORMS: Readonly<Record<string, string>> = { "image rm": "rmi", "image ls": "images", "container ls": "ps" };

const UPLOADS = /^(?:(?:compose|manifest|plugin) )?(?:alpha )?(?:push|publish)$|^buildx imagetools create$/;

/** podman takes these after any subcommand. They name its helper programs and the folders that it writes in. */
const PODMAN_SETTINGS = /^--(?:root|runroot|runtime|conmon|hooks-dir|tmpdir|volumepath|network-c|storage-)/;

/** Whatever uploads to a registry is `docker push`, and `docker container rm` is `docker rm`. */
export const recogniseDocker: Recogniser = (base, parsed) => {
  const [group, verb, ...rest] = parsed.positionals.map(({ word }) => word);
  const program = prefixOf(base.reading.program);
  const path = parsed.positionals.flatMap(({ word, place }) => (place === "subcommand" ? [textOf(word)] : []));
  const pushes =
    optionsNamed(parsed, "--push").some(({ value }) => textOf(value) !== "false") ||
    valuesOf(parsed, "--output", "--set").some((output) => /type=registry|push=true/.test(flatten(output))) ||
    UPLOADS.test(path.join(" "));
  if (pushes && `${program} ${path.join(" ")}` !== "docker push") {
    return amountsTo(program.startsWith("podman") ? amountsTo(base, "podman push") : base, "docker push");
  }
  const isMoved = parsed.options.some(({ names }) => PODMAN_SETTINGS.test(names[0] ?? ""));
  if (base.role === "reader" && isMoved) return asForeign(base);
  if (!verb || !/^(?:image|container)$/.test(textOf(group) ?? "")) return base;
  const short = SHORT_FORMS[`${textOf(group)} ${textOf(verb)}`];
  const flags = parsed.options.filter(({ value }) => !value).map(({ names }) => literal(names[0] ?? ""));
  return amountsTo(base, program, [short ? literal(short) : verb, ...flags, ...rest]);
};

/** Like `gh auth token`, printing a cluster's secrets is more than reading the project. */
export const showsSecrets: Recogniser = (base, parsed) => {
  const words = [...parsed.operands, ...valuesOf(parsed, "--raw")];
  const namesSecrets = words.some((word) => /(?:^|,)secrets?(?![\w-])|\/secrets(?![\w-])/i.test(flatten(word)));
  return namesSecrets && hasOption(parsed, "--output", "--template", "--raw") ? asForeign(base) : base;
};
