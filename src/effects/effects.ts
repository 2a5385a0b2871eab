import type { Call, Intent } from "../model/call";
import type { Effect, Origin } from "../model/effect";
import { Fault } from "../model/fault";
import type { Machine } from "../model/files";
import { LIMITS } from "../model/limits";
import { literal } from "../model/word";
import type { Specs } from "../programs/spec";
import { under } from "../shell/folders";
import { type Frame, inputOf } from "../shell/frame";
import { syntaxFault } from "../shell/parse";
import { initialState } from "../shell/state";
import { inSubshell, walkText } from "../shell/walk";
import { Analysis } from "./analysis";
import { textHints } from "./hints";
import { placeOf } from "./places";

/** A `for` loop over more words than this is walked once, with a hole. */
const UNROLLED_PASSES = 64;

/** All that a call would do. Throws a `Fault` if its command does not parse or passes a limit. */
export function effectsOf(call: Call, machine: Machine, teamSpecs: Specs = {}): Effect[] {
  return call.intents.flatMap((intent) => effectsOfIntent(intent, call, machine, teamSpecs));
}

function effectsOfIntent(intent: Intent, call: Call, machine: Machine, teamSpecs: Specs): Effect[] {
  const origin: Origin = { clause: call.subject === "" ? call.tool : `${call.tool}(${call.subject})`, via: [] };
  switch (intent.kind) {
    case "shell":
      return shellEffects(checked(intent.command), call, new Analysis(call.cwd, machine, teamSpecs));
    case "powershell":
      return powerShellEffects(checked(intent.command));
    case "tool":
      return [{ kind: "tool", origin, name: intent.name, subject: intent.subject }];
    case "read":
    case "write": {
      const path = intent.path.replace(/^~(?=\/|$)/, () => machine.home);
      const place = placeOf(under(literal(call.cwd), literal(path)), machine.files);
      return [{ kind: intent.kind, origin, ...place, tree: false, tool: call.tool }];
    }
  }
}

function checked(command: string): string {
  if (command.includes("\0")) throw syntaxFault("it holds a NUL character");
  const mayBeTooLong = command.length * 3 > LIMITS.commandBytes;
  if (!mayBeTooLong || new TextEncoder().encode(command).length <= LIMITS.commandBytes) return command;
  throw new Fault(
    "limit",
    `The command passes the size limit of ${LIMITS.commandBytes >> 20} MB.`,
    "Put long text in a file with the Write tool, or split the call.",
  );
}

function shellEffects(command: string, call: Call, analysis: Analysis): Effect[] {
  const origin: Origin = { clause: command, via: [] };
  const frame: Frame = {
    outside: analysis,
    origin,
    source: { text: command, holes: [] },
    input: inputOf(undefined),
    process: { traps: [] },
    mayBeZsh: true,
    remote: false,
    depth: 0,
    unrolling: UNROLLED_PASSES,
    breaks: [],
    returns: [],
    active: [],
  };
  inSubshell(frame, (shell) => walkText(literal(command), initialState(literal(call.cwd)), shell));
  return [{ kind: "tool", origin, name: call.tool, texts: [command, ...analysis.texts] }, ...analysis.effects];
}

function powerShellEffects(command: string): Effect[] {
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
    },
    { kind: "unknown", origin: { ...origin, via: [{ name: "PowerShell" }] }, reason: "PowerShell is not analysed" },
  ];
}
