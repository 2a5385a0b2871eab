import type { Mode } from "../../../model/verdict";
import type { Checked, Site } from "../../setup/setup";

/** What we rely on, and the release of Claude Code that brought it. */
const CLIENT_FEATURES: readonly { since: string; onlyEnforcing: boolean; without: string }[] = [
  {
    since: "2.1.49",
    onlyEnforcing: true,
    without: "it has no ConfigChange, so a change of settings can switch the hook off",
  },
  {
    since: "2.1.295",
    onlyEnforcing: true,
    without: "it ignores onFailure, so a hook that times out lets the call run",
  },
  {
    since: "2.1.332",
    onlyEnforcing: false,
    without: "it has no PreSkillShellCommand, so a skill's inline commands are not judged",
  },
];

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

export function checkVersion(mode: Mode | undefined, site: Site): Checked {
  const noted = (note: string): Checked => ({ findings: [], notes: [note] });
  const version = /\d+\.\d+\.\d+/.exec(site.run({ argv: ["claude", "--version"] }).stdout)?.[0];
  // An editor's extension or the Agent SDK brings its own client, so none on PATH is no fault.
  if (version === undefined) return noted("Claude Code's version was not checked: `claude --version` gave none.");
  const lacking = CLIENT_FEATURES.filter(
    ({ since, onlyEnforcing }) => isOlder(version, since) && !(onlyEnforcing && mode === "audit"),
  );
  const needed = lacking.at(-1)?.since;
  if (needed === undefined) return noted(`Claude Code ${version} has every event that the hook needs.`);
  const message = `Claude Code ${version} is too old: ${lacking.map(({ without }) => without).join("; ")}.`;
  const fix = `Update to ${needed} or later: \`claude update\`.`;
  return { findings: [{ kind: "client-too-old", message, fix }], notes: [] };
}

/**
 * `--init-only` fires SessionStart, if the settings load, and calls no model. A hook that ran leaves its code cache
 * behind, whether a file, the plugin or a person's own script started it.
 */
export function checkStart(site: Site): Checked {
  const failed = (message: string, fix: string): Checked => ({
    findings: [{ kind: "client-skips-hook", message, fix }],
    notes: [],
  });
  return site.withScratch((scratch) => {
    const env = { XDG_CACHE_HOME: `${scratch}/cache`, XDG_STATE_HOME: `${scratch}/state` };
    const { status, stderr } = site.run({
      argv: ["claude", "--init-only", "--settings", JSON.stringify({ env })],
      env,
    });
    if (site.machine.files.list(`${env.XDG_CACHE_HOME}/stagefence`).length > 0) {
      return { findings: [], notes: ["Claude Code started, loaded its settings and ran the hook."] };
    }
    if (status !== 0) {
      const cause = stderr.trim().split("\n")[0] || `exit status ${status}`;
      return failed(`\`claude --init-only\` failed (${cause}).`, "Put a current Claude Code on PATH.");
    }
    return failed(
      "Claude Code started here and did not run the hook.",
      "Run `stagefence init`, which registers it for SessionStart. If this stays, Claude Code skips a settings file: `claude doctor` says why.",
    );
  });
}
