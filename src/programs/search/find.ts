// Reads a whole find command line: the argv reader cannot, since `-exec` takes words up to a `;`.
import { hole, join, mayHideOption, maySpill, prefixOf, showWord, textOf, type Word } from "../../model/word";
import { actionsOf, CURRENT_FOLDER, inside, unknown } from "../spec/actions";
import type { Parsed } from "../spec/argv";
import { compiled, type OptionSpec } from "../spec/compile";
import type { Action, Invocation, RunContext } from "../spec/invocation";
import { asMany, substitute } from "../spec/split";
import { foundBy, type Search } from "../spec/sweeps";
import { type Facts, MAX_APART, Matches, matchedPaths, searchOf } from "./find-matches";

const OPERATOR = /^([()!,]|-(not|a|and|o|or))$/;
const RUNS = /^-(exec|ok)(dir)?$/;
const ACTS = /^-(exec|ok|delete|fprint|fls)/;
/** GNU's and BSD's options that come before the start points. */
const LEADING = /^-([HLPEXdsx]+|O\d+|-)$/;
const NEWER: OptionSpec = { names: [], takes: "value", meaning: "text" };

export function recogniseFind(base: Invocation, parsed: Parsed, runContext: RunContext): Invocation {
  const reader = new FindReader(parsed, runContext);
  const actions = reader.read();
  const texts = parsed.argv.map((word) => textOf(word) ?? "");
  // Names that end in NUL start with their start point, so none can pass for an option.
  const printsPaths = actions.length === 0 && texts.includes("-print0") && !texts.some(printsOtherText);
  const isBare = actions.length === 0 && !texts.some((text) => !/^-print0?$/.test(text) && printsOtherText(text));
  const searches = reader.printed.map((search) => (isBare ? search : { ...search, printsAs: undefined }));
  const printed = foundBy(hole("", printsPaths ? "operand" : "any"), searches, runContext);
  return {
    ...base,
    role: "reader",
    actions,
    prints: printsPaths ? "path" : undefined,
    printsText: join(printed, "\n"),
  };
}

function printsOtherText(text: string): boolean {
  return /^(-(print|printf|ls|f)|--?(help|version))$/.test(text);
}

class FindReader {
  /** Where the paths that it prints come from. */
  readonly printed: Search[] = [];
  private at = 1;
  private readonly argv: readonly Word[];
  private readonly actions: Action[] = [];
  private readonly matches = new Matches();
  private starts: Word[] = [];
  private readonly depth: Word;
  private readonly followsLinks: boolean;

  constructor(
    private readonly parsed: Parsed,
    private readonly runContext: RunContext,
  ) {
    this.argv = parsed.argv;
    this.followsLinks = this.argv.some((word) => /^-([HPEXdsx]*L[HLPEXdsx]*|follow)$/.test(textOf(word) ?? ""));
    this.depth = hole("…", this.followsLinks ? "operand" : "name");
  }

  read(): Action[] {
    this.readStarts();
    for (let word = this.take(); word; word = this.take()) {
      const name = textOf(word) ?? "";
      if (OPERATOR.test(name)) this.matches.operator(name);
      else if (RUNS.test(name)) this.inner(name);
      else this.primary(word, name);
    }
    if (this.printed.length === 0 && this.actions.length === 0) this.print(this.matches.atEnd());
    return this.actions;
  }

  private print(facts: Facts): void {
    for (const start of this.starts) {
      const beneath = matchedPaths(start, facts, this.depth, this.runContext);
      const printsAs = facts.names || facts.notFolder ? beneath : [start, ...beneath];
      this.printed.push({ ...this.search(start, facts), printsAs: this.followsLinks ? undefined : printsAs });
    }
  }

  private search(start: Word, facts: Facts): Search {
    const texts = this.argv.map(textOf);
    const isShallow = texts[texts.lastIndexOf("-maxdepth") + 1] === "1";
    // With -depth a folder comes after its files, too late to prune it.
    const pruned = texts.some((text) => /^-(?:d|depth|delete|mindepth)$/.test(text ?? "")) ? [] : this.matches.pruned;
    const search = searchOf(start, facts, pruned, isShallow);
    return { ...search, sweep: { ...search.sweep, followsLinks: this.followsLinks } };
  }

