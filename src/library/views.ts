// Our own types are free to change, so the library hands out plain copies.

import type { Decision } from "../judge/decision";
import type { Effect } from "../model/effect";
import { showWord } from "../model/word";
import type * as api from "./api";

export function effectView(effect: Effect): api.Effect | api.RemoteEffect {
  const origin = { clause: effect.origin.clause, via: effect.origin.via.map((wrapper) => wrapper.name) };
  switch (effect.kind) {
    case "run":
      return { kind: "run", argv: effect.argv.map(showWord), ...origin };
    case "read":
    case "write":
      return { kind: effect.kind, path: showWord(effect.path), ...origin };
    case "push":
      return { kind: "push", branch: showWord(effect.branch), deletes: effect.deletes, ...origin };
    case "network":
      return { kind: "network", host: showWord(effect.host), ...origin };
    case "tool":
      return { kind: "tool", name: effect.name, subject: effect.subject, ...origin };
    case "unknown":
      return { kind: "unknown", reason: effect.reason, ...origin };
  }
}

export function isLocal(view: api.Effect | api.RemoteEffect): view is api.Effect {
  return view.kind !== "push" && view.kind !== "network";
}

export function decisionView({ verdict, mode, approved, message, deciding, fault, sandboxed }: Decision): api.Decision {
  const view = deciding && effectView(deciding.effect);
  const effect = view && !isLocal(view) ? { remote: view } : { effect: view };
  return {
    verdict,
    mode,
    approved,
    ...(sandboxed && { sandboxed }),
    message,
    ...effect,
    rule: deciding?.rule?.text,
    layer: deciding?.layer?.name,
    fault,
  };
}
