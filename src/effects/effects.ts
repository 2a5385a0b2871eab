import type { Call, Intent } from "../model/call";
import type { Effect, NetworkEffect, Origin, Sweep } from "../model/effect";
import type { Machine } from "../model/files";
import { withHome } from "../model/path";
import { hole, literal } from "../model/word";
import { globsOfTypes } from "../programs/search/grep";
import type { Specs } from "../programs/spec/format";
import { powerShellEffects, shellEffects } from "./commands";
import { Overlay } from "./overlay";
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
    case "tool": {
      const { name, subject } = intent;
      return [
        { kind: "tool", origin, name, subject },
        ...(name === "WebFetch" ? [fetchOf(subject ?? "", origin)] : []),
      ];
    }
    case "unknown":
      return [{ kind: "unknown", origin, reason: intent.reason }];
    case "read":
    case "write": {
      const path = withHome(intent.path, machine.home);
      const place = placeOf(literal(path.startsWith("/") ? path : `${call.cwd}/${path}`), new Overlay(machine.files));
      const sweep = intent.kind === "read" && intent.search ? sweepOf(intent.search) : undefined;
      return [{ kind: intent.kind, origin, ...place, tree: false, tool: call.tool, sweep }];
    }
  }
}

function fetchOf(url: string, origin: Origin): NetworkEffect {
  const host = URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : "";
  return { kind: "network", origin, host: host === "" ? hole(url) : literal(host), plain: true };
}

/** The Grep tool runs `rg --hidden`, with one `--glob` for each pattern. Commas and blanks part them, outside braces. */
function sweepOf({ glob = "", type = "", readsIgnored = false }): Sweep {
  const patterns = glob.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [];
  const negated = patterns.filter((pattern) => pattern.startsWith("!"));
  const include = patterns.filter((pattern) => !negated.includes(pattern));
  // The last pattern that matches wins, so one that a later pattern may undo leaves nothing out.
  const last = patterns.slice(patterns.findLastIndex((pattern) => include.includes(pattern)) + 1);
  const exclude = [".git/", ...last.map((pattern) => pattern.slice(1))];
  const isTyped = include.length === 0;
  // A glob beats an ignore file, and a type does not.
  return {
    include: isTyped ? globsOfTypes([type]) : include,
    exclude,
    skipsIgnored: !readsIgnored,
    skipsHidden: false,
    skipsFirst: isTyped,
  };
}
