// What grep, rg and ag open when they search a folder.
import type { Sweep } from "../../model/effect";
import { dropPrefix, mayBeMany, prefixOf, textOf, type Word } from "../../model/word";
import { CURRENT_FOLDER, extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Invocation, Recogniser, RunContext } from "../spec/invocation";
import { excludedNames, includedNames, mayOverlap, readTree } from "../spec/sweeps";

function searchedPaths(parsed: Parsed): readonly Word[] {
  return parsed.operands.slice(hasOption(parsed, "-e", "--file") ? 0 : 1);
}

/** Turns the reads of the searched paths into sweeps. With no path, the current folder is searched. */
function sweeping(
  base: Invocation,
  paths: readonly Word[],
  runContext: RunContext,
  sweepOf: (folder: Word) => Partial<Sweep>,
): Invocation {
  const swept = (path: Word) => readTree(path, runContext, sweepOf(path));
  if (paths.length === 0) return extended(base, [swept(CURRENT_FOLDER)]);
  const searched = new Set(paths);
  const actions = base.actions.map((action) =>
    action.kind === "read" && searched.has(action.path) ? swept(action.path) : action,
  );
  return { ...base, actions };
}

/** ugrep, which some hosts put in grep's place, runs and writes with these. */
const UGREP_ONLY = /^(--(filter|pager|view|save-config|config|query)|-Q|---)/;
const KEEPS_A_BARE_COUNT = /^-[ceEFGPiwxvsah]$/;

export const recogniseGrep: Recogniser = (base, parsed, runContext) => {
  const names = parsed.options.map((option) => option.names[0] ?? "");
  const role = names.some((name) => UGREP_ONLY.test(name)) ? "foreign" : base.role;
  const paths = searchedPaths(parsed);
  const isRecursive =
    textOf(base.reading.program) === "rgrep" ||
    hasOption(parsed, "-r", "-R") ||
    valuesOf(parsed, "-d").some((action) => "recurse".startsWith(prefixOf(action)));
  if (isRecursive) return sweeping({ ...base, role }, paths, runContext, () => grepSweep(parsed));
  const isOneFile = paths.length <= 1 && !paths.some(mayBeMany) && parsed.doubtful.length === 0;
  const counts = isOneFile && names.includes("-c") && names.every((name) => KEEPS_A_BARE_COUNT.test(name));
  return { ...base, role, prints: counts ? "number" : undefined };
};

/** The last pattern that matches a file decides. If none does, it is read unless the first pattern is an --include. */
function grepSweep(parsed: Parsed): Partial<Sweep> {
  const patterns = optionsNamed(parsed, "--include", "--exclude", "--exclude-from");
  const isInclude = ({ names }: (typeof patterns)[number]): boolean => names.includes("--include");
  const files = patterns.flatMap((option, at) => {
    if (!option.names.includes("--exclude")) return [];
    const later = patterns.slice(at).filter(isInclude);
    return excludedNames([option.value ?? []]).filter(
      (name) => !later.some(({ value }) => mayOverlap(name, textOf(value) ?? "*")),
    );
  });
  const folders = valuesOf(parsed, "--exclude-dir").map((word) => [
    prefixOf(word).replace(/\/+$/, ""),
    ...word.slice(1),
  ]);
  return {
    include: patterns[0] && isInclude(patterns[0]) ? includedNames(valuesOf(parsed, "--include")) : [],
    exclude: [...files, ...excludedNames(folders).map((name) => `${name}/`)],
    entersExcluded: true,
    followsLinks: hasOption(parsed, "-R", "-S"),
    narrowing: "--exclude={}",
  };
}

/** The endings of rg's commonest file types, as `rg --type-list` gives them. Any other type may be any file. */
const TYPES: Readonly<Record<string, string>> = {
  c: "c h H c.in h.in H.in cats",
  cpp: "C h H cc hh cpp hpp cxx hxx inl C.in h.in H.in cc.in hh.in cpp.in hpp.in cxx.in hxx.in",
  css: "css scss",
  go: "go",
  html: "htm html ejs",
  java: "java jsp jspx properties",
  js: "js jsx cjs mjs vue",
  kotlin: "kt kts",
  markdown: "markdown md mdown mdwn mdx mkd mkdn",
  md: "markdown md mdown mdwn mdx mkd mkdn",
  py: "py pyi",
  python: "py pyi",
  rust: "rs",
  swift: "swift",
  ts: "ts tsx cts mts",
  typescript: "ts tsx cts mts",
  yaml: "yaml yml",
};

