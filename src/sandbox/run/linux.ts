import { spawnSync } from "node:child_process";
import { closeSync, fstatSync, openSync, readFileSync, realpathSync } from "node:fs";
import { quote } from "shell-quote";
import { gitDirectories } from "../../git/repository";
import { type Files, withMemory } from "../../model/files";
import { foldersUpFrom, isWithin, parentOf } from "../../model/path";
import { type Bubblewrap, bubblewrapCommand, type Cell, type Mask } from "../plan/bubblewrap";
import { type Layout, layoutOf, shows } from "../plan/layout";
import { type Change, changesOf, flattened } from "./changes";
import { kill, runConfined } from "./child";
import { confinedEnvironment } from "./environment";
import { ignoredAmong } from "./ignored";
import { type Job, type Outcome, RUN_ARGUMENTS } from "./job";
import { findSecrets } from "./search";
import { settlementOf } from "./settle";
import { alone, openCall, shelfOf, stageAreas } from "./store";
import { discardLater, statOf } from "./tree";

/** Descriptor 4 tells a command that failed from a sandbox that did not start. */
const SAY_STARTED = "echo >&4; exec 4>&-";

const MAX_INDEX_BYTES = 4 << 20;

const LIST_MISSING = `xargs -0 sh -c 'for path; do [ -e "$path" ] || [ -L "$path" ] || printf "%s\\0" "$path"; done' sh`;

function mountPoints(): string[] {
  const unescaped = (field = ""): string =>
    field.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));
  return readFileSync("/proc/self/mountinfo", "utf8")
    .trim()
    .split("\n")
    .map((line) => unescaped(line.split(" ")[4]));
}

/** A socket refuses to connect through an overlay, but not through a read-only mount. */
function openSockets({ readOnly }: Layout): Mask[] {
  const paths = new Set(readFileSync("/proc/net/unix", "utf8").match(/(?<= )\/.*/g));
  return [...paths]
    .filter((path) => readOnly.some((folder) => isWithin(path, folder)) && statOf(path)?.isSocket())
    .map((path) => ({ path: realpathSync(path), isFolder: false }));
}

/** Root has no privileges in the sandbox. What it cannot reach there needs no mask, and cannot be given one. */
function isReachable(path: string): boolean {
  return foldersUpFrom(parentOf(path)).every((folder) => {
    const { uid, gid = -1, mode = 0 } = statOf(folder) ?? {};
    return (mode & (uid === process.getuid?.() ? 0o100 : process.getgroups?.().includes(gid) ? 0o010 : 0o001)) !== 0;
  });
}

/** Most secrets are untracked, which spares starting git. An index holds whole paths, unless it is packed or split. */
function mayBeTracked(paths: readonly string[], checkout: string, files: Files): readonly string[] {
  const { own } = gitDirectories(`${checkout}/.git`, files);
  const index = Buffer.from(files.bytes(`${own}/index`, MAX_INDEX_BYTES) ?? []);
  const isWhole = [2, 3].includes(index[7] ?? 0) && !files.list(own).some((name) => name.startsWith("sharedindex."));
  return isWhole ? paths.filter((path) => index.includes(path.slice(checkout.length + 1))) : paths;
}

/** `git diff` dies on a tracked file that it cannot open, unless the index says not to look. That change is dropped. */
function excuseMasks(masks: readonly Mask[], [checkout = "/"]: readonly string[], files: Files): string[] {
  const inside = masks.map(({ path }) => path).filter((path) => isWithin(path, checkout));
  const paths = inside.length > 0 ? mayBeTracked(inside, checkout, files) : [];
  if (paths.length === 0) return [];
  const git = quote(["git", "-C", checkout, "--literal-pathspecs"]);
  return [`{ ${git} ls-files -z -- ${quote(paths)} | ${git} update-index -z --assume-unchanged --stdin; } 2>/dev/null`];
}

