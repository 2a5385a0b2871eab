import type { Option, Positional, Reading } from "../../model/effect";
import { dropPrefix, literal, mayHideOption, maySpill, prefixOf, textOf, type Word } from "../../model/word";
import { compiled, findByAlias, type OptionSpec, startsCommand } from "./compile";
import type { BuiltInSpec } from "./invocation";
import { GRAVITY, type Meaning } from "./meanings";

export interface ParsedOption extends Option {
  /** Absent when the spec does not list the option. */
  readonly meaning?: Meaning;
  /** The second value of an option that takes two. */
  readonly second?: Word;
  /** It may be no such option: it is abbreviated, or an unlisted option before it may take it for a value. */
  readonly unsure?: boolean;
  /** It stands after an operand, where a BSD program takes it for one more. */
  readonly isLate?: boolean;
}

export interface Parsed {
  readonly argv: readonly Word[];
  /** The program's spec, then that of each subcommand. */
  readonly specs: readonly BuiltInSpec[];
  readonly options: readonly ParsedOption[];
  /** Subcommands, under their first spelling, and operands. */
  readonly positionals: readonly Positional[];
  /** The very words of `argv` that are left after options and listed subcommands. */
  readonly operands: readonly Word[];
  /** The words after an option that the spec `stopsAt`. */
  readonly rest: readonly Word[];
  /** How many operands stood before `--`, if there was one. */
  readonly beforeDashes?: number;
  /** Options that the spec neither lists nor calls harmless. */
  readonly unlisted: readonly string[];
  /** Words that may be an option although we do not read them as one, such as those with a hole. */
  readonly doubtful: readonly Word[];
  /** One of those stands before a subcommand, so another subcommand may be the one that runs. */
  readonly hidesSubcommand: boolean;
  /** The first operand stands where a subcommand should, and the spec lists no such one. */
  readonly strangeSubcommand: boolean;
}

/** How pflag spells a flag that is off. */
const SWITCHED_OFF = /^(?:false|f|0)$/i;

/** The one argv reader: clusters, attached values, `--`, abbreviations and subcommands. */
export function readArgv(argv: readonly Word[], root: BuiltInSpec): Parsed {
  return new ArgvReader(root.respell?.(argv) ?? argv, root).read();
}

/** The options of a command that go by one of these names. */
export function optionsNamed(parsed: Parsed, ...names: readonly string[]): ParsedOption[] {
  return parsed.options.filter((option) => option.names.some((name) => names.includes(name)));
}

/** The values given to those options, in order. */
export function valuesOf(parsed: Parsed, ...names: readonly string[]): Word[] {
  return optionsNamed(parsed, ...names).flatMap(({ value }) => (value ? [value] : []));
}

export function hasOption({ options }: Pick<Reading, "options">, ...names: readonly string[]): boolean {
  return options.some((option) => option.names.some((name) => names.includes(name)));
}

class ArgvReader {
  private readonly specs: BuiltInSpec[];
  private options: ParsedOption[] = [];
  private readonly positionals: Positional[] = [];
  private readonly operands: Word[] = [];
  private readonly unlisted: string[] = [];
  private readonly doubtful: Word[] = [];
  private rest: readonly Word[] = [];
  private spec: BuiltInSpec;
  private next = 1;
  private optionsEnded = false;
  private beforeDashes: number | undefined;
  private hidesSubcommand = false;
  private strangeSubcommand = false;
  private afterUnknownOption = false;
  /** The option being read may be the value of an unlisted one. */
  private mayBeValue = false;
  /** The program may have paired options and values otherwise than we did: `git log --grep -q -S --output=x`. */
  private mayBeOutOfStep = false;
  private readonly isPflag: boolean;

  constructor(
    private readonly argv: readonly Word[],
    root: BuiltInSpec,
  ) {
    this.spec = root;
    this.specs = [root];
    this.isPflag = root.grammar === "pflag";
  }

  read(): Parsed {
    for (let word = this.take(); word; word = this.take()) {
      const prefix = prefixOf(word);
      if (this.optionsEnded || !prefix.startsWith("-") || textOf(word) === "-") this.positional(word);
      else if (textOf(word) === "--") this.endOptions();
      else this.option(word, prefix);
    }
    const { argv, specs, options, positionals, operands, rest, beforeDashes } = this;
    const { unlisted, doubtful, hidesSubcommand, strangeSubcommand } = this;
    return {
      argv,
      specs,
      options,
      positionals,
      operands,
      rest,
      beforeDashes,
      unlisted,
      doubtful,
      hidesSubcommand,
      strangeSubcommand,
    };
  }

