import { closeSync, fstatSync, openSync } from "node:fs";
import { type Seatbelt, seatbeltCommand, seatbeltEnvironment } from "../plan/seatbelt";
import { kill, runConfined } from "./child";
import { confinedEnvironment } from "./environment";
import { type Job, type Outcome, RUN_ARGUMENTS } from "./job";
import { findRepositories, findSecrets } from "./search";
import { openCall, shelfOf } from "./store";
import { discardLater } from "./tree";

/** With no overlay there is nothing to settle: a write either lasts or fails. */
export async function runInSeatbelt(job: Job, engine: Seatbelt): Promise<Outcome> {
  const { confinement, machine } = job;
  const { plan } = confinement;
  const call = openCall(engine.store);
  const own = shelfOf(engine.store, job.owner);
  const started = openSync(`${call}/started`, "w");
  const found = {
    own,
    hidden: findSecrets(confinement, machine.files).map(({ path }) => path),
    repositories: findRepositories(plan, machine.files),
  };
  const script = `cd "$1" || exit; shift; echo >&3; exec 3>&-\n${RUN_ARGUMENTS}`;
  try {
    const { pid, status } = await runConfined({
      argv: seatbeltCommand(plan, found, engine, ["/bin/sh", "-c", script, "sh", job.cwd, ...job.command]),
      env: {
        ...confinedEnvironment(machine.env, plan.env),
        ...seatbeltEnvironment(own),
        ...(!plan.scratch && { TMPDIR: own }),
      },
      folder: call,
      more: [started],
      output: job.output,
      stop: (leader) => kill(-leader),
    });
    kill(-pid);
    return { status, started: fstatSync(started).size > 0, dropped: [], failures: [] };
  } finally {
    closeSync(started);
    discardLater(call);
  }
}