  private take(): Word | undefined {
    return this.argv[this.at++];
  }

  private readStarts(): void {
    while (LEADING.test(textOf(this.argv[this.at]) ?? "")) this.at++;
    for (let word = this.argv[this.at]; word && !/^(-|[(!]$)/.test(prefixOf(word)); word = this.argv[++this.at]) {
      if (mayHideOption(word)) this.doubt(word);
      this.starts.push(word);
    }
    const isListed = this.argv.some((word) => /^-(f|files0-from)$/.test(textOf(word) ?? ""));
    if (isListed || this.starts.length > MAX_APART) this.starts = [hole("…", "operand")];
    else if (this.starts.length === 0) this.starts = [CURRENT_FOLDER];
  }

  private doubt(word: Word): void {
    this.actions.push(
      unknown(`\`${showWord(word)}\` may be a part of find's expression that writes or runs something`),
    );
  }

  private primary(word: Word, name: string): void {
    const table = compiled(this.parsed.specs[0] ?? {}).options;
    const option = /^-newer[aBcm][aBcmt]$/.test(name) ? NEWER : table.get(name);
    if (!option) {
      // BSD's `-depth 2` takes a number that GNU's does not.
      if (!/^[-+]?\d+$/.test(name)) this.doubt(word);
      return;
    }
    const values = this.argv.slice(this.at, this.at + { nothing: 0, attached: 0, value: 1, two: 2 }[option.takes]);
    this.at += values.length;
    for (const value of values.filter(maySpill)) this.doubt(value);
    if (/^-print[0f]?$/.test(name)) this.print(this.matches.facts);
    if (name === "-delete") this.delete();
    else if (values[0]) this.actions.push(...actionsOf(option.meaning, values[0], this.runContext));
    this.matches.primary(name, values[0]);
  }

  private paths(start: Word): Word[] {
    return matchedPaths(start, this.matches.facts, this.depth, this.runContext);
  }

  private delete(): void {
    for (const start of this.starts) {
      if (!this.matches.facts.narrowed) this.actions.push({ kind: "write", path: start, tree: true });
      for (const path of this.paths(start)) this.actions.push({ kind: "write", path, entry: true });
    }
  }

  private inner(name: string): void {
    const { words, takesMany } = this.innerWords();
    const via = `find ${name}`;
    const usesPath = words.some((word) => word.some((piece) => typeof piece === "string" && piece.includes("{}")));
    const run = (path: Word, cwd?: Word): void => {
      const argv = words.map((word) => substitute(word, "{}", takesMany ? asMany(path) : path));
      if (argv.length > 0) this.actions.push({ kind: "command", argv, via, cwd, keepsInput: false });
    };
    const { names = [this.depth], notFolder } = this.matches.facts;
    for (const start of this.starts) {
      const found = (path: Word): Word => foundBy(path, [this.search(start, this.matches.facts)], this.runContext);
      if (!name.endsWith("dir")) for (const path of usesPath ? this.paths(start) : [start]) run(found(path));
      // For the start point itself, the command runs in the folder above it.
      else for (const file of names) run(found(join("./", file)), notFolder ? inside(start) : hole("…", "operand"));
    }
    this.matches.primary(name, undefined);
  }

  private innerWords(): { words: Word[]; takesMany: boolean } {
    const words: Word[] = [];
    // A hole may be the `;` that ends the command, which makes the words after it find's own.
    let mayHaveEnded = false;
    for (let word = this.take(); word && textOf(word) !== ";"; word = this.take()) {
      if (textOf(word) === "+" && textOf(words.at(-1)) === "{}") return { words, takesMany: true };
      const isOpen = mayHideOption(word);
      if (maySpill(word) || (mayHaveEnded && (isOpen || ACTS.test(prefixOf(word))))) this.doubt(word);
      mayHaveEnded ||= isOpen;
      words.push(word);
    }
    return { words, takesMany: false };
  }
}
