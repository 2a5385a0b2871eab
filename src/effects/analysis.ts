import type { Effect, PathEffect, Reading, RunEffect } from "../model/effect";
import type { Environment, Machine } from "../model/files";
import { LIMITS } from "../model/limits";
import { baseName, repositoryRoot } from "../model/path";
import { flatten, hole, holesOf, join, literal, mayBeMany, prefixOf, textOf, type Word } from "../model/word";
import type { Action } from "../programs/invocation";
import { readingOf } from "../programs/invoke";
import type { Specs } from "../programs/spec";
import { Budget } from "../shell/budget";
import { under } from "../shell/folders";
import type { Frame, Outcome, Outside, Site, Stream } from "../shell/frame";
import type { State } from "../shell/state";
import { Overlay } from "./overlay";
import { isSink, isStandardInput, placeOf } from "./places";
import { followFile } from "./scripts";
import { startProgram } from "./start";

type Write = Extract<Action, { kind: "write" }>;

/** Gathers the effects of one shell call. The shell walks the command, and reports to this. */
export class Analysis implements Outside {
  readonly effects: Effect[] = [];
  readonly texts = new Set<string>();
  readonly budget = new Budget();
  readonly files: Overlay;
  readonly env: Environment;
  readonly home: string;
  /** What each process substitution holds, by its path. */
  readonly pipes = new Map<string, Stream | undefined>();
  readonly notes = new Map<string, Word>();
  diskMayDiffer = false;
  hasSeveralFolders = false;
  private readonly scripts = new Set<string>();

  constructor(
    readonly cwd: string,
    machine: Machine,
    readonly teamSpecs: Specs,
  ) {
    this.files = new Overlay(machine.files);
    this.env = machine.env;
    this.home = machine.home;
  }

  get root(): string {
    return repositoryRoot(this.cwd, this.files) ?? this.cwd;
  }

  start(argv: readonly Word[], site: Site): Stream | undefined {
    this.hasSeveralFolders ||= site.state.folders.length > 1;
    return startProgram(this, argv, site);
  }

  note(argv: readonly Word[], role: "plumbing" | "foreign", site: Site): RunEffect {
    return this.addRun({ argv, role, reading: new LazyReading(argv), equivalents: [], hints: [] }, site);
  }

  addRun(run: Omit<RunEffect, "kind" | "origin" | "variables">, { frame, state }: Site): RunEffect {
    // zsh reads `cmd='git status'; $cmd` as one word, and finds no such program.
    const cannotRun = /^[^/\s]*\s[^/]*$/.test(textOf(run.argv[0]) ?? "");
    const origin = frame.isSecondReading || cannotRun ? { ...frame.origin, denyOnly: true } : frame.origin;
    const effect: RunEffect = { kind: "run", origin, variables: state.exported, ...run };
    this.effects.push(effect);
    return effect;
  }

  read(path: Word, site: Site, program?: string): void {
    if (!isStandardInput(textOf(path))) this.touch("read", { kind: "write", path }, site, program);
  }

  write(path: Word, site: Site, content?: { readonly stream: Stream | undefined; readonly append: boolean }): void {
    this.change(
      { kind: "write", path, becomes: { input: content?.append ? "append" : "replace" } },
      content?.stream,
      site,
    );
  }

  /** A write, which later clauses of the call then see. */
  change(write: Write, input: Stream | undefined, site: Site, program?: string): void {
    for (const { real } of this.touch("write", write, site, program)) {
      this.diskMayDiffer = true;
      const path = keyOf(real);
      if (path !== undefined && write.becomes) this.remember(path, write.becomes, input, site.state);
    }
  }

  pipe(stream: Stream | undefined): Word {
    const path = `/dev/fd/${63 + this.pipes.size}`;
    this.pipes.set(path, stream);
    return literal(path);
  }

  lose(reason: string, { origin }: Frame): void {
    this.effects.push({ kind: "unknown", origin, reason });
  }

  mention(text: string, { origin }: Frame): void {
    if (!origin.script) this.texts.add(text);
  }

  include(path: Word, site: Site): Outcome | undefined {
    return followFile(this, path, site);
  }

  countScript(file: string): void {
    if (!this.scripts.has(file)) this.budget.followScript();
    this.scripts.add(file);
  }

  /** The real paths that a path may mean, where they are known. */
  locate(path: Word, { folders }: State): string[] {
    return folders.flatMap((folder) => keyOf(placeOf(under(folder, path), this.files).real) ?? []);
  }

  private touch(kind: PathEffect["kind"], write: Write, { state, frame }: Site, program?: string): PathEffect[] {
    if (frame.remote || write.path.length === 0 || this.pipes.has(textOf(write.path) ?? "")) return [];
    return state.folders.flatMap((folder) => {
      const { path, real } = placeOf(under(folder, write.path), this.files, write.entry);
      const text = textOf(real);
      if (!write.entry && isSink(textOf(path) ?? "")) return [];
      const tree = write.tree === true && (text === undefined || this.files.kind(text) !== "file");
      const effect: PathEffect = { kind, origin: frame.origin, path, real, tree, program };
      this.effects.push(effect);
      return [effect];
    });
  }

  private remember(
    path: string,
    becomes: NonNullable<Write["becomes"]>,
    input: Stream | undefined,
    state: State,
  ): void {
    if ("linkTo" in becomes) {
      const linkTo = textOf(becomes.linkTo);
      if (linkTo !== undefined) this.files.put(path, { linkTo });
      return;
    }
    // `mv link new` makes `new` the link.
    const moved =
      "copyOf" in becomes
        ? textOf(placeOf(under(state.folders[0] ?? [], becomes.copyOf), this.files, true).real)
        : undefined;
    const linkTo = moved !== undefined && moved !== path ? this.files.linkTarget(moved) : undefined;
    if (linkTo !== undefined) {
      this.files.put(path, { linkTo });
      return;
    }
    const source: Stream | undefined = "copyOf" in becomes ? { file: becomes.copyOf } : input;
    const [copyOf] = source && "file" in source ? this.locate(source.file, state) : [];
    const added = source && "text" in source ? source.text : undefined;
    if ("input" in becomes && becomes.input === "append") {
      const copied = copyOf === undefined ? undefined : this.files.content(copyOf, LIMITS.scriptBytes);
      const before = this.files.content(path, LIMITS.scriptBytes) ?? [];
      this.files.put(path, { text: join(before, added ?? copied ?? join(hole("…"), "\n")) });
    } else if (added) this.files.put(path, { text: added });
    else if (copyOf !== undefined) this.files.put(path, { copyOf });
  }
}

/** A path that later clauses can name again. `"$tmp"` from mktemp is one, though we do not know its text. */
function keyOf(path: Word): string | undefined {
  return prefixOf(path).startsWith("/") && !mayBeMany(path) && !holesOf(path).some(({ oneLevel }) => oneLevel)
    ? flatten(path)
    : undefined;
}

/** Rules seldom name `cd` or `echo`, so their arguments are read only if one does. */
class LazyReading implements Reading {
  readonly program: Word;
  private whole: Reading | undefined;

  constructor(private readonly argv: readonly Word[]) {
    this.program = literal(baseName(textOf(argv[0]) ?? ""));
  }

  get options(): Reading["options"] {
    return this.read().options;
  }

  get positionals(): Reading["positionals"] {
    return this.read().positionals;
  }

  private read(): Reading {
    this.whole ??= readingOf(this.argv);
    return this.whole;
  }
}
