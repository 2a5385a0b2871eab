// Programs that print names of files. A file may be called `-i` or `a ../b`, so the names on the disk are checked.
import type { Files } from "../../model/files";
import { resolvePath } from "../../model/path";
import { flatten, hole, join, literal, textOf, type Word } from "../../model/word";
import type { RunContext } from "../../programs/spec/invocation";
import { foundBy, isFoundPath, type Search } from "../../programs/spec/sweeps";
import type { Shell } from "../../shell/frame";
import { hasOnly, MATCHING, type Usage } from "./usage";

const MAX_NAMES = 5000;

/** No dash first, and nothing that a shell or xargs would split at, unquote or match `..` with. */
const PLAIN_NAME = /^(?!-)[^\s"'\\*?]+$/;

const CHOOSES_FILES =
  "-[rgtTuI.]|--(include|exclude|exclude-dir|iglob|hidden|no-ignore[-a-z]*|max-depth|sort|cached|untracked)";
const NAMES_ONLY = /^(-l|--files|--files-with-matches|--files-without-match|--name-only)$/;
const SEARCH_OPTIONS = new RegExp(`^(${MATCHING}|${CHOOSES_FILES}|${NAMES_ONLY.source.slice(2, -2)})$`);

/** Looking at the disk is worth it only where the names can become arguments. */
const USES_OUTPUT = /\$\(|<\(|`|\b(xargs|parallel|read|mapfile|readarray)\b/;

/** One hole for each name that is printed, which knows the folders that they lie in. */
export function listedFiles(usage: Usage, context: RunContext, shell: Shell): Word | undefined {
  const names = plainNames(usage, context, shell);
  const searches = searchesOfUnseen(usage);
  return searches.length > 0 ? foundBy(names ?? hole(""), searches, context) : names;
}

/** What find prints, once the names on the disk show that none can be taken for an option or split in two. */
export function withPlainNames(printed: Word, { files }: RunContext, shell: Shell): Word {
  const [path] = printed;
  if (printed.length > 1 || typeof path !== "object" || !isFoundPath(path) || !isWorthLooking(shell)) return printed;
  const budget = { names: MAX_NAMES };
  const isPlain = path.searches.every(({ folder, finds, printsAs }) => {
    const start = textOf(folder);
    const isSpelledPlainly = printsAs?.every((form) => PLAIN_NAME.test(flatten(form)));
    if (!isSpelledPlainly || !start?.startsWith("/") || files.kind(start) !== "folder") return false;
    return hasPlainNames(start, Number.POSITIVE_INFINITY, finds !== "files", files, budget);
  });
  const within = path.searches.flatMap(({ printsAs = [] }) => printsAs);
  return isPlain && within.length > 0 ? [{ ...path, shape: "operand", within }] : printed;
}

function isWorthLooking({ frame }: Shell): boolean {
  return !frame.analysis.diskMayDiffer && USES_OUTPUT.test(frame.source.text);
}

/** A listing that asks for hidden or ignored files hands them to whatever reads its names. */
function searchesOfUnseen({ program, options, operands }: Usage): Search[] {
  const has = (pattern: RegExp): boolean => options.some((name) => pattern.test(name));
  const showsHidden = program === "ls" && has(/^-[aA]$/) && !has(/^-[ld]$/);
  const showsIgnored = program === "git ls-files" && has(/^(-o|--others)$/) && !has(/^(-[xX]|--exclude)/);
  if (!showsHidden && !showsIgnored) return [];
  const sweep = showsHidden ? { exclude: ["*/"] } : {};
  return (operands.length > 0 ? operands : [literal(".")]).map((folder) => ({ folder, sweep }));
}

function plainNames(usage: Usage, { cwd, files }: RunContext, shell: Shell): Word | undefined {
  const starts = startsOf(usage)?.map(textOf);
  if (!starts || cwd === undefined || !isWorthLooking(shell)) return undefined;
  const isGit = usage.program.startsWith("git");
  const budget = { names: MAX_NAMES };
  const within: Word[] = [];
  for (const given of starts.length > 0 ? starts : ["."]) {
    if (given === undefined || !PLAIN_NAME.test(given.replace(/\*/g, "x")) || given.startsWith(":")) return undefined;
    // A pathspec such as `*.ts` matches at any depth.
    const start = isGit ? given.replace(/[^/]*[*[].*/, "") || "." : given;
    const path = resolvePath(cwd, start);
    const isFolder = files.kind(path) === "folder";
    const depth = usage.program === "ls" ? 1 : Number.POSITIVE_INFINITY;
    if (isFolder && !hasPlainNames(path, depth, isGit, files, budget)) return undefined;
    // ls leaves the folder out of the names that it prints, and gives a heading to each of several.
    if (isFolder && usage.program === "ls") return starts.length > 1 ? undefined : hole("", "operand");
    within.push(isFolder ? join(start.replace(/\/*$/, "/"), hole("…", "name")) : literal(start));
  }
  return [{ source: "", shape: "operand", many: false, within }];
}

/** The paths that a listing starts from. Nothing if the command prints more than names. */
function startsOf(usage: Usage): readonly Word[] | undefined {
  const { program, options, operands } = usage;
  if (program === "ls") return hasOnly(usage, /^-[1trSA]$/) ? operands : undefined;
  if (program === "git ls-files")
    return hasOnly(usage, /^(-[cmo]|--(cached|modified|others|exclude-standard))$/) ? operands : undefined;
  if (!/^([ef]?grep|rg|git grep)$/.test(program) || !options.some((name) => NAMES_ONLY.test(name))) return undefined;
  if (!hasOnly(usage, SEARCH_OPTIONS)) return undefined;
  return operands.slice(options.includes("-e") || options.includes("--files") ? 0 : 1);
}

/** Searches pass over symlinks, but git lists them, and a write through one may land anywhere. */
function hasPlainNames(
  folder: string,
  depth: number,
  listsLinks: boolean,
  files: Files,
  budget: { names: number },
): boolean {
  const names = files.list(folder);
  budget.names -= names.length;
  if (budget.names < 0 || !names.every((name) => PLAIN_NAME.test(name))) return false;
  return (depth > 1 ? names : []).every((name) => {
    const path = `${folder}/${name}`;
    if (files.linkTarget(path) !== undefined) return !listsLinks;
    return (
      name === ".git" || files.kind(path) !== "folder" || hasPlainNames(path, depth - 1, listsLinks, files, budget)
    );
  });
}
