// `stagefence sandbox`. It has a bundle of its own, since every confined command pays for its start.
import { realpathSync } from "node:fs";
import { openFence } from "../../fence/fence";
import { hostLayer } from "../../fence/sandbox/confine";
import { hostNamed } from "../../hosts/hosts";
import { bindingsOf } from "../../judge/layers";
import { asFault, Fault } from "../../model/fault";
import { type Machine, withMemory } from "../../model/files";
import { shownFrom, withTilde } from "../../model/path";
import { printable } from "../../model/printable";
import { confinementOf, limitsReading, stageOf } from "../../sandbox/plan/confinement";
import { type Line, readLine } from "../../sandbox/plan/line";
import type { Plan } from "../../sandbox/plan/plan";
import { layersOfStages } from "../../sandbox/plan/typed";
import { callersFolder, readCallerFile } from "../../sandbox/run/caller";
import { endWithClient } from "../../sandbox/run/client";
import type { Outcome } from "../../sandbox/run/job";
import { runJob } from "../../sandbox/run/run";
import { selfTest } from "../../sandbox/run/self-test";
import { discardUnused } from "../../sandbox/run/store";
import { forgetSupport, sandboxSupport } from "../../sandbox/run/support";
import { thisMachine } from "../../system/disk";
import { writeAll } from "../../system/stdio";

const USAGE = "Use it as: stagefence sandbox [--stage NAME] -- COMMAND…";
const MAX_LISTED = 8;

/** The command did not run. `env` and `timeout` say so with the same status. */
const NOT_RUN = 125;

function bindingFor({ stages, caller }: Line, here: Machine) {
  if (caller !== undefined) {
    const { host, options, env, caller: context } = readCallerFile(caller, here);
    const fence = openFence({ ...options, host: hostNamed(host), env, live: true });
    return { fence, layers: bindingsOf(context, fence).layers, owner: caller };
  }
  const fence = openFence({ cwd: process.cwd(), stage: stages[0] });
  const layers = layersOfStages(stages, fence);
  const names = layers.flatMap((layer) => stageOf(layer)?.name ?? []);
  if (names.length === 0) throw new Fault("stage", "No stage is chosen.", USAGE);
  return { fence, layers, owner: [fence.root, ...names].join(" ") };
}

/** A repository's data counts as one thing, and the checkout comes first. */
function noticesOf({ dropped, failures }: Outcome, { checkouts, home }: Plan): string[] {
  const show = (path: string): string => withTilde(shownFrom(checkouts[0], path.replace(/(\.git)\/.*/s, "$1")), home);
  const isOutside = (path: string): number => Number(/^[/~]/.test(path));
  const paths = [...new Set(dropped.map(show))].sort((left, right) => isOutside(left) - isOutside(right));
  const more = paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : "";
  const listed = `${paths.slice(0, MAX_LISTED).join(", ")}${more}`;
  return [
    ...(paths.length > 0 ? [`this ran in a sandbox, and its changes to these were dropped: ${listed}.`] : []),
    ...failures.slice(0, MAX_LISTED).map((failure) => `a change could not be saved: ${show(failure)}.`),
  ];
}

async function sandbox(args: readonly string[]): Promise<number> {
  const line = readLine(args);
  if (typeof line === "string") throw new Fault("payload", line, USAGE);
  const command = line.script === undefined ? args.slice(line.length) : ["bash", "-c", line.script];
  if (command.length === 0) throw new Fault("payload", "There is no command to run.", USAGE);
  const { fence, layers, owner } = bindingFor(line, thisMachine());
  const limiting = layers.find(limitsReading);
  if (limiting) {
    const cause = `${limiting.name} lets only some files be read, which a sandbox cannot hold a command to.`;
    throw new Fault("stage", cause, "Allow Read, and deny the files to hide.");
  }
  const support = sandboxSupport(fence.machine, fence.root);
  if ("problem" in support) throw new Fault("internal", support.problem, support.fix);
  const machine = withMemory(fence.machine);
  const confinement = confinementOf([...layers, hostLayer(fence.host, fence)], { ...fence, machine });
  // A person may mean a command to outlive their terminal, but an agent's belongs to its conversation.
  if (line.caller !== undefined) endWithClient();
  const outcome = await runJob({ confinement, command, cwd: realpathSync("."), machine, owner }, support.engine);
  if (!outcome.started) {
    forgetSupport(machine);
    throw new Fault("internal", "The sandbox did not start, so nothing ran.", "`stagefence doctor` names the fix.");
  }
  for (const notice of noticesOf(outcome, confinement.plan)) writeAll(2, `stagefence: ${printable(notice)}\n`);
  discardUnused(callersFolder(machine));
  return outcome.status === 0 && outcome.failures.length > 0 ? NOT_RUN : outcome.status;
}

/** Gives the exit status. */
export async function runSandbox(args: readonly string[]): Promise<number> {
  try {
    if (args[0] !== "--self-test") return await sandbox(args);
    writeAll(1, JSON.stringify(await selfTest(args[1] ?? "", thisMachine())));
    return 0;
  } catch (error) {
    const { kind, message, fix } = asFault(error);
    writeAll(2, `error: ${printable(message)}\n${printable(fix)}\n`);
    return kind === "internal" ? NOT_RUN : 2;
  }
}
