import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { CLI, scratchProject } from "../../support/scratch";

/** Bash that prints a digest of every name, mode and byte beneath some folders. */
export const digestOf = (folders: string): string =>
  `{ find ${folders} -printf '%p %y %m %l\\n' | sort; find ${folders} -type f -print0 | sort -z | xargs -0 cat; } | sha256sum`;

/** The fixture repository, with a way to run a script in a stage's sandbox. */
export function sandboxProject(files: object = {}, more: object = {}) {
  const project = scratchProject(files, { fixture: true });
  const env = {
    ...project.env,
    XDG_STATE_HOME: `${project.folder}/state`,
    XDG_CACHE_HOME: `${project.folder}/cache`,
    ...more,
  };
  const bare = (script: string): string =>
    execFileSync("bash", ["-c", script], { cwd: project.root, env, encoding: "utf8" });
  const start = (script: string, stage = "read-only") =>
    spawn(process.execPath, [CLI, "sandbox", "--stage", stage, "--", "bash", "-c", script], { cwd: project.root, env });
  const run = async (script: string, stage?: string, input = "") => {
    const child = start(script, stage);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { status, stdout, stderr };
  };
  return { ...project, env, bare, start, run, digest: () => bare(digestOf('. ../remote.git "$HOME"')) };
}
