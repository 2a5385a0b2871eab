import { foldersUpFrom, resolvePath } from "../../model/path";
import { textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { asForeign, shellWith, UNSEEN_ARGUMENTS } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { ProjectFile } from "../spec/format";
import type { Recogniser } from "../spec/invocation";
import { folderOf } from "../spec/places";
import { unlessEveryLine } from "../spec/project-files";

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
export const needsLockfile: Recogniser = (base, parsed, runContext) => {
  if (hasOption(parsed, "--locked", "--frozen", "--no-deps")) return base;
  const folder = hasOption(parsed, "--manifest-path") ? undefined : folderOf(base, runContext);
  const has = (name: string): boolean =>
    foldersUpFrom(folder ?? "/").some((candidate) => runContext.files.kind(resolvePath(candidate, name)));
  return folder !== undefined && (has("Cargo.lock") || !has("Cargo.toml")) ? base : asForeign(base);
};

/** rustup starts the toolchain that a project names, and a `path` in that file may lead to any program. */
export const RUST_TOOLCHAIN_FILES: readonly ProjectFile[] = ["rust-toolchain.toml", "rust-toolchain"].map((file) =>
  unlessEveryLine(file, /^(?:\[toolchain\]|(?:(?:channel|components|targets|profile)\s*=)?[\w\s"',.[\]-]*)$/),
);
