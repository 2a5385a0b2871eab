import type { CallContext } from "../model/call";
import { attempt, Fault } from "../model/fault";
import { printable } from "../model/printable";
import type { Policy } from "../policy/policy";
import { stateFolder } from "../state/folders";
import { grantPass } from "../state/passes";
import { saveConversationStage } from "../state/stage";
import { stageFor } from "./fence";
import { CHOOSERS, describeChoice, timeLeft } from "./stage";
import type { Visit } from "./visit";

const UNITS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const USAGE = "Type /stage, /stage NAME, /stage NAME 30m, /stage --clear or /stage allow CODE.";

/** `90s`, `30m`, `2h`, in milliseconds. Throws a `Fault` for any other text. */
export function parseDuration(text: string): number {
  const [, count, unit = ""] = /^(\d{1,5})\s*([smhd])(?:ec|in|r|our|ay)?(?:ond|ute)?s?$/i.exec(text) ?? [];
  const milliseconds = Number(count) * (UNITS[unit.toLowerCase()] ?? Number.NaN);
  if (milliseconds > 0) return milliseconds;
  throw new Fault("stage", `"${text}" is no length of time.`, "Write it as 90s, 30m or 2h.");
}

export function describePass({ shown }: { readonly shown: string }): string {
  return `Allowed once, within the hour: ${shown}\nTell the agent to make that call again.`;
}

/** Carries out a `/stage` that the person typed, and gives the answer for them. */
export function obey(words: readonly string[], caller: CallContext, visit: Visit): string {
  const answer = attempt(() => {
    if (!visit.policy) throw visit.fence;
    if (caller.conversation === undefined)
      throw new Fault("payload", "The client named no conversation.", "Use `stagefence stage`.");
    return carryOut(words, caller.conversation, visit.policy, visit);
  });
  const text = answer instanceof Fault ? `Nothing was changed. ${answer.message} ${answer.fix}` : answer;
  return printable(text, { "\n": "\n" });
}

function carryOut(words: readonly string[], conversation: string, policy: Policy, visit: Visit): string {
  const [name, ...rest] = words;
  const { time } = visit.request;
  const folder = stateFolder(visit.machine, policy.root);
  const isKeyword = (word: string): boolean => name === word && !policy.stageNames.includes(word);
  if (name === undefined) return `${describeStage(policy, visit)}\nStages: ${policy.stageNames.join(", ")}\n${USAGE}`;
  if (isKeyword("allow")) {
    if (rest.length !== 1) throw new Fault("stage", "/stage allow takes one code.", USAGE);
    return describePass(grantPass(folder, rest.join(), time, conversation));
  }
  if (name === "--clear" || isKeyword("clear")) {
    saveConversationStage(folder, conversation, undefined);
    return describeStage(policy, visit);
  }
  // Throws for a name that no stage has, before anything is saved.
  const stage = policy.stage(name).name;
  saveConversationStage(
    folder,
    conversation,
    stage,
    rest.length > 0 ? time + parseDuration(rest.join(" ")) : undefined,
  );
  return describeStage(policy, visit, stage);
}

function describeStage(policy: Policy, { options, machine, request }: Visit, wanted?: string): string {
  const chosen = stageFor(options, machine, policy);
  const lines = [`Stage: ${describeChoice(chosen)}`];
  if (chosen?.by === "conversation") {
    lines.push(
      `It holds in this conversation alone${chosen.until ? `, for ${timeLeft(chosen.until, request.time)}` : ""}.`,
    );
  } else if (chosen && wanted !== undefined) {
    lines.push(`"${wanted}" is saved for this conversation, but ${CHOOSERS[chosen.by]} overrides it.`);
  }
  if (request.flags.audit || policy.mode === "audit") lines.push("In audit mode, verdicts are only logged.");
  return lines.join("\n");
}