/** The globs of these file types, or none if one of them may be any file. */
export function globsOfTypes(types: readonly string[]): string[] {
  if (!types.every((type) => Object.hasOwn(TYPES, type))) return [];
  return types.flatMap((type) => TYPES[type]?.split(" ") ?? []).map((ending) => `*.${ending}`);
}

export const recogniseRipgrep: Recogniser = (base, parsed, runContext) => {
  const paths = searchedPaths(parsed);
  const searchesNothing = hasOption(parsed, "--files", "--type-list", "--version", "--help", "--generate");
  if (searchesNothing || (paths.length === 0 && readsInput(runContext))) return base;
  return sweeping(base, paths, runContext, (folder) => ripgrepSweep(parsed, folder));
};

function readsInput({ input, isPiped }: RunContext): boolean {
  return input !== undefined || isPiped === true;
}

function ripgrepSweep(parsed: Parsed, folder: Word): Partial<Sweep> {
  const globs = valuesOf(parsed, "--glob", "--iglob");
  const isNegated = (glob: Word): boolean => prefixOf(glob).startsWith("!");
  const wanted = globs.filter((glob) => !isNegated(glob));
  // Globs count from the current folder, whichever folder is searched.
  const isHere = /^\.\/?$/.test(textOf(folder) ?? "");
  const exclude = globs.flatMap((glob, at) => {
    const text = isNegated(glob) ? textOf(dropPrefix(glob, 1))?.replace(/^\*\*\/(?=[^/]*\/?$)/, "") : undefined;
    if (!text || !(isHere || /^(?:\*\*\/|[^/]*\/?$)/.test(text))) return [];
    const [name = "*"] = includedNames([[text]]);
    const later = globs.slice(at).filter((each) => !isNegated(each));
    return later.some((each) => mayOverlap(name, includedNames([each])[0] ?? "*")) ? [] : [text];
  });
  const types = valuesOf(parsed, "--type").map((type) => textOf(type) ?? "");
  const typed = hasOption(parsed, "--type-add") ? [] : globsOfTypes(types);
  const named = isHere && wanted.every((glob) => textOf(glob)) ? wanted.map(prefixOf) : includedNames(wanted);
  const unrestricted = optionsNamed(parsed, "-u").length;
  const ignoresLess = parsed.options.some(({ names }) => /^--no-ignore(?!-messages|-file-case)/.test(names[0] ?? ""));
  return {
    // A glob beats an ignore file, and both a glob and a type beat being hidden.
    include: wanted.length === 0 ? typed : named.length > 0 ? named : ["*"],
    exclude,
    skipsIgnored: unrestricted < 1 && !ignoresLess,
    skipsHidden: unrestricted < 2 && types.length === 0 && !hasOption(parsed, "--hidden"),
    skipsFirst: wanted.length === 0,
    followsLinks: hasOption(parsed, "--follow"),
    narrowing: "--glob=!{}",
  };
}

export const recogniseAg: Recogniser = (base, parsed, runContext) => {
  const paths = parsed.operands.slice(1);
  if (
    parsed.operands.length === 0 ||
    (hasOption(parsed, "-g") && parsed.options.length === 1) ||
    (paths.length === 0 && readsInput(runContext))
  ) {
    return base;
  }
  return sweeping(base, paths, runContext, () => ({
    exclude: hasOption(parsed, "-u") ? [] : excludedNames(valuesOf(parsed, "--ignore", "--ignore-dir")),
    skipsIgnored: !hasOption(parsed, "-u", "-U", "-a", "-t"),
    skipsHidden: !hasOption(parsed, "-u", "--hidden"),
    followsLinks: hasOption(parsed, "--follow"),
    narrowing: "--ignore={}",
  }));
};

export const recogniseAck: Recogniser = (base, parsed, runContext) => {
  const paths = parsed.operands.slice(1);
  if (parsed.operands.length === 0 || (paths.length === 0 && readsInput(runContext))) return base;
  const exclude = excludedNames(valuesOf(parsed, "--ignore-dir")).map((name) => `${name}/`);
  return sweeping(base, paths, runContext, () => ({ exclude }));
};
