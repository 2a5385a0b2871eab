// What tar, zip and the compressors read and write, by their mode.
import type { Sweep } from "../../model/effect";
import { dropPrefix, flatten, hole, join, literal, prefixOf, showWord, textOf, type Word } from "../../model/word";
import { actionsOf, CURRENT_FOLDER, extended, inside, listedPaths, unknown } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { from, kindOf } from "../spec/paths";
import { anchored, excludedNames, readTree } from "../spec/sweeps";

/** `tar xfC a.tar out` is `tar -x -f a.tar -C out`. */
export function respellTar(argv: readonly Word[]): readonly Word[] {
  const letters = textOf(argv[1]) ?? "";
  if (!/^[a-zA-Z]+$/.test(letters)) return argv;
  let at = 2;
  const options = [...letters].flatMap((letter) => [
    literal(`-${letter}`),
    ...("bCfFgHIKLNTVX".includes(letter) ? argv.slice(at, ++at) : []),
  ]);
  return [...argv.slice(0, 1), ...options, ...argv.slice(at)];
}

export function recogniseTar(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const archives = valuesOf(parsed, "-f").filter((archive) => textOf(archive) !== "-");
  // Each -C is relative to the one before it, and none moves the archive.
  const folders: Word[] = [];
  for (const folder of valuesOf(parsed, "-C").slice(0, 16)) folders.push(from(folders.at(-1), folder));
  const places = folders.length > 0 ? folders : [CURRENT_FOLDER];
  const placed = (names: readonly Word[]): readonly Word[] =>
    folders.length > 0 ? folders.flatMap((folder) => names.map((name) => from(folder, name))) : names;
  const members = placed(parsed.operands);
  const changesArchive = hasOption(parsed, "-c", "-r", "-u", "-A", "--delete");
  const actions: Action[] = archives.map((path) => ({ kind: changesArchive ? "write" : "read", path }));
  const add = (meaning: "read" | "remove" | "write-tree" | "write-inside", paths: readonly Word[]): void => {
    for (const path of paths) actions.push(...actionsOf(meaning, path, runContext));
  };
  const listed = valuesOf(parsed, "-T").flatMap((list) => listedPaths(list, runContext));
  const early = startsBeforeFolder(parsed) ? parsed.operands : [];
  const packed = [...members, ...early, ...placed([...valuesOf(parsed, "--add-file"), ...listed])];
  if (changesArchive || hasOption(parsed, "-d")) {
    for (const path of packed) actions.push(readTree(path, runContext, tarSweep(path, parsed)));
  }
  // To bsdtar, `@file` is an archive whose entries are copied, and those may stand for any files.
  const others = parsed.operands.filter((word) => prefixOf(word).startsWith("@"));
  add(
    "read",
    others.map((word) => dropPrefix(word, 1)),
  );
  // To bsdtar, an option after an operand is one more operand.
  const prints = optionsNamed(parsed, "-O").some(({ isLate }) => !isLate);
  if (hasOption(parsed, "--remove-files"))
    add("remove", hasOption(parsed, "-T") ? [...members, hole("a listed name")] : members);
  if (hasOption(parsed, "-x") && !prints) {
    const keepsNames =
      members.length > 0 && !hasOption(parsed, "--strip-components", "--wildcards", "-T", "--no-anchored");
    if (hasOption(parsed, "-P", "--transform")) add("write-tree", [hole("a name in the archive")]);
    // An operand before the first -C is unpacked in the current folder.
    else if (keepsNames) add("write-tree", [...members, ...early]);
    else add("write-inside", startsBeforeFolder(parsed) ? [CURRENT_FOLDER, ...folders] : places);
  }
  for (const action of valuesOf(parsed, "--checkpoint-action")) {
    if (prefixOf(action).startsWith("exec=")) actions.push(...actionsOf("command", dropPrefix(action, 5), runContext));
  }
  // `-f host:file` starts a remote shell.
  const isRemote = !hasOption(parsed, "--force-local") && archives.some((archive) => /^[^/]+:/.test(prefixOf(archive)));
  const isForeign = isRemote || others.length > 0 || valuesOf(parsed, "-C").length > folders.length;
  return extended(base, actions, isForeign ? "foreign" : "reader");
}

function startsBeforeFolder(parsed: Parsed): boolean {
  return optionsNamed(parsed, "-C")[0]?.isLate === true;
}

/** An --exclude holds only for the operands after it. */
function tarSweep(member: Word, parsed: Parsed): Partial<Sweep> {
  const isLiteral = hasOption(parsed, "--anchored", "--no-wildcards");
  const patterns = optionsNamed(parsed, "--exclude").flatMap(({ value, isLate }) =>
    value && !isLate && !isLiteral ? [value] : [],
  );
  const paths = patterns.flatMap((pattern) => anchored(textOf(pattern) ?? "", member));
  const isFlat =
    optionsNamed(parsed, "--no-recursion").some(({ isLate }) => !isLate) && !hasOption(parsed, "--recursion");
  return {
    exclude: isFlat ? ["*"] : [...excludedNames(patterns), ...paths.filter((path) => !path.endsWith("/"))],
    followsLinks: hasOption(parsed, "--dereference"),
    narrowing: "--exclude={}",
  };
}

const SUFFIXES: readonly (readonly [RegExp, string])[] = [
  [/^b/, ".bz2"],
  [/xz/, ".xz"],
  [/lzma/, ".lzma"],
  [/zstd/, ".zst"],
];

