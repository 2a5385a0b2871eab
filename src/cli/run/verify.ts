import type { Fence } from "../../fence/fence";
import { bindingsOf } from "../../judge/layers";
import { withMemory } from "../../model/files";
import { isWithin, shownFrom } from "../../model/path";
import { mayChange } from "../../sandbox/plan/confinement";
import { differencesOf, isFetched, takeSnapshot } from "../../sandbox/run/snapshot";
import { checkoutOf } from "../../system/git-files";
import { counted, plain, UsageError } from "../output";

const MAX_LISTED = 50;

/** Notes what the checkout holds. The function that it gives compares, reports, and says whether all is well. */
export function startVerifying(fence: Fence): () => boolean {
  const { machine, root, stage, policy } = fence;
  const top = checkoutOf(root, machine);
  if (top === undefined) throw new UsageError("--verify needs a git repository.", "Run it in a checkout.");
  // The layers are taken now, since the run could change the files that they come from.
  const { layers } = bindingsOf({ cwd: root }, fence);
  const logs = [policy.log.folder, machine.env.STAGEFENCE_LOG_DIR, fence.install.state, fence.install.cache];
  const isOurs = (path: string, isFolder: boolean): boolean =>
    logs.some(
      (folder) =>
        folder &&
        (isFolder
          ? isWithin(folder, path) || isWithin(path, folder)
          : path.endsWith(".jsonl") && isWithin(path, folder)),
    );
  const before = takeSnapshot(top, machine);
  return () => {
    const setting = { ...fence, machine: withMemory(machine) };
    const all = differencesOf(before, takeSnapshot(top, machine));
    const isFolder = (path: string): boolean => machine.files.kind(path) === "folder";
    // A folder that came or went is told by the files in it.
    const strays = all
      .filter(({ path }, at) => !all[at + 1]?.path.startsWith(`${path}/`) && !isOurs(path, isFolder(path)))
      .filter((difference) => !mayChange(difference.path, layers, setting) && !isFetched(difference, top, machine));
    const rules = `the Edit rules of stage "${stage?.name}"`;
    const lines =
      strays.length === 0
        ? [`stagefence: verified. Nothing changed outside ${rules}.`]
        : [
            `stagefence: ${counted(strays.length, "change")} outside ${rules}:`,
            ...strays.slice(0, MAX_LISTED).map(({ path, change }) => `  ${change.padEnd(7)}  ${shownFrom(top, path)}`),
            ...(strays.length > MAX_LISTED ? [`  and ${strays.length - MAX_LISTED} more`] : []),
          ];
    process.stderr.write(`${lines.map(plain).join("\n")}\n`);
    return strays.length === 0;
  };
}
