import { statSync } from "node:fs";
import { lossesOf, projectLog } from "../../audit/log/losses";
import type { SetupFinding } from "../../hosts/setup/setup";
import type { Machine } from "../../model/files";
import type { LogSettings } from "../../policy/policy";
import { stateFolder } from "../../state/folders";

const WEEK_MILLISECONDS = 7 * 24 * 60 * 60 * 1000;

export function logFindings(machine: Machine, root: string, settings: LogSettings): SetupFinding[] {
  const since = Date.now() - WEEK_MILLISECONDS;
  const { unwritable, lossMarks } = lossesOf(projectLog(machine, root, settings), { since }, machine);
  if (unwritable !== undefined) {
    const message = "The audit log cannot be written, so no call is recorded.";
    const fix = "Make that folder writable, or choose another with XDG_STATE_HOME or the policy's log.folder.";
    return [{ kind: "log-unwritable", file: unwritable, message, fix }];
  }
  return lossMarks.slice(-1).map((file) => ({
    kind: "log-unwritable",
    file,
    message: "In the last week the hook could not write a record, so the audit log is incomplete.",
    fix: "Check that the disk has room, then delete this file.",
  }));
}

/** When the hook last logged a call of this project with that environment; 0 if it never did. */
function lastLogged(machine: Machine, root: string): number {
  const times = projectLog(machine, root, {}).files.map(
    (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0,
  );
  return Math.max(0, ...times);
}

/** The hook gets its environment from the client, whose settings or launcher may differ from this terminal's. */
export function stateFindings(terminal: Machine, hook: Machine, root: string): SetupFinding[] {
  const own = stateFolder(terminal, root);
  const elsewhere = (other: Machine, how: string): SetupFinding[] => [
    {
      kind: "state-elsewhere",
      message: `The hook ${how} ${stateFolder(other, root)}, but this terminal uses ${own}. It does not see a stage that is set here, and \`report\` misses its calls.`,
      fix: "Give XDG_STATE_HOME the same value in both, or set it in neither.",
    },
  ];
  if (stateFolder(hook, root) !== own) return elsewhere(hook, "is set to keep its state in");
  // A client that the desktop starts has not read the shell's profile.
  const bare = { ...terminal, env: { ...terminal.env, XDG_STATE_HOME: undefined } };
  const ranBare = stateFolder(bare, root) !== own && lastLogged(bare, root) > lastLogged(terminal, root);
  return ranBare ? elsewhere(bare, "last kept its state in") : [];
}
