import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { link } from "./link.mjs";
import { runInProcess } from "./run.mjs";
import { SAMPLE_FILES, SAMPLES } from "./samples.mjs";

/** Runs the samples through the hook, with each team of units a part of its own. Gives the teams that each group used. */
export function teamsUsedBySamples(teams) {
  const sources = link(teams, { firstIsCore: false });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "stagefence-samples-")));
  const [home, cwd] = [join(folder, "home"), join(folder, "project")];
  const teamsUsedBy = ({ stage, ...call }) => {
    const payload = { ...call, cwd, session_id: "talk", transcript_path: join(home, "talk.jsonl") };
    const env = { HOME: home, CLAUDE_PROJECT_DIR: cwd, STAGEFENCE_STAGE: stage };
    const { printed, loaded } = runInProcess(sources, payload, env);
    if (printed.includes("stagefence failed")) throw new Error(`The hook fails on a sample: ${printed}`);
    return loaded.map((part) => teams[part]);
  };
  try {
    for (const [path, content] of Object.entries(SAMPLE_FILES)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
    }
    const groups = Object.entries(SAMPLES).map(([name, calls]) => ({
      name,
      used: new Set(calls.flatMap(teamsUsedBy)),
    }));
    // A file tool must not load the whole shell for the few helpers that they share.
    const [core, shell] = groups;
    const fileCalls = Object.values(SAMPLES).flatMap((calls) => calls.filter(({ tool_name }) => tool_name !== "Bash"));
    for (const team of fileCalls.flatMap(teamsUsedBy)) if (shell.used.has(team)) core.used.add(team);
    return groups;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
