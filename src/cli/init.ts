import { type Command, Option } from "commander";
import { scopeFlag } from "../hosts/setup/setup";
import { resolvePath } from "../model/path";
import { examine } from "../setup/doctor/examine";
import { applyInit, type InitPlan, type InitRequest, planInit } from "../setup/init";
import { offersFor } from "../setup/offers";
import { allPacks, packsNotIn } from "../setup/policy";
import { shownPath } from "../setup/site";
import { printVerdict } from "./doctor/findings";
import { hostOption, invocation, type SetupOptions, scopeOf } from "./init/options";
import { colour, EXIT, plain, plainLines, print, printJson, table, warn } from "./output";

interface InitOptions extends SetupOptions {
  readonly audit?: boolean;
  readonly enforce?: boolean;
  readonly stage?: string;
  readonly pack?: readonly string[];
  readonly resident?: boolean;
  readonly statusLine?: boolean;
  readonly sandbox?: boolean;
  readonly ci?: boolean;
  readonly yes?: boolean;
}

const DONE = { created: "Created", updated: "Updated", unchanged: "Kept", removed: "Removed" };
const PLANNED = { created: "Would create", updated: "Would update", unchanged: "Would keep", removed: "Would remove" };

function requestOf(options: InitOptions): InitRequest {
  return {
    ...invocation(options),
    scope: scopeOf(options),
    platform: process.platform,
    hook: [process.execPath, `${__dirname}/hook.cjs`],
    mode: options.audit ? "audit" : options.enforce ? "enforce" : undefined,
    defaultStage: options.stage,
    packs: options.pack,
    ci: options.ci,
    sandbox: options.sandbox,
    resident: options.resident,
    statusLine: options.statusLine,
  };
}

function nextSteps({ root, policy, changes }: InitPlan, { machine, scope, host }: InitRequest): string[] {
  // A local install is not on PATH. Without `--no`, npx would look for the name on the registry if it were gone.
  const isLocal = machine.files.kind(resolvePath(root, "node_modules/.bin/stagefence")) !== undefined;
  const hostFlag = host === undefined ? "" : ` --host ${host}`;
  const again = `init${scopeFlag(scope)}${hostFlag}`;
  const packs = packsNotIn(changes[0]?.text ?? "").map(({ name }) => name);
  const steps = [
    ["check 'git -C . push'", "see how a command is judged"],
    [`doctor${hostFlag}`, "check that the hook holds"],
    ...(packs.length > 0 ? [[`${again} --pack NAME`, `add rules: ${packs.join(", ")}`]] : []),
    ...(policy.mode === "audit"
      ? [
          ["report", "see what would have been denied"],
          [`${again} --enforce`, "start blocking it"],
        ]
      : []),
  ];
  const program = isLocal ? "npx --no stagefence" : "stagefence";
  return table(
    steps.map(([args, purpose = ""]) => [colour.bold(`${program} ${args}`), purpose]),
    { indent: 2 },
  );
}

function changeLines({ changes }: InitPlan, request: InitRequest, verbs: typeof DONE): string[] {
  return changes.map(
    ({ action, path, purpose }) =>
      `${verbs[action]} ${colour.bold(plain(shownPath(path, request)))}: ${plain(purpose)}.`,
  );
}

/** An administrator hands these files to whatever manages the machines. */
function contentLines({ changes }: InitPlan): string[] {
  return changes.flatMap(({ path, text = "" }) => ["", colour.bold(plain(path)), plainLines(text.trimEnd())]);
}

function report(plan: InitPlan, request: InitRequest, { json, dryRun = false }: InitOptions): void {
  const { policy, changes, warnings } = plan;
  const showsText = dryRun && request.scope === "managed";
  if (json) {
    const files = changes.map(({ path, action, text }) => ({ path, action, text: showsText ? text : undefined }));
    const defaultStage = policy.defaultStage ?? null;
    printJson({ mode: policy.mode, defaultStage, dryRun, files, warnings, nextSteps: plan.nextSteps });
    return;
  }
  if (dryRun)
    print(...changeLines(plan, request, PLANNED), "Nothing was written.", ...(showsText ? contentLines(plan) : []));
  else
    print(
      ...changeLines(plan, request, DONE),
      ...plan.nextSteps.map(plain),
      "",
      "Try next:",
      ...nextSteps(plan, request),
    );
  for (const warning of warnings) warn(warning);
}

async function initByQuestions(request: InitRequest, draft: InitPlan): Promise<void> {
  const { interview } = await import("./init/questions");
  const describe = (plan: InitPlan): string[] => changeLines(plan, request, PLANNED);
  const plan = await interview(request, offersFor(request, draft), planInit, describe);
  if (!plan) {
    process.exitCode = EXIT.finding;
    return;
  }
  applyInit(plan);
  printVerdict(await examine(request), (path) => plain(shownPath(path, request)));
  print(...plan.nextSteps.map(plain), "", "Try next:", ...nextSteps(plan, request));
  for (const warning of plan.hostWarnings) warn(warning);
}

async function init(options: InitOptions): Promise<void> {
  const request = requestOf(options);
  const plan = planInit(request);
  const isAttended = process.stdin.isTTY && process.stdout.isTTY && !process.env.CI;
  if (isAttended && !options.yes && !options.json && !options.dryRun && !options.managed) {
    return initByQuestions(request, plan);
  }
  // Every user's client must be able to read these files, whatever root's umask is.
  if (options.managed) process.umask(0o022);
  if (!options.dryRun) applyInit(plan);
  report(plan, request, options);
}

export function register(program: Command): void {
  const packs = allPacks().map(({ name }) => name);
  program
    .command("init")
    .description("register the hook, and write a starter policy if there is none")
    .addOption(new Option("--audit", "only log what would be denied").conflicts("enforce"))
    .option("--enforce", "block what the policy denies (the default for a new policy)")
    .option("--stage <name>", "set the policy's default stage")
    .option("--pack <names...>", `add rule packs to the policy: ${packs.join(", ")}`)
    .option("--sandbox", "run what no rule grants in a sandbox (the default for a new policy, where it works)")
    .option("--no-sandbox", "refuse it instead")
    .option("--resident", "answer from a server that Claude Code keeps running, which is much faster")
    .option("--no-resident", "go back to starting the hook for each call")
    .option("--status-line", "show the stage in Claude Code's status line, unless it has one")
    .addOption(hostOption())
    .addOption(new Option("--user", "for all your projects: ~/.claude/settings.json").conflicts("local"))
    .option("--local", "for you alone: .claude/settings.local.json")
    .addOption(
      new Option("--managed", "for every user of this machine; with --dry-run, print the files").conflicts([
        "user",
        "local",
        "audit",
        "enforce",
        "stage",
        "sandbox",
        "statusLine",
      ]),
    )
    .addOption(
      new Option("--ci", "also write a GitHub workflow that reviews pull requests").conflicts(["user", "managed"]),
    )
    .option("-y, --yes", "ask no questions, even in a terminal")
    .option("--dry-run", "say what would change, and write nothing")
    .option("--json", "print the result as JSON")
    .action(init);
}
