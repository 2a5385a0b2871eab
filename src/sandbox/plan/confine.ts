// The step after `decide`: a call that is refused only for want of a grant or of knowledge runs in the sandbox.
import { adviceOn } from "../../judge/advice";
import { conclude, modeOf, rulingsOn } from "../../judge/conclude";
import { decide } from "../../judge/decide";
import type { Decision, Finding } from "../../judge/decision";
import type { Layer } from "../../judge/layer";
import { probeFor } from "../../judge/probe";
import type { Setting } from "../../judge/setting";
import type { Call } from "../../model/call";
import type { Effect } from "../../model/effect";
import { realPath } from "../../model/path";
import { deniesByDefault, limitsReading, planOf, stageOf } from "./confinement";
import { lineStart, scriptArguments, typedArguments } from "./line";
import type { Plan } from "./plan";
import { isConfinable, needsOutside } from "./refusals";
import { confineParts, isLastCommand, thenChangeFolder, withLastCommand } from "./rewrite";
import { folderOf, holds, type Starter, stagesSuffice, typedLineIn } from "./typed";

/** What `confine` needs to know of the machine. Each function is only called for a call that it may confine. */
export interface Means {
  hostLayer(): Layer;
  starter(): Starter;
  /** Why no sandbox can start here. */
  problem(): string | undefined;
}

interface Case {
  readonly call: Call;
  readonly setting: Setting;
  readonly means: Means;
  readonly plan: Plan;
}

const SPLIT =
  "make two calls: one for the part that needs the network, and one for the rest, which then runs in a sandbox with none. Pass data in a file under /tmp.";

function effectsIn({ rulings }: Decision): Effect[] {
  return [...new Set(rulings.map(({ effect }) => effect))];
}

/** The refusals that stop the call. In audit mode, those that would. */
function refusalsIn({ rulings, mode }: Decision, setting: Setting): Finding[] {
  return rulings.filter(({ verdict, layer }) => verdict !== "allow" && modeOf(layer, setting) === mode);
}

function concludedFrom(rulings: readonly Finding[], decision: Decision, setting: Setting): Decision {
  return { ...decision, ...conclude(effectsIn(decision), decision.layers, rulings, setting) };
}

function judgeText(command: string, cwd: string, given: Case): Decision {
  const call: Call = { ...given.call, cwd, subject: command, intents: [{ kind: "shell", command }] };
  return decide(call, given.setting);
}

/** The first refusal that a sandbox cannot answer. */
function firmRefusal(decision: Decision, { plan, setting }: Case): Finding | undefined {
  const effects = effectsIn(decision);
  return refusalsIn(decision, setting).find((refusal) => !isConfinable(refusal, effects, plan, setting.machine.files));
}

/** The decision as that refusal alone explains it, since the others would not have stopped the call. */
function refusedFor(firm: Finding, decision: Decision, given: Case): Decision {
  const effects = effectsIn(decision);
  const { plan, setting } = given;
  const left = decision.rulings.filter(
    (ruling) => ruling.verdict === "allow" || !isConfinable(ruling, effects, plan, setting.machine.files),
  );
  const { verdict, message, findings, deciding = firm } = conclude(effects, decision.layers, left, setting);
  // An approved call would run bare, so a question must not stand in for a denial.
  if (verdict !== "deny" || decision.verdict !== "deny") return decision;
  const advice = adviceOn(deciding, findings, probeFor(decision.layers, given.call, setting));
  return advising({ ...decision, message, deciding }, advice);
}

/** Whether each refusal is of a `stagefence sandbox` command that confines enough. */
function isAllInside(decision: Decision, given: Case): boolean {
  const { setting, means } = given;
  if (decision.fault) return false;
  return refusalsIn(decision, setting).every(({ effect, basis }) => {
    const line = typedLineIn(effect, means.starter(), setting)?.line;
    const isGrantless = basis === "default" || basis === "opaque";
    return (
      isGrantless && line && effect.kind === "run" && holds(line, effect, decision.layers, means.starter(), setting)
    );
  });
}

function asSandboxed(decision: Decision, { setting }: Case): Decision {
  const refusals = refusalsIn(decision, setting);
  const inside = new Set(refusals.map(({ effect }) => effect));
  const rulings = decision.rulings.map(
    (ruling): Finding => (refusals.includes(ruling) ? { ...ruling, verdict: "allow" } : ruling),
  );
  const passed = concludedFrom(rulings, decision, setting);
  return {
    ...passed,
    approved: decision.mode === "enforce" && setting.stage?.unattended === true,
    findings: passed.findings.map((finding) =>
      inside.has(finding.effect) ? { ...finding, sandboxed: true } : finding,
    ),
    sandboxed: true,
  };
}

function advising(decision: Decision, advice: string): Decision {
  return { ...decision, message: `${decision.message.replace(/\nNext: .*$/s, "")}\nNext: ${advice}` };
}

/** The shortest start of a line that will pass: by the stages' names if they suffice, and by `stagefence` if that is ours. */
function typedStart(decision: Decision, { call, setting, means }: Case): string {
  const starter = means.starter();
  const { files, env } = setting.machine;
  const named = decision.layers.flatMap((layer) => stageOf(layer)?.name ?? []);
  const stages = [named.slice(-1), [...new Set(named)]].find((names) =>
    stagesSuffice(names, call.cwd, decision.layers, starter, setting),
  );
  const isOurs = (path = ""): boolean => realPath(path, files) === starter.cli;
  const onPath = (env.PATH ?? "").split(":").map((folder) => `${folder}/stagefence`);
  const installed = [starter.cli.replace(/\/stagefence\/dist\/cli\.cjs$/, "/.bin/stagefence")].find(isOurs);
  const program = isOurs(onPath.find((path) => files.kind(path))) ? "stagefence" : (installed ?? starter.cli);
  return lineStart([program], stages ? { stages } : { stages: [], caller: starter.caller });
}

