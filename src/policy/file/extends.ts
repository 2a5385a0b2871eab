import { mainCheckout } from "../../git/repository";
import { Fault } from "../../model/fault";
import type { Files, Machine } from "../../model/files";
import type { JsonPath } from "../../model/json";
import {
  baseName,
  foldersUpFrom,
  isWithin,
  parentOf,
  realPath,
  repositoryRoot,
  resolvePath,
  withHome,
} from "../../model/path";
import { didYouMean } from "../../model/spelling";
import { builtInStages, namesPack, packNames, shippedPack } from "./built-in";
import { faultAt, isPresent } from "./json-text";
import { type PolicyFile, readPolicyFile } from "./policy-file";
import { listed } from "./schema";

export const POLICY_NAME = "stagefence.json";

const PACKAGE = /^((?:@[\w.~-]+\/)?[\w~-][\w.~-]*)(?:\/(.*))?$/;

/** A policy file and all that it extends. */
export interface Family {
  /** Farthest first, each once. The file that was asked for is last. */
  readonly files: readonly PolicyFile[];
  /** Every path that was read, and the folder of every package that one came from. */
  readonly sources: readonly string[];
}

interface Target {
  readonly file: string;
  readonly packageFolder?: string;
  readonly bundled?: PolicyFile;
}

/** Throws a fault at the `extends` entry that is being followed. */
type Complain = (cause: string, fix: string, missingFile?: string) => never;

/** `packageFolders` are `node_modules` folders to search after those above each file. */
export function readFamily(
  file: string,
  machine: Machine,
  shared: boolean,
  packageFolders: readonly string[] = [],
): Family {
  const { files } = machine;
  const reached = new Map<string, { policyFile: PolicyFile; depth: number }>();
  const sources = new Set<string>();

  const visit = (target: Target, viaShared: boolean, above: readonly string[], complain?: Complain): void => {
    const real = target.bundled ? target.file : (realPath(target.file, files) ?? target.file);
    if (above.includes(real)) {
      const cycle = [...above.slice(above.indexOf(real)), real].join(" → ");
      complain?.(`the policies extend each other in a cycle: ${cycle}.`, 'Remove one of those "extends" entries.');
    }
    if (!target.bundled) sources.add(target.file).add(real);
    if (target.packageFolder) sources.add(target.packageFolder).add(realPath(target.packageFolder, files) ?? real);
    const known = reached.get(real);
    const shared = viaShared || target.packageFolder !== undefined || target.file.includes("/node_modules/");
    // A file that is reached twice counts once, by its shortest route, and is shared if either route is.
    if (known && known.depth <= above.length && (known.policyFile.shared || !shared)) return;
    const read = known?.policyFile ?? target.bundled ?? readPolicyFile(target.file, files, shared);
    const policyFile = { ...read, shared: read.shared || shared };
    for (const [index, specifier] of listed(policyFile.json.extends).entries()) {
      const place: JsonPath = Array.isArray(policyFile.json.extends) ? ["extends", index] : ["extends"];
      const complainHere: Complain = (cause, fix, missingFile = file) => {
        const fault = faultAt(policyFile, place, cause, fix);
        throw new Fault("policy", fault.message, fault.fix, [
          ...new Set([policyFile.file, missingFile, file, ...above]),
        ]);
      };
      const from = [parentOf(real), parentOf(target.file)] as const;
      const next = locate(specifier.trim(), from, packageFolders, machine, complainHere);
      visit(next, policyFile.shared, [...above, real], complainHere);
    }
    reached.set(real, { policyFile, depth: Math.min(above.length, known?.depth ?? above.length) });
  };

  visit({ file }, shared, []);
  const farthestFirst = [...reached.values()].sort((left, right) => right.depth - left.depth);
  return { files: farthestFirst.map(({ policyFile }) => policyFile), sources: [...sources] };
}

