import { createRequire } from "node:module";
import { sanitise } from "../audit/redact/redact";
import type { HostEvent } from "../hosts/host";
import { modeOf } from "../judge/conclude";
import type { Decision } from "../judge/decision";
import type { LayerKind } from "../judge/layer";
import { printable } from "../model/printable";
import { fileRefusal, usePass } from "../state/passes";
import type { Fence } from "./fence";

type CallEvent = Extract<HostEvent, { kind: "call" }>;

const MAX_SHOWN = 200;

export interface Passage {
  readonly decision: Decision;
  /** The code with which the person let the call through. */
  readonly code?: string;
  /** A line for the person, on how to do that. */
  readonly offer?: string;
}

/** These are not one person's to waive. A host's settings may be an organisation's, and the host refuses the call anyway. */
const FIRM_LAYERS: readonly (LayerKind | undefined)[] = ["self-protection", "organisation", "settings"];

/** An unattended run has nobody to waive a refusal. */
function mayBeWaived({ verdict, mode, fault, layers, rulings }: Decision, fence: Fence): boolean {
  if (verdict !== "deny" || mode !== "enforce" || fault || layers.some(({ unattended }) => unattended)) return false;
  return !rulings.some(
    ({ verdict, layer }) =>
      verdict !== "allow" && modeOf(layer, fence) === "enforce" && FIRM_LAYERS.includes(layer?.kind),
  );
}

/** A shell call is its command, whatever description comes with it. Any other is all of its input. */
function digestOf({ call, input }: CallEvent): string {
  const isShell = call.intents.every(({ kind }) => kind === "shell" || kind === "powershell");
  const fields = isShell ? [] : Object.entries(input ?? {}).sort(([left], [right]) => (left < right ? -1 : 1));
  // Loading it takes 5 ms, which only a refused call should pay.
  const { createHash }: typeof import("node:crypto") = createRequire("/")("node:crypto");
  const identity = [call.conversation, call.agentType, call.cwd, call.tool, call.subject, call.intents, fields];
  return createHash("sha256").update(JSON.stringify(identity)).digest("hex");
}

/** Lets a refused call through if the person gave it a pass, and otherwise offers them one. */
export function withPass(decision: Decision, event: CallEvent, fence: Fence, time: number): Passage {
  const { conversation, tool, subject, id } = event.call;
  if (conversation === undefined || !mayBeWaived(decision, fence)) return { decision };
  const digest = digestOf(event);
  const used = usePass(fence.stateFolder, digest, id, time);
  if (used !== undefined) return { decision: { ...decision, verdict: "allow", message: "" }, code: used };
  const shown = printable(`${tool}(${sanitise(subject, MAX_SHOWN).text})`);
  const code = fileRefusal(fence.stateFolder, { digest, conversation, shown, time });
  const command = `${fence.host.stageCommand ?? "stagefence"} allow ${code}`;
  return { decision, offer: code && `stagefence: to let this call through once, type ${command}` };
}
