import { joinAll, literal, textOf, type Word } from "../../model/word";
import type { Analysis, Shell } from "../frame";
import { isWild, isWildToken, matcherOf, type Pattern, tokensOf, unprotect } from "../words/pattern";

/** The words that a glob becomes. Where the disk cannot tell them all, one more word with holes stands for the rest. */
export function expandGlob(pattern: Pattern, { state, frame }: Shell): Word[] {
  const { analysis } = frame;
  const folders = pattern.startsWith("/") ? [""] : state.folders.map(textOf);
  const matches = new Set<string>();
  let isUnmatched = false;
  for (const folder of frame.remote ? [] : folders) {
    const found = folder === undefined ? [] : search(pattern, folder, state.oddGlobs, analysis);
    for (const match of found) matches.add(match);
    isUnmatched ||= found.length === 0;
  }
  const words = [...matches].sort().map(literal);
  // zsh reads `**/` as any number of folders.
  const isDeep = pattern.includes("**") && frame.dialect === "zsh";
  const isSure = !(frame.remote || analysis.diskMayDiffer || state.oddGlobs || isDeep || folders.includes(undefined));
  if (!isSure) return [...words, withHoles(pattern)];
  return isUnmatched ? [...words, literal(unprotect(pattern))] : words;
}

export function withHoles(pattern: Pattern): Word {
  const wild = (source: string): Word => [{ source, shape: "name", many: true, oneLevel: source !== "**" }];
  return joinAll(tokensOf(pattern).map((token) => (isWildToken(token) ? wild(token) : unprotect(token))));
}

function search(pattern: Pattern, folder: string, matchesHidden: boolean, { files, budget }: Analysis): string[] {
  let found = [""];
  let mustExist = false;
  const components = pattern.split("/");
  for (const [index, component] of components.entries()) {
    const slash = index < components.length - 1 ? "/" : "";
    if (!isWild(component)) {
      found = found.map((path) => path + unprotect(component) + slash);
      mustExist = true;
      continue;
    }
    const matches = matcherOf(component);
    const seesHidden = matchesHidden || /^\\?\./.test(component);
    found = found.flatMap((path) => {
      const names = files.list(`${folder}/${path}`);
      budget.spendWords(names.length);
      return names
        .filter((name) => (seesHidden || name[0] !== ".") && matches(name))
        .map((name) => path + name + slash);
    });
    mustExist = false;
  }
  return mustExist ? found.filter((path) => files.kind(`${folder}/${path}`) !== undefined) : found;
}
