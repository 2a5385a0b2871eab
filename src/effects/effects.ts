import type { Call, Intent } from "../model/call";
import type { Effect, Origin } from "../model/effect";
import type { Machine } from "../model/files";
import { withHome } from "../model/path";
import { literal } from "../model/word";
import type { Specs } from "../programs/spec/format";
import { powerShellEffects, shellEffects } from "./commands";
import { placeOf } from "./places";

/** All that a call would do. Throws a `Fault` if its command does not parse or passes a limit. */
export function effectsOf(call: Call, machine: Machine, teamSpecs: Specs = {}): Effect[] {
  return call.intents.flatMap((intent) => effectsOfIntent(intent, call, machine, teamSpecs));
}

function effectsOfIntent(intent: Intent, call: Call, machine: Machine, teamSpecs: Specs): Effect[] {
  const origin: Origin = { clause: call.subject === "" ? call.tool : `${call.tool}(${call.subject})`, via: [] };
  switch (intent.kind) {
    case "shell":
      return shellEffects(intent.command, call, machine, teamSpecs);
    case "powershell":
      return powerShellEffects(intent.command);
    case "tool":
      return [{ kind: "tool", origin, name: intent.name, subject: intent.subject }];
    case "unknown":
      return [{ kind: "unknown", origin, reason: intent.reason }];
    case "read":
    case "write": {
      const path = withHome(intent.path, machine.home);
      const place = placeOf(literal(path.startsWith("/") ? path : `${call.cwd}/${path}`), machine.files);
      return [{ kind: intent.kind, origin, ...place, tree: false, tool: call.tool }];
    }
  }
}
