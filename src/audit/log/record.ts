import type { Decision, Finding } from "../../judge/decision";
import type { Call } from "../../model/call";
import { commandName, type Effect } from "../../model/effect";
import { isWithin, parentOf } from "../../model/path";
import type { Mode, Verdict } from "../../model/verdict";
import { showWord } from "../../model/word";
import { BUILT_IN } from "../../policy/file/built-in";
import { type Alteration, sanitise } from "../redact/redact";

const MAX_SUBJECT = 4000;
const MAX_DETAIL = 500;
const MAX_NAME = 200;
const MAX_CHAIN = 20;

/** One line of the audit log. Released fields keep their names and meanings; docs/reference/audit-log.md describes them. */
export interface LogRecord {
  readonly version: 1;
  /** Empty only for a replayed call whose transcript gives no time. */
  readonly time: string;
  readonly host?: string;
  readonly user?: string;
  readonly machine?: string;
  /** A digest of the policy's text. */
  readonly policy?: string;
  readonly event?: string;
  readonly conversation?: string;
  readonly callId?: string;
  readonly agent?: string;
  readonly agentId?: string;
  readonly ancestors?: readonly string[];
  readonly stage?: string;
  readonly stageChosenBy?: string;
  readonly mode: Mode;
  /** Empty when the payload could not be read. */
  readonly tool: string;
  readonly subject: string;
  readonly altered?: readonly Alteration[];
  readonly verdict: Verdict;
  readonly approved?: boolean;
  readonly sandboxed?: boolean;
  /** The code with which a person let the call through. */
  readonly allowedOnce?: string;
  readonly layer?: string;
  readonly layerKind?: string;
  readonly basis?: string;
  readonly rule?: string;
  readonly action?: string;
  readonly clause?: string;
  readonly via?: readonly string[];
  readonly reason?: string;
  readonly fault?: string;
  readonly root?: string;
  readonly cwd?: string;
  readonly milliseconds?: number;
}

export interface JudgedCall {
  readonly root: string;
  /** Absent when the payload could not be read. */
  readonly call: Call | undefined;
  readonly event: string;
  readonly decision: Decision;
  readonly stageChosenBy?: string;
  readonly milliseconds: number;
}

/** Everything in it is bounded and free of known secrets, so it may be stored or shown. */
export function recordOf(judged: JudgedCall, time: string): LogRecord {
  const { root, call, event, decision, stageChosenBy, milliseconds } = judged;
  const { deciding, fault } = decision;
  const subject = sanitise(call?.subject ?? "", MAX_SUBJECT);
  // A clause lacks the context that gave a secret away (`echo SECRET | docker login`), so it inherits the findings.
  const detail = (text: string | undefined): string | undefined =>
    text ? sanitise(text, MAX_DETAIL, subject.secrets).text : undefined;
  const refusing = decision.verdict === "allow" ? undefined : deciding;
  return {
    version: 1,
    time,
    event: name(event),
    conversation: name(call?.conversation),
    callId: name(call?.id),
    agent: name(call?.agentType),
    agentId: name(call?.agentId),
    ancestors: chain(decision.ancestors),
    stage: name(decision.stage),
    stageChosenBy,
    mode: decision.mode,
    tool: name(call?.tool) ?? "",
    subject: subject.text,
    altered: subject.altered.length > 0 ? subject.altered : undefined,
    verdict: decision.verdict,
    approved: decision.approved || undefined,
    sandboxed: decision.sandboxed || undefined,
    layer: deciding?.layer?.name.slice(0, MAX_DETAIL),
    layerKind: deciding?.layer?.kind,
    basis: deciding?.basis,
    // A rule that a person wrote may quote a secret.
    rule: deciding?.rule?.source.file === BUILT_IN ? deciding.rule.text : detail(deciding?.rule?.text),
    action: detail(refusing && actionOf(refusing.effect, root)),
    clause: detail(refusing?.effect.origin.clause),
    via: chain(refusing?.effect.origin.via.map((wrapper) => detail(wrapper.name) ?? "") ?? []),
    reason: detail(fault?.message ?? (refusing && reasonOf(refusing))),
    fault: fault?.kind,
    root,
    cwd: call?.cwd.slice(0, MAX_SUBJECT),
    milliseconds: Math.round(milliseconds * 10) / 10,
  };
}

/** The effect without its particulars, so that like calls can be counted together: `git push`, `write src/`. */
function actionOf(effect: Effect, root: string): string {
  switch (effect.kind) {
    case "run":
      return commandName(effect.reading);
    case "read":
    case "write": {
      const path = showWord(effect.path);
      if (!isWithin(path, root)) return `${effect.kind} ${parentOf(path).replace(/\/?$/, "/")}`;
      return `${effect.kind} ${path.slice(root.length + 1).replace(/\/.*/s, "/") || "."}`;
    }
    case "push":
      return `push ${showWord(effect.branch)}`;
    case "network":
      return `reach ${showWord(effect.host)}`;
    case "tool":
      return effect.name;
    case "unknown":
      return effect.origin.clause.split(" ", 1)[0] ?? "";
  }
}

function reasonOf({ rule, reason, effect }: Finding): string | undefined {
  return rule?.reason ?? reason ?? (effect.kind === "unknown" ? effect.reason : undefined);
}

function name(text: string | undefined): string | undefined {
  return text ? text.slice(0, MAX_NAME) : undefined;
}

function chain(names: readonly string[]): string[] | undefined {
  return names.length > 0 ? names.slice(0, MAX_CHAIN).map((text) => text.slice(0, MAX_NAME)) : undefined;
}