  private take(): Word | undefined {
    return this.argv[this.next++];
  }

  private endOptions(): void {
    this.optionsEnded = true;
    this.mayBeOutOfStep ||= this.afterUnknownOption;
    this.afterUnknownOption = false;
    this.beforeDashes = this.operands.length;
  }

  private positional(word: Word): void {
    const mayBeValue = this.afterUnknownOption;
    this.afterUnknownOption = false;
    if (!this.optionsEnded && mayHideOption(word)) this.doubtful.push(word);
    if (this.beforeDashes !== undefined) this.doubtIfOutOfStep(word);
    const { subcommands } = this.spec;
    const expectsSubcommand = subcommands !== undefined && this.operands.length === 0;
    if (expectsSubcommand) {
      const found = findByAlias(subcommands, textOf(word) ?? "");
      if (found) {
        this.enter(found.name, found.spec);
        return;
      }
      if (mayBeValue) {
        this.positionals.push({ word, place: "option-value" });
        return;
      }
      this.strangeSubcommand = this.spec.operands === undefined || textOf(word) === undefined;
      if (this.strangeSubcommand) this.markOptionsGlobal();
    }
    this.positionals.push({ word, place: this.placeOf(expectsSubcommand, mayBeValue) });
    this.operands.push(word);
    if (this.spec.optionsFirst || this.startsInnerCommand(word)) this.optionsEnded = true;
  }

  private placeOf(expectsSubcommand: boolean, mayBeValue: boolean): Positional["place"] {
    if (expectsSubcommand && this.strangeSubcommand) return "subcommand";
    if (this.spec.operands !== undefined && !this.strangeSubcommand) return "operand";
    return mayBeValue ? "option-value" : "unsure";
  }

  private enter(name: string, spec: BuiltInSpec): void {
    this.markOptionsGlobal();
    // `npm --dry-run publish`: only the subcommand knows whether it heeds the option.
    const isDryRun = ({ names }: ParsedOption): boolean =>
      compiled(spec).options.get(names[0] ?? "")?.meaning === "dry-run";
    if (!this.spec.optionsFirst) {
      this.options = this.options.map((each) =>
        each.meaning === "text" && isDryRun(each) ? { ...each, meaning: "dry-run" } : each,
      );
    }
    this.hidesSubcommand = this.doubtful.length > 0;
    this.positionals.push({ word: literal(name), place: "subcommand" });
    this.spec = spec;
    this.specs.push(spec);
    this.optionsEnded = false;
    this.beforeDashes = undefined;
  }

  private markOptionsGlobal(): void {
    this.options = this.options.map((option) => ({ ...option, global: true }));
  }

  /** From the inner command's first word on, options are that command's own. */
  private startsInnerCommand(word: Word): boolean {
    const { mode } = compiled(this.spec);
    if (!startsCommand(mode)) return false;
    const before = mode.slots?.slice(0, -1) ?? [];
    const single = before.filter(({ meaning, repeats }) => !(meaning === "env" && repeats));
    if (single.length < before.length && isAssignment(word)) return false;
    return this.operands.length > single.length;
  }

  private option(word: Word, prefix: string): void {
    this.mayBeValue = this.afterUnknownOption;
    this.afterUnknownOption = false;
    if (maySpill(word)) this.doubtful.push(word);
    const equals = prefix.indexOf("=");
    const name = equals < 0 ? prefix : prefix.slice(0, equals);
    const isWhole = equals >= 0 || word.length === 1;
    const attached = equals < 0 ? undefined : dropPrefix(word, equals + 1);
    // `go list -json` and `find -name` spell long options with one dash.
    const exact = isWhole && name.length > 2 ? this.lookUp(name) : undefined;
    if (exact) this.accept(exact, attached);
    else if (!prefix.startsWith("--")) this.cluster(word, prefix);
    else if (isWhole) this.longOption(name, attached);
    else this.doubtful.push(word);
  }

  private longOption(name: string, attached: Word | undefined): void {
    const { options, open } = compiled(this.spec);
    const candidates = new Set([...options].flatMap(([spelling, option]) => (spelling.startsWith(name) ? option : [])));
    // Real programs refuse an ambiguous abbreviation, but ours may be ambiguous only among the options that we list.
    const grave = [...candidates].find(({ meaning }) => GRAVITY[meaning] !== "harmless");
    const chosen = grave ?? (candidates.size === 1 ? [...candidates][0] : undefined);
    if (!chosen || this.isPflag) {
      this.unknownOption(name, attached);
      return;
    }
    // It may also be an option of its own that we do not list, so only what is dangerous about it is believed.
    if (!grave && !open) this.unlisted.push(name);
    this.accept(chosen, attached, true);
  }