/** gzip and its kin replace each file with a packed or an unpacked one, unless they only look or print. */
export function recogniseCompressor(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const name = showWord(base.reading.program);
  const files = parsed.operands.filter((file) => textOf(file) !== "-");
  const mode = parsed.options.findLast(({ names }) => /^-[zdtl]$/.test(names[0] ?? ""))?.names[0];
  const onlyLooks = (mode === "-t" || mode === "-l") && (parsed.doubtful.length === 0 || !hasModes(name));
  const prints = hasOption(parsed, "-c") || name.endsWith("cat");
  if (onlyLooks || prints || (hasOption(parsed, "-o") && !hasOption(parsed, "--rm"))) return base;
  const unpacks = mode === "-d" || (name.includes("un") && mode !== "-z");
  const suffix = valuesOf(parsed, "-S").at(-1) ?? SUFFIXES.find(([pattern]) => pattern.test(name))?.[1] ?? ".gz";
  const keeps = hasOption(parsed, "-k") || (name.includes("zstd") && !hasOption(parsed, "--rm"));
  const actions = files.flatMap((file): Action[] => {
    const kind = hasOption(parsed, "-r") ? kindOf(file, runContext) : "file";
    const beneath: Action[] = kind === "file" ? [] : [{ kind: "write", path: file, tree: true }];
    if (kind === "folder") return beneath;
    // `gunzip -N` takes the name from the packed file.
    const output = !unpacks
      ? join(file, suffix)
      : hasOption(parsed, "-N")
        ? hole("a name in the archive")
        : unpacked(file);
    return [
      ...beneath,
      { kind: "write", path: output },
      ...(keeps ? [] : [{ kind: "write" as const, path: file, entry: true }]),
    ];
  });
  return extended(base, actions, actions.length > 0 ? "writer" : "reader");
}

/** gzip alone has no option that undoes -t or -l. */
function hasModes(name: string): boolean {
  return !name.startsWith("g");
}

function unpacked(file: Word): Word {
  const last = file.at(-1);
  if (typeof last !== "string") return file;
  return join(file.slice(0, -1), last.replace(/\.t[gbx]z2?$/, ".tar.gz").replace(/\.\w+$/, ""));
}

/** Only options before the archive choose unzip's mode. After it come names, `-x names` and `-d folder`. */
export function recogniseUnzip(base: Invocation, parsed: Parsed): Invocation {
  const [archive, ...words] = parsed.operands;
  if (!archive || hasOption(parsed, "-l", "-t", "-p", "-c", "-v", "-z", "-Z")) return base;
  const at = words.findIndex((word) => prefixOf(word).startsWith("-d"));
  const option = words[at];
  const later = option && (textOf(option) === "-d" ? words[at + 1] : dropPrefix(option, 2));
  const folder = valuesOf(parsed, "-d").at(-1) ?? later ?? CURRENT_FOLDER;
  const end = words.findIndex((word) => prefixOf(word).startsWith("-"));
  const named = words.slice(0, end < 0 ? undefined : end).filter((word) => /^[^*?[\0]+$/.test(flatten(word)));
  const paths = [inside(folder), ...(hasOption(parsed, "-j") ? [] : named.map((name) => from(folder, name)))];
  const hidden = words.filter((word) => flatten(word).startsWith("\0")).slice(0, 1);
  return extended(
    base,
    [
      ...paths.map((path): Action => ({ kind: "write", path })),
      ...hidden.map((word) => unknown(`\`${showWord(word)}\` may name another folder to unpack into`)),
    ],
    "writer",
  );
}

/** zip matches a pattern against a whole path without its `./`, and `*` matches slashes too. */
function zipSweep(folder: Word, parsed: Parsed): Partial<Sweep> {
  const end = parsed.rest.findIndex((word) => prefixOf(word).startsWith("-") && textOf(word) !== "-x");
  const patterns = hasOption(parsed, "-x") ? parsed.rest.slice(0, end < 0 ? undefined : end) : [];
  const exclude = patterns.flatMap((word) => {
    const pattern = (textOf(word) ?? "").replace(/^\.\//, "").replace(/\/\*$/, "/");
    if (/^\*[^/]*\/?$/.test(pattern)) return [pattern];
    return pattern === "" || pattern === "-x"
      ? []
      : anchored(textOf(folder) === "." ? `./${pattern}` : pattern, folder);
  });
  return {
    exclude,
    entersExcluded: true,
    followsLinks: !hasOption(parsed, "-y"),
    narrowing: "-x '*{}'",
    narrowsLast: true,
  };
}

export function recogniseZip(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const [archive, ...files] = parsed.operands;
  // The patterns after -x and -i may be followed by more options.
  const role = parsed.rest.some((word) => /^(-(?![xi]$)|\0)/.test(flatten(word))) ? "foreign" : base.role;
  if (!archive || hasOption(parsed, "-sf")) return extended(base, [], role);
  const path = /(\.[^/]*|\0)$/.test(flatten(archive).slice(-256)) ? archive : join(archive, ".zip");
  const removed = hasOption(parsed, "-m") ? files : [];
  const packed = [...files, ...(hasOption(parsed, "-@") ? listedPaths(literal("-"), runContext) : [])];
  const reads = packed.map(
    (file): Action =>
      hasOption(parsed, "-r") ? readTree(file, runContext, zipSweep(file, parsed)) : { kind: "read", path: file },
  );
  return extended(
    base,
    [
      ...reads,
      ...(textOf(archive) === "-" ? [] : [{ kind: "write" as const, path }]),
      ...removed.map((file): Action => ({ kind: "write", path: file, tree: true, entry: true })),
    ],
    role,
  );
}
