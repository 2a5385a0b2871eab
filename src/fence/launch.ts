import { type Launch, planLaunch } from "../hosts/claude-code/launch/launch";
import { Fault } from "../model/fault";
import { realPath } from "../model/path";
import type { Fence } from "./fence";

/** What to add to a client that starts in `cwd`, so that the hook beside this bundle holds it to the fence's stage. */
export function launchFrom({ stage, mode, policy, machine }: Fence, cwd: string): Launch | undefined {
  if (stage === undefined) {
    throw new Fault("stage", "No stage is chosen.", `Choose one of: ${policy.stageNames.join(", ")}.`);
  }
  const hook = `${__dirname}/hook.cjs`;
  if (machine.files.kind(hook) !== "file") {
    throw new Fault("internal", `The hook is not at ${hook}.`, "Install stagefence again, and keep it out of bundles.");
  }
  const real = (path: string): string => realPath(path, machine.files) ?? path;
  return planLaunch({ stage, mode, hook: [process.execPath, hook], root: real(policy.root), cwd: real(cwd) });
}
