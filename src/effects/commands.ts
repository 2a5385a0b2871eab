import type { Call } from "../model/call";
import type { Effect, Origin } from "../model/effect";
import { Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { LIMITS } from "../model/limits";
import { literal } from "../model/word";
import type { Specs } from "../programs/spec/format";
import { type Frame, inputOf } from "../shell/frame";
import { inSubshell, walkText } from "../shell/run/lists";
import { INTERPRETER } from "../shell/run/walk";
import { initialState } from "../shell/state";
import { syntaxFault } from "../shell/words/parse";
import { textHints } from "./code/hints";
import { Recorder } from "./recorder";
import { withoutRepeats } from "./repeats";
import { followFile } from "./scripts";
import { startProgram } from "./start";
import { withStates } from "./states";

/** A `for` loop over more words than this is walked once, with a hole. */
const UNROLLED_PASSES = 64;

export function shellEffects(command: string, call: Call, machine: Machine, teamSpecs: Specs): Effect[] {
  checkText(command);
  const recorder = new Recorder(call.cwd, machine, teamSpecs);
  const origin: Origin = { clause: command, via: [] };
  const frame: Frame = {
    analysis: recorder,
    programs: {
      start: (argv, shell) => startProgram(recorder, argv, shell),
      include: (path, shell) => followFile(recorder, path, shell),
    },
    interpreter: INTERPRETER,
    origin,
    source: { text: command, holes: [] },
    input: inputOf(undefined),
    process: { traps: [], exits: [] },
    dialect: "zsh",
    remote: false,
    isHeard: false,
    isSecondReading: false,
    call: undefined,
    depth: 0,
    unrolling: UNROLLED_PASSES,
    breaks: [],
    returns: [],
    active: [],
  };
  const state = initialState(literal(call.cwd));
  inSubshell({ state, frame }, (inner) => walkText(literal(command), state, inner));
  return [
    {
      kind: "tool",
      origin: withStates({ state, frame }).frame.origin,
      name: call.tool,
      texts: [command, ...recorder.texts],
    },
    ...withoutRepeats([...recorder.effects, ...recorder.writesThroughLaterLinks()]),
  ];
}

export function powerShellEffects(command: string): Effect[] {
  checkText(command);
  const origin: Origin = { clause: command, via: [] };
  const program = literal("PowerShell");
  return [
    { kind: "tool", origin, name: "PowerShell", subject: command },
    {
      kind: "run",
      origin: { ...origin, denyOnly: true },
      argv: [program],
      role: "foreign",
      reading: { program, options: [], positionals: [] },
      equivalents: [],
      variables: [],
      hints: textHints(command),
      code: [command],
    },
    { kind: "unknown", origin: { ...origin, via: [{ name: "PowerShell" }] }, reason: "PowerShell is not analysed" },
  ];
}

function checkText(command: string): void {
  if (command.includes("\0")) throw syntaxFault("it holds a NUL character");
  // No UTF-16 unit takes more than three bytes.
  if (command.length * 3 <= LIMITS.commandBytes || new TextEncoder().encode(command).length <= LIMITS.commandBytes)
    return;
  throw new Fault(
    "limit",
    `The command passes the size limit of ${LIMITS.commandBytes >> 20} MB.`,
    "Put long text in a file with the Write tool, or split the call.",
  );
}
