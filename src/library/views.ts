// Our own types are free to change, so the library hands out plain copies.

import type { Decision } from "../judge/decision";
import type { Effect } from "../model/effect";
import { showWord } from "../model/word";
import type * as api from "./api";

export function effectView(effect: Effect): api.Effect {
  const origin = { clause: effect.origin.clause, via: effect.origin.via.map((wrapper) => wrapper.name) };
  switch (effect.kind) {
    case "run":
      return { kind: "run", argv: effect.argv.map(showWord), ...origin };
    case "read":
    case "write":
      return { kind: effect.kind, path: showWord(effect.path), ...origin };
    case "tool":
      return { kind: "tool", name: effect.name, subject: effect.subject, ...origin };
    case "unknown":
      return { kind: "unknown", reason: effect.reason, ...origin };
  }
}

export function decisionView({ verdict, mode, approved, message, deciding, fault }: Decision): api.Decision {
  const effect = deciding && effectView(deciding.effect);
  return { verdict, mode, approved, message, effect, rule: deciding?.rule?.text, layer: deciding?.layer?.name, fault };
}
