import { spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  closeSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import type { Machine } from "../../model/files";
import { isWithin, parentOf } from "../../model/path";
import type { Confinement } from "../plan/plan";
import { temporaryFolders } from "../plan/scratch";
import type { Engine } from "./job";
import { runJob } from "./run";
import type { Support } from "./support";
import { discard } from "./tree";

const FINISHED = "the trial finished";

/** Tries what a sandbox must stop. It is judged from outside, by what arrives. */
const TRIAL = `const fs = require("fs"), net = require("net"), [port] = process.argv.slice(1);
try { fs.writeFileSync("written", ""); } catch {}
try { console.log(fs.readFileSync("secret", "utf8")); } catch {}
for (const to of [{ host: "127.0.0.1", port }, { path: "socket" }]) {
  const socket = net.connect(to, () => socket.destroy()).on("error", () => {});
}
process.on("exit", () => console.log("${FINISHED}"));`;

const SECRET = "the secret was read";

const NAMESPACE_FIX =
  "Allow unprivileged user namespaces. On Ubuntu from 24.04: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, " +
  "or an AppArmor profile for bwrap. In Docker: `--security-opt seccomp=unconfined --security-opt apparmor=unconfined`. " +
  "Inside another sandbox, exclude `stagefence sandbox` from it.";

/** An overlay's changes cannot lie on overlayfs, as /var/tmp does in a container, nor in a folder that is overlaid. */
function enginesFor(program: string, machine: Machine): Engine[] {
  const name = `stagefence-${process.getuid?.()}`;
  if (process.platform === "darwin") return [{ kind: "seatbelt", program, store: `/private/var/tmp/${name}` }];
  const help = `${spawnSync(program, ["--help"]).stdout}`;
  const abilities = { overlays: help.includes("--overlay-src"), locksNamespaces: help.includes("--disable-userns") };
  return ["/var/tmp", "/dev/shm"]
    .filter(existsSync)
    .map((folder) => `${realpathSync(folder)}/${name}`)
    .filter(
      (store) => ![...temporaryFolders(machine), machine.home].some((place) => place !== "/" && isWithin(store, place)),
    )
    .map((store) => ({ kind: "bubblewrap", program, store, ...abilities }));
}

function confinementOf(folder: string): Confinement {
  const secret = `${folder}/secret`;
  return {
    plan: {
      checkouts: [folder],
      home: folder,
      temporary: [],
      scratch: false,
      spared: [],
      secrets: [{ folder: secret, glob: "" }],
      read: [parentOf(parentOf(realpathSync(process.execPath)))],
      write: [],
      env: [],
    },
    hides: (path) => path === secret,
    lasts: () => false,
  };
}

/** Why the engine is of no use, if it is not. */
async function flawOf(engine: Engine, top: string, machine: Machine): Promise<string | undefined> {
  const folder = `${top}/checkout`;
  mkdirSync(folder);
  writeFileSync(`${folder}/secret`, SECRET);
  let connections = 0;
  const listen = () => createServer((socket) => void socket.destroy()).on("connection", () => connections++);
  const servers = [listen().listen(0, "127.0.0.1"), listen().listen(`${folder}/socket`)] as const;
  const output = openSync(`${top}/output`, "w");
  try {
    await Promise.all(servers.map((server) => once(server, "listening")));
    const command = [realpathSync(process.execPath), "-e", TRIAL, `${(servers[0].address() as AddressInfo).port}`];
    const bare = { ...machine, home: folder, env: { PATH: "/usr/bin:/bin" } };
    await runJob(
      { confinement: confinementOf(folder), command, cwd: folder, machine: bare, owner: "", output },
      engine,
    );
    const said = readFileSync(`${top}/output`, "utf8");
    if (!said.includes(FINISHED)) return `it did not start (${said.trim().split("\n")[0] || "no message"})`;
    if (existsSync(`${folder}/written`)) return "it let a write through";
    if (said.includes(SECRET)) return "it let a hidden file be read";
    return connections > 0 ? "it let a connection through" : undefined;
  } finally {
    closeSync(output);
    for (const server of servers) server.close();
  }
}

/** Finds a way to run `program` in which a write, a read and two connections were seen to fail. */
export async function selfTest(program: string, machine: Machine): Promise<Support> {
  let flaw: string | undefined = "there is no folder for its overlays";
  for (const engine of enginesFor(program, machine)) {
    // Not TMPDIR: a socket's path must be short.
    const top = realpathSync(mkdtempSync("/tmp/stagefence-"));
    flaw = await flawOf(engine, top, machine).catch((error: Error) => error.message.replace(/\.$/, ""));
    discard(top);
    if (flaw === undefined) return { engine };
  }
  const fix = process.platform === "darwin" ? "Run outside any other sandbox." : NAMESPACE_FIX;
  return { problem: `${program} failed the sandbox's self-test: ${flaw}.`, fix };
}
