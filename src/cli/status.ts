import { addAbortSignal } from "node:stream";
import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import * as z from "zod/mini";
import { timeLeft } from "../fence/stage";
import { attempt, Fault } from "../model/fault";
import { parseJson } from "../model/json";
import { refusalsSoFar } from "../state/conversation";
import { stateFolder } from "../state/folders";
import { thisMachine } from "../system/disk";
import { openProjectPolicy } from "./open";
import { counted, plain, print, printJson } from "./output";
import { choicesOf } from "./stage-choices";

/** A client writes its input at once. A pipe that stays open is somebody else's. */
const WAIT_MILLISECONDS = 1000;

/** What Claude Code sends to a status line. */
const INPUT = z.object({
  session_id: z.optional(z.string()),
  cwd: z.optional(z.string()),
  workspace: z.optional(z.object({ project_dir: z.optional(z.string()) })),
});

interface Status {
  readonly stage: string | null;
  readonly until: number | null;
  readonly mode: string;
  readonly refusals: number | null;
}

async function readInput(): Promise<z.output<typeof INPUT>> {
  if (process.stdin.isTTY) return {};
  const text = await readAll(addAbortSignal(AbortSignal.timeout(WAIT_MILLISECONDS), process.stdin)).catch(() => "");
  return INPUT.safeParse(parseJson(text)).data ?? {};
}

function statusOf(folder: string | undefined, conversation: string | undefined): Status {
  const machine = thisMachine();
  const policy = openProjectPolicy(machine, folder);
  const [chosen] = choicesOf(machine, policy, conversation);
  return {
    stage: chosen ? policy.stage(chosen.name).name : null,
    until: chosen?.until ?? null,
    mode: policy.mode,
    refusals: conversation === undefined ? null : refusalsSoFar(stateFolder(machine, policy.root), conversation),
  };
}

function lineOf({ stage, until, mode, refusals }: Status): string {
  return [
    `stagefence: ${stage ?? "no stage"}${until === null ? "" : ` for ${timeLeft(until, Date.now())}`}`,
    mode,
    ...(refusals === null ? [] : [counted(refusals, "refusal")]),
  ].join(" · ");
}

async function status(options: { readonly session?: string; readonly json?: boolean }): Promise<void> {
  const input = options.session === undefined ? await readInput() : {};
  const found = attempt(() => statusOf(input.workspace?.project_dir ?? input.cwd, options.session ?? input.session_id));
  if (options.json && found instanceof Fault) throw found;
  if (options.json) printJson(found);
  // A status line that fails is not shown, and this is when the person needs it most.
  else
    print(
      found instanceof Fault
        ? `stagefence: the ${found.kind === "stage" ? "stage" : "policy"} cannot be used; run stagefence doctor`
        : plain(lineOf(found)),
    );
}

export function register(program: Command): void {
  program
    .command("status")
    .description("print one line for the client's status line: the stage, the mode and refusals so far")
    .option("--session <id>", "the conversation, in place of the status line's input on stdin")
    .option("--json", "print the result as JSON")
    .action(status);
}
