import type { Effect, PathEffect, RunEffect } from "../model/effect";
import type { Environment, Machine } from "../model/files";
import { isStandardInput, repositoryRoot } from "../model/path";
import { flatten, literal, textOf, type Word } from "../model/word";
import type { Specs } from "../programs/spec/format";
import { Budget } from "../shell/budget";
import type { Frame, Outcome, Outside, Site, Stream } from "../shell/frame";
import { LazyReading } from "./lazy-reading";
import { Overlay } from "./overlay";
import { pathEffects, rememberWrite, type Write } from "./paths";
import { placeOf } from "./places";
import { followFile } from "./scripts";
import { startProgram } from "./start";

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
  private readonly writes: { readonly effect: PathEffect; readonly entry: boolean | undefined }[] = [];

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
    if (!isStandardInput(textOf(path))) this.touch("read", { path }, site, program);
  }

  write(path: Word, site: Site, content?: { readonly stream: Stream | undefined; readonly append: boolean }): void {
    this.change({ path, becomes: { input: content?.append ? "append" : "replace" } }, content?.stream, site);
  }

  /** A write, which later clauses of the call then see. */
  change(write: Write, input: Stream | undefined, site: Site, program?: string): void {
    for (const effect of this.touch("write", write, site, program)) {
      this.diskMayDiffer = true;
      rememberWrite(effect.real, write, input, site.state, this.files);
      const madeLink = this.files.hasNewLinks && this.files.linkTarget(flatten(effect.real)) !== undefined;
      this.writes.push({ effect, entry: write.entry || madeLink });
    }
  }

  /** A link that is made later in the text may be there first: in a pipeline, a background job or a loop. */
  writesThroughLaterLinks(): PathEffect[] {
    return (this.files.hasNewLinks ? this.writes : []).flatMap(({ effect, entry }) => {
      const { real } = placeOf(effect.path, this.files, entry);
      return flatten(real) === flatten(effect.real) ? [] : [{ ...effect, real }];
    });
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

  private touch(kind: PathEffect["kind"], access: Write, site: Site, program?: string): PathEffect[] {
    if (this.pipes.has(textOf(access.path) ?? "")) return [];
    const found = pathEffects(kind, access, site, this.files, program);
    this.effects.push(...found);
    return found;
  }
}
