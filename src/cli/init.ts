import { type Command, Option } from "commander";
import { scopeFlag } from "../hosts/setup/setup";
import { resolvePath } from "../model/path";
import { applyInit, type InitPlan, type InitRequest, planInit } from "../setup/init";
import { shownPath } from "../setup/site";
import { hostOption, invocation, type SetupOptions, scopeOf } from "./init/options";
import { colour, plain, print, printJson, warn } from "./output";

interface InitOptions extends SetupOptions {
  readonly audit?: boolean;
  readonly enforce?: boolean;
  readonly stage?: string;
  readonly resident?: boolean;
  readonly statusLine?: boolean;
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
    resident: options.resident,
    statusLine: options.statusLine,
  };
}

function nextSteps({ root, policy }: InitPlan, { machine, scope, host }: InitRequest): string[] {
  // A local install is not on PATH. Without `--no`, npx would look for the name on the registry if it were gone.
  const isLocal = machine.files.kind(resolvePath(root, "node_modules/.bin/stagefence")) !== undefined;
  const program = isLocal ? "npx --no stagefence" : "stagefence";
  const hostFlag = host === undefined ? "" : ` --host ${host}`;
  const step = (args: string, purpose: string): string =>
    `  ${colour.bold(`${program} ${args.padEnd(24)}`)} ${purpose}`;
  const steps = [
    step("check 'git -C . push'", "see how a command is judged"),
    step(`doctor${hostFlag}`, "check that the hook holds"),
  ];
  if (policy.mode === "enforce") return steps;
  return [
    ...steps,
    step("report", "see what would have been denied"),
    step(`init --enforce${scopeFlag(scope)}${hostFlag}`, "start blocking it"),
  ];
}

function changeLines({ changes }: InitPlan, request: InitRequest, verbs: typeof DONE): string[] {
  return changes.map(
    ({ action, path, purpose }) =>
      `${verbs[action]} ${colour.bold(plain(shownPath(path, request)))}: ${plain(purpose)}.`,
  );
}

function init(options: InitOptions): void {
  const request = requestOf(options);
  const plan = planInit(request);
  if (!options.dryRun) applyInit(plan);
  if (options.json) {
    printJson({
      mode: plan.policy.mode,
      defaultStage: plan.policy.defaultStage ?? null,
      dryRun: options.dryRun === true,
      files: plan.changes.map(({ path, action }) => ({ path, action })),
      warnings: plan.warnings,
      nextSteps: plan.nextSteps,
    });
    return;
  }
  if (options.dryRun) print(...changeLines(plan, request, PLANNED), "Nothing was written.");
  else
    print(
      ...changeLines(plan, request, DONE),
      ...plan.nextSteps.map(plain),
      "",
      "Try next:",
      ...nextSteps(plan, request),
    );
  for (const warning of plan.warnings) warn(warning);
}

export function register(program: Command): void {
  program
    .command("init")
    .description("register the hook, and write a starter policy if there is none")
    .addOption(new Option("--audit", "only log what would be denied").conflicts("enforce"))
    .option("--enforce", "block what the policy denies (the default for a new policy)")
    .option("--stage <name>", "set the policy's default stage")
    .option("--resident", "answer from a server that Claude Code keeps running, which is much faster")
    .option("--no-resident", "go back to starting the hook for each call")
    .option("--status-line", "show the stage in Claude Code's status line, unless it has one")
    .addOption(hostOption())
    .addOption(new Option("--user", "for all your projects: ~/.claude/settings.json").conflicts("local"))
    .option("--local", "for you alone: .claude/settings.local.json")
    .option("--dry-run", "say what would change, and write nothing")
    .option("--json", "print the result as JSON")
    .action(init);
}
