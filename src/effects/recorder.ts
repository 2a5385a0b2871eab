import type { Effect, NetworkEffect, PathEffect, PushEffect, RunEffect } from "../model/effect";
import type { Environment, Machine } from "../model/files";
import { baseName, isStandardInput, repositoryRoot } from "../model/path";
import { flatten, literal, textOf, type Word } from "../model/word";
import { readingOf } from "../programs/invoke";
import type { Specs } from "../programs/spec/format";
import type { Invocation } from "../programs/spec/invocation";
import { Budget } from "../shell/budget";
import { type Analysis, denyOnly, type Frame, type Shell, type Stream } from "../shell/frame";
import { hintsOf } from "./code/hints";
import { Overlay } from "./overlay";
import { type Access, pathEffects, rememberWrite } from "./paths";
import { placeOf } from "./places";
import { withStates } from "./states";

/** Gathers the effects of one shell call. The shell walks the command, and reports to this. */
export class Recorder implements Analysis {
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
  mayBeStarved = false;
  private readonly scripts = new Set<string>();
  private readonly writes: { readonly effect: PathEffect; readonly entry: boolean | undefined }[] = [];

  constructor(
    readonly cwd: string,
    readonly machine: Machine,
    readonly teamSpecs: Specs,
  ) {
    this.files = new Overlay(machine.files);
    this.env = machine.env;
    this.home = machine.home;
  }

  get root(): string {
    return repositoryRoot(this.cwd, this.files) ?? this.cwd;
  }

  addCommand(argv: readonly Word[], role: "plumbing" | "foreign", shell: Shell): RunEffect {
    // A script whose path has a hole gets no name, so that a deny rule cannot take it for any program.
    const { options, positionals } = readingOf(argv);
    const reading = { program: literal(baseName(textOf(argv[0]) ?? "")), options, positionals };
    return this.addRun(argv, { role, reading, actions: [] }, withStates(shell), []);
  }

  /** Records a command, and the pushes and connections that it makes. */
  addRun(
    argv: readonly Word[],
    invocation: Invocation,
    { frame, state }: Shell,
    hints?: RunEffect["hints"],
  ): RunEffect {
    const { role, reading, actions, equivalents = [], canonical, publishes, rehearses, access, targets } = invocation;
    // zsh reads `cmd='git status'; $cmd` as one word, and finds no such program.
    const cannotRun = /^[^/\s]*\s[^/]*$/.test(textOf(argv[0]) ?? "");
    const { origin } = frame;
    const code: string[] = [];
    const acts: (PushEffect | NetworkEffect)[] = [];
    for (const action of actions) {
      if (action.kind === "code") code.push(flatten(action.text));
      if (action.kind === "push" || action.kind === "network") acts.push({ ...action, origin });
    }
    // A grant of the branch is enough for a push, whatever its host.
    const pushes = acts.filter(({ kind }) => kind === "push");
    const effect: RunEffect = {
      kind: "run",
      origin: frame.isSecondReading || cannotRun ? denyOnly(frame).origin : origin,
      argv,
      role,
      reading,
      equivalents: equivalents.map((words) => readingOf(words, this.teamSpecs)),
      canonical,
      variables: state.exported,
      hints: hints ?? hintsOf(argv, invocation, code),
      code: code.length > 0 ? code : undefined,
      amountsTo: invocation.onlyActs && acts.length > 0 ? (pushes.length > 0 ? pushes : acts) : undefined,
      publishes,
      rehearses,
      access,
      targets,
    };
    this.effects.push(effect, ...acts);
    return effect;
  }

  addConnection(host: Word, shell: Shell): void {
    this.effects.push({ kind: "network", origin: withStates(shell).frame.origin, host, plain: false });
  }

  read(path: Word, shell: Shell): void {
    for (const one of inEachFolder(shell)) this.access("read", { path }, one);
  }

  write(path: Word, shell: Shell, content?: { readonly stream: Stream | undefined; readonly append: boolean }): void {
    const becomes = { input: content?.append ? "append" : "replace" } as const;
    for (const one of inEachFolder(shell)) this.change({ path, becomes }, content?.stream, one);
  }

  /** Records a read or a write in one folder. */
  access(kind: PathEffect["kind"], access: Access, shell: Shell): PathEffect[] {
    const text = textOf(access.path);
    if (this.pipes.has(text ?? "") || (kind === "read" && isStandardInput(text))) return [];
    const found = pathEffects(kind, access, shell, this.files);
    for (const effect of found) this.effects.push(effect);
    return found;
  }

  /** Records a write in one folder, and lets later clauses of the call see what it leaves. */
  change(write: Access, input: Stream | undefined, shell: Shell): void {
    for (const effect of this.access("write", write, shell)) {
      this.diskMayDiffer = true;
      rememberWrite(effect.real, write, input, shell.state, this.files);
      const madeLink = this.files.hasNewLinks && this.files.linkTarget(flatten(effect.real)) !== undefined;
      this.writes.push({ effect, entry: write.entry || madeLink });
    }
  }

  /** In a pipeline, a background job or a loop, a write may go through a link that a later clause makes. */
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

  addUnknown(reason: string, { origin }: Frame): void {
    this.effects.push({ kind: "unknown", origin, reason });
  }

  addText(text: string, { origin }: Frame): void {
    if (!origin.script) this.texts.add(text);
  }

  countScript(file: string): void {
    if (!this.scripts.has(file)) this.budget.followScript();
    this.scripts.add(file);
  }
}

function inEachFolder({ state, frame }: Shell): Shell[] {
  if (state.folders.length === 1) return [withStates({ state, frame })];
  return state.folders.map((folder) => withStates({ state: { ...state, folders: [folder] }, frame }));
}