/** Where the command leaves the shell, if that is known and is another folder that really exists. */
function finalFolder(command: string, given: Case): string | undefined {
  if (!/\b(?:cd|pushd|popd)\b/.test(command)) return undefined;
  const last = effectsIn(judgeText(withLastCommand(command), given.call.cwd, given)).filter(isLastCommand);
  const [folder, ...others] = new Set(last.map(folderOf));
  const isNew = folder !== undefined && others.length === 0 && folder !== given.call.cwd;
  return isNew && given.setting.machine.files.kind(folder) === "folder" ? folder : undefined;
}

/** The host's rules fire on the command as it was written. What one asks about runs, confined, once that is approved. */
function underHostRules(passed: Decision, judged: readonly Decision[], given: Case): Decision {
  const { call, setting, means, plan } = given;
  const effects = judged.flatMap(effectsIn);
  const layer = { ...means.hostLayer(), unattended: passed.layers.some(({ unattended }) => unattended) };
  const fired = rulingsOn(effects, [layer], setting, call.cwd).filter(
    (ruling) => ruling.verdict !== "allow" && !isConfinable(ruling, effects, plan, setting.machine.files),
  );
  if (!passed.sandboxed || fired.length === 0) return passed;
  const stopped = { ...concludedFrom([...passed.rulings, ...fired], passed, setting), approved: false };
  if (stopped.verdict === "ask") return stopped;
  return advising(
    { ...stopped, sandboxed: undefined, rewrite: undefined },
    "nothing in this call ran. Go on without it.",
  );
}

/** A call that starts the sandbox itself passes if that confines enough, and nothing inside is firmly refused. */
function checkTyped(decision: Decision, given: Case): Decision {
  const { call, setting, means } = given;
  const inside: Decision[] = [];
  for (const effect of effectsIn(decision)) {
    const inner = typedLineIn(effect, means.starter(), setting)?.inner;
    if (inner === undefined) continue;
    const judged = judgeText(inner, folderOf(effect) ?? call.cwd, given);
    inside.push(judged);
    // The agent has asked for a sandbox, so a command that is merely useless there may run.
    const isFirm = refusalsIn(judged, setting).some(({ basis }) => basis === "rule");
    const firm = isFirm ? firmRefusal(judged, given) : undefined;
    if (judged.fault || firm) return { ...(firm ? refusedFor(firm, judged, given) : judged), approved: false };
  }
  if (isAllInside(decision, given)) return underHostRules(asSandboxed(decision, given), [decision, ...inside], given);
  const start = typedStart(decision, given);
  return advising(decision, `start each such command with exactly \`${start} --\`, and set no variable before it.`);
}

/** The whole call goes in, so that its parts see each other's files, unless a granted part would not work there. */
function rewritten(command: string, decision: Decision, given: Case): Decision {
  const { call, setting, means } = given;
  const { node, cli, caller } = means.starter();
  const start = lineStart([node, cli], { stages: [], caller });
  const refused = refusalsIn(decision, setting).map(({ effect }) => effect);
  const isSplit = decision.rulings.some((ruling) => !refused.includes(ruling.effect) && needsOutside(ruling));
  const folder = isSplit ? undefined : finalFolder(command, given);
  const write = (begin: string, whole: (text: string) => string): string =>
    isSplit ? confineParts(command, refused, begin) : thenChangeFolder(`${begin} ${whole(command)}`, folder);
  const text = write(start, scriptArguments);
  if (isSplit && !isAllInside(judgeText(text, call.cwd, given), given)) return advising(decision, SPLIT);
  const refusal = (cause: string): Decision => {
    const line = write(typedStart(decision, given), typedArguments);
    return advising(decision, `it may run in a sandbox, but ${cause}. Make this call instead, exactly:\n${line}`);
  };
  const passed = asSandboxed(decision, given);
  return decision.mode === "audit" ? passed : { ...passed, rewrite: { command: text, refusal } };
}

export function confine(call: Call, decision: Decision, setting: Setting, means: Means): Decision {
  const strict = decision.layers.filter(deniesByDefault);
  const [intent, ...more] = call.intents;
  const refusing = strict.filter((layer) => refusalsIn(decision, setting).some((refusal) => refusal.layer === layer));
  const isWanted = refusing.length > 0 && refusing.every((layer) => setting.sandbox?.serves(layer));
  if (!isWanted || intent?.kind !== "shell" || more.length > 0 || decision.layers.some(limitsReading)) return decision;
  const given: Case = { call, setting, means, plan: planOf(decision.layers, setting) };
  const firm = firmRefusal(decision, given);
  if (firm) return refusedFor(firm, decision, given);
  const problem = means.problem();
  if (problem !== undefined) {
    return { ...decision, message: `${decision.message}\nThe sandbox would have run it, but ${problem}` };
  }
  const isTyped = effectsIn(decision).some((effect) => typedLineIn(effect, means.starter(), setting));
  return isTyped
    ? checkTyped(decision, given)
    : underHostRules(rewritten(intent.command, decision, given), [decision], given);
}