/** `from` holds the extending file's real folder, where pnpm keeps its dependencies, and then the spelled one. */
function locate(
  specifier: string,
  from: readonly [string, string],
  packageFolders: readonly string[],
  machine: Machine,
  complain: Complain,
): Target {
  const { files, home } = machine;
  if (namesPack(specifier)) {
    const bundled = shippedPack(specifier);
    if (bundled) return { file: bundled.file, bundled };
    const fix = `${didYouMean(specifier, packNames())}The packs are ${packNames().join(", ")}.`;
    return complain(`stagefence ships no rule pack "${specifier}".`, `${fix} Built-in stages need no "extends".`);
  }
  const path = withHome(specifier.replaceAll("\\", "/"), home);
  if (/^(\.\.?(\/|$)|\/)/.test(path)) {
    const wanted = resolvePath(from[0], path);
    const file = policyAt(wanted, files);
    if (file) return { file };
    return complain(
      `there is no policy at ${wanted}.`,
      "Correct the path, which starts at this file's own folder.",
      wanted,
    );
  }
  const [, name, subpath = ""] = PACKAGE.exec(path) ?? [];
  if (name === undefined) {
    return complain(
      `"${specifier}" names no package or file.`,
      'Write a package\'s name, or a path that starts with "./".',
    );
  }
  const packageFolder =
    findPackage(name, from, files) ??
    packageFolders.map((folder) => `${folder}/${name}`).find((candidate) => files.kind(candidate) === "folder");
  if (packageFolder === undefined) {
    const isLocal = policyAt(resolvePath(from[0], path), files) !== undefined;
    const fix = isLocal
      ? `Did you mean "./${specifier}"? A file's path starts with "./".`
      : missingPackageFix(name, packageFolders);
    return complain(`the package "${name}" is not installed.`, fix);
  }
  const file = policyAt(resolvePath(packageFolder, subpath), files);
  if (file && isWithin(file, packageFolder)) return { file, packageFolder };
  const fix = 'Correct the name, or have the package list that file under "files" in its package.json.';
  return complain(`the package "${name}" at ${packageFolder} has no ${subpath || POLICY_NAME}.`, fix);
}

/** Nobody should be told to install a stranger's package because it has the name of one of our stages or packs. */
function missingPackageFix(name: string, packageFolders: readonly string[]): string {
  const pack = packNames().find((candidate) => candidate.endsWith(`/${name}.json`));
  if (pack !== undefined) return `Did you mean "${pack}"?`;
  if (name === "stagefence") return `Name one of its rule packs: ${packNames().join(" or ")}.`;
  if (builtInStages().some(({ json }) => Object.hasOwn(json.stages ?? {}, name))) {
    return `That is a built-in stage. Write "defaultStage": "${name}", or extend it inside a stage.`;
  }
  if (packageFolders.length > 0)
    return `Run npm install --global ${name}, so that it lies in ${packageFolders.join(" or ")}.`;
  return `Run npm install. If it is not among the project's dependencies, run npm install --save-dev ${name}.`;
}

/** A path may name a policy's folder, or leave out `.json`. A package's `exports` play no part. */
function policyAt(path: string, files: Files): string | undefined {
  const isFile = (candidate: string): boolean => files.kind(candidate) !== "folder" && isPresent(candidate, files);
  const inside = resolvePath(path, POLICY_NAME);
  return (files.kind(path) === "folder" ? [inside, `${path}.json`] : [path, `${path}.json`]).find(isFile);
}

function findPackage(name: string, from: readonly string[], files: Files): string | undefined {
  const installedAbove = (folder: string | undefined): string | undefined =>
    (folder === undefined ? [] : foldersUpFrom(folder))
      .filter((candidate) => baseName(candidate) !== "node_modules")
      .map((candidate) => resolvePath(candidate, `node_modules/${name}`))
      .find((candidate) => files.kind(candidate) === "folder");
  for (const folder of from) {
    const found = installedAbove(folder) ?? installedAbove(inMainCheckout(folder, files));
    if (found) return found;
  }
  return undefined;
}

/** The same folder in the main checkout, if this one lies in a linked git worktree, which starts with no packages. */
function inMainCheckout(folder: string, files: Files): string | undefined {
  const main = mainCheckout(folder, files);
  return main && main + folder.slice(repositoryRoot(folder, files)?.length);
}