  private cluster(word: Word, prefix: string): void {
    const numeric = /^-\d+$/.test(prefix) || (prefix === "-" && isNumber(word[1]));
    if (numeric && word.length <= 2 && this.lookUp("-NUM") && (word.length === 1 || isNumber(word[1]))) {
      this.options.push({ names: [prefix], meaning: "text" });
      return;
    }
    for (let index = 1; index < prefix.length; index++) {
      const name = `-${prefix[index]}`;
      const option = this.lookUp(name) ?? (/\d/.test(name) ? this.lookUp("-NUM") : undefined);
      if (option && this.isPflag && prefix[index + 1] === "=") {
        this.accept(option, dropPrefix(word, index + 2));
        return;
      }
      if (option && option.takes !== "nothing") {
        const rest = dropPrefix(word, index + 1);
        this.accept(option, rest.length > 0 ? rest : undefined);
        return;
      }
      if (option) this.accept(option, undefined);
      else if (prefix[index + 1] === "=") {
        this.unknownOption(name, dropPrefix(word, index + 2));
        return;
      } else this.unknownOption(name, undefined);
    }
    if (word.length > 1) this.doubtful.push(word);
  }

  private accept({ names, takes, meaning }: OptionSpec, attached: Word | undefined, isAbbreviated = false): void {
    const unsure = isAbbreviated || this.mayBeValue || this.afterUnknownOption;
    this.afterUnknownOption = false;
    if (this.isPflag && takes === "nothing" && SWITCHED_OFF.test(textOf(attached) ?? "")) {
      this.options = this.options.filter((earlier) => earlier.names !== names);
      return;
    }
    this.mayBeOutOfStep ||= this.mayBeValue && takes !== "nothing";
    const value = attached ?? (takes === "value" || takes === "two" ? this.takeValue() : undefined);
    // `git show --output -L 1,2:a out`: git may take -L away first, and then writes to out.
    const isSuspect = !attached && GRAVITY[meaning] === "writes" && /^-\D/.test(prefixOf(value ?? []));
    if (value && isSuspect && compiled(this.spec).open) this.doubtful.push(value);
    const second = takes === "two" ? this.takeValue() : undefined;
    this.options.push({ names, meaning, value, second, unsure, isLate: this.operands.length > 0 });
    if (this.spec.stopsAt?.some((name) => names.includes(name))) this.stop();
  }

  private stop(): void {
    this.rest = this.argv.slice(this.next);
    this.next = this.argv.length;
    for (const word of this.rest) this.positionals.push({ word, place: "operand" });
  }

  private takeValue(): Word | undefined {
    const value = this.take();
    if (!value) return undefined;
    if (maySpill(value)) this.doubtful.push(value);
    else this.doubtIfOutOfStep(value);
    this.mayBeOutOfStep ||= /^-\D/.test(prefixOf(value));
    return value;
  }

  /** Only where unlisted options pass: elsewhere the spec knows which of them take a value. */
  private doubtIfOutOfStep(word: Word): void {
    if (!this.mayBeOutOfStep || !compiled(this.spec).open || !prefixOf(word).startsWith("-")) return;
    const { options } = new ArgvReader([[], word], this.spec).read();
    if (options.some(({ meaning }) => meaning && GRAVITY[meaning] !== "harmless")) this.doubtful.push(word);
  }

  private unknownOption(name: string, value: Word | undefined): void {
    this.options.push({ names: [name], value });
    this.afterUnknownOption = value === undefined;
    if (!compiled(this.spec).open) this.unlisted.push(name);
  }

  /** `git log -p` is not `git -p log`, so a subcommand's own spec is asked first. */
  private lookUp(name: string): OptionSpec | undefined {
    for (let depth = this.specs.length - 1; depth >= 0; depth--) {
      const spec = this.specs[depth] as BuiltInSpec;
      const option = compiled(spec).options.get(name);
      const isEverywhere = option?.meaning === "help" && name === "--help";
      if (option && (spec === this.spec || !spec.optionsFirst || isEverywhere)) return option;
    }
    return undefined;
  }
}

export function isAssignment(word: Word): boolean {
  return prefixOf(word).indexOf("=") > 0;
}

function isNumber(piece: Word[number] | undefined): boolean {
  return typeof piece === "object" && piece.shape === "number";
}
