import type { Fence } from "../fence/fence";
import { hookArguments } from "../fence/launch";
import { isPinned } from "../fence/pin/pin";
import type { HookFlags } from "../hosts/host";
import type { ClientLaunch } from "../hosts/launchers";
import type { Environment } from "../model/files";
import { callFor } from "../rules/calls";
import { sandboxTrial } from "../setup/sandbox";
import { siteOf } from "../setup/site";
import { replaceFile } from "../system/write";
import { type Ending, runChild } from "./run/child";

function searchesWeb(fence: Fence): boolean {
  const { verdict, mode } = fence.decide(callFor("WebSearch", "", { cwd: fence.start }));
  return verdict === "allow" || mode === "audit";
}

/** Runs a client other than Claude Code, held to a stage. Throws before it starts if the stage would not hold. */
export async function runOtherClient(
  { launcher, program, args }: ClientLaunch,
  fence: Fence,
  options: HookFlags & { readonly stage: string },
  env: Environment,
): Promise<Ending> {
  const { machine, start: cwd, root, mode, stateFolder } = fence;
  const start = await launcher(
    {
      program,
      args,
      cwd,
      mode,
      stage: options.stage,
      hook: [process.execPath, `${__dirname}/hook.cjs`],
      hookFlags: hookArguments(options, fence),
      distrustsWorkTree: isPinned(options),
      searchesWeb: searchesWeb(fence),
      keep(name, text) {
        replaceFile(`${stateFolder}/launch/${name}`, text);
        return `${stateFolder}/launch/${name}`;
      },
    },
    siteOf({ machine: { ...machine, env }, cwd, sandboxTrial: sandboxTrial(__dirname) }, root),
  );
  return runChild(start.argv, { ...env, ...start.env });
}