/** An overlay marks such a folder with an extended attribute, which Node cannot read. So a second look is taken inside. */
function remadeAmong(changes: readonly Change[], cell: Cell, engine: Bubblewrap): Set<Change> {
  const folders = changes.filter(({ witness }) => witness !== undefined);
  if (folders.length === 0) return new Set();
  const [program = "", ...args] = bubblewrapCommand({ ...cell, masks: [], cwd: "/" }, engine, [
    "/bin/sh",
    "-c",
    LIST_MISSING,
  ]);
  // Only the system's own tools run here, since nothing is masked.
  const look = spawnSync(program, args, {
    input: folders.map(({ witness }) => `${witness}\0`).join(""),
    env: { PATH: "/usr/bin:/bin" },
    stdio: ["pipe", "pipe", "ignore", "pipe"],
    maxBuffer: 1 << 30,
  });
  const missing = new Set(`${look.stdout}`.split("\0"));
  // One that the real disk has lost meanwhile proves nothing.
  const wasRemoved = (witness: string): boolean => {
    const keptIn = ({ path, kept }: Cell["areas"][number]): boolean =>
      isWithin(witness, path) && statOf(kept + witness.slice(path.length)) !== undefined;
    return missing.has(witness) && (statOf(witness) !== undefined || cell.areas.some(keptIn));
  };
  return new Set(folders.filter(({ witness = "" }) => wasRemoved(witness)));
}

function settle(cell: Cell, engine: Bubblewrap, job: Job): Pick<Outcome, "dropped" | "failures"> {
  const { plan, lasts } = job.confinement;
  const changed = cell.areas.map((area) => ({ area, changes: changesOf(area) }));
  const all = changed.flatMap(({ changes }) => changes);
  const fates = {
    // bubblewrap makes a stand-in for a masked file that has vanished since it was found.
    lasts: (path: string) => lasts(path) && !cell.masks.some((mask) => mask.path === path),
    ignored: ignoredAmong(all, plan, withMemory(job.machine)),
    remade: remadeAmong(flattened(all), cell, engine),
  };
  const settlements = changed.map(({ area, changes }) => settlementOf(area, changes, fates));
  const failures: string[] = [];
  for (const { path, run } of settlements.flatMap(({ steps }) => steps)) {
    try {
      run();
    } catch (error) {
      failures.push(`${path}: ${(error as NodeJS.ErrnoException).code ?? (error as Error).message}`);
    }
  }
  return { dropped: settlements.flatMap(({ dropped }) => dropped), failures };
}

export async function runInBubblewrap(job: Job, engine: Bubblewrap): Promise<Outcome> {
  const { confinement, cwd, machine } = job;
  const { plan } = confinement;
  const layout = layoutOf(plan, cwd, mountPoints(), machine);
  const secrets = findSecrets(confinement, machine.files).filter(({ path }) => shows(layout, path));
  const sockets = openSockets(layout).filter((socket) => !secrets.some(({ path }) => isWithin(socket.path, path)));
  const call = openCall(engine.store);
  const [info, started] = [openSync(`${call}/info`, "w"), openSync(`${call}/started`, "w")];
  let isQuiet = true;
  try {
    const cell: Cell = {
      ...layout,
      areas: stageAreas(layout.areas, call, shelfOf(engine.store, job.owner), engine),
      masks: [...secrets, ...sockets].filter(({ path }) => isReachable(path)),
      cwd,
      uid: process.getuid?.() ?? 0,
      gid: process.getgid?.() ?? 0,
    };
    const script = [SAY_STARTED, ...excuseMasks(secrets, plan.checkouts, machine.files), RUN_ARGUMENTS].join("\n");
    const { status, wasKilled } = await runConfined({
      argv: bubblewrapCommand(cell, engine, ["/bin/sh", "-c", script, "sh", ...job.command]),
      env: confinedEnvironment(machine.env, plan.env),
      folder: call,
      more: [info, started],
      output: job.output,
      stop: (pid) => kill(Number(/"child-pid": *(\d+)/.exec(readFileSync(`${call}/info`, "utf8"))?.[1] ?? pid)),
    });
    // Its processes may still be writing, so the folder is left for the next call to clear away.
    isQuiet = !wasKilled;
    if (wasKilled) return { status, started: true, dropped: [], failures: [] };
    if (fstatSync(started).size === 0) return { status, started: false, dropped: [], failures: [] };
    return { status, started: true, ...(await alone(engine.store, () => settle(cell, engine, job))) };
  } finally {
    for (const descriptor of [info, started]) closeSync(descriptor);
    if (isQuiet) discardLater(call);
  }
}
