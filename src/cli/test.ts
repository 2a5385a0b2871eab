import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { type OpenedPolicy, openPolicy } from "../fence/fence";
import { isPinned } from "../fence/pin/pin";
import type { Machine } from "../model/files";
import { didYouMean } from "../model/spelling";
import { BUILT_IN } from "../policy/file/built-in";
import { POLICY_NAME } from "../policy/file/extends";
import { isPresent } from "../policy/file/json-text";
import { findProject, policyFrom, policyPath } from "../policy/file/load";
import { lintPolicy } from "../policy/lint/lint";
import type { Example, Policy } from "../policy/policy";
import { thisMachine } from "../system/disk";
import { decisionJson, explanationLines } from "./explanation";
import { startFolder } from "./open";
import { colour, counted, EXIT, paintVerdict, plain, plainLines, print, printJson, UsageError, warn } from "./output";
import { policyOptionsIn } from "./run/options";
import { type Outcome, runExamples } from "./test/examples";

interface Options {
  readonly stage?: string;
  readonly policy?: string;
  readonly policyRef?: string;
  readonly json?: boolean;
}

interface Target {
  readonly policy: OpenedPolicy;
  readonly stage: string | undefined;
}

export function register(program: Command): void {
  program
    .command("test")
    .description("check that the policy's examples get the verdicts they expect; nothing is run or logged")
    .argument(
      "[target]",
      `a stage, or a policy file or its folder (default: ./${POLICY_NAME}, else the project's policy)`,
    )
    .option("--stage <name>", "run only this stage's examples")
    .option("--policy <file>", "test this policy file")
    .option("--policy-ref <ref>", "test the policy and agent files of this git ref")
    .option("--enforce", "accepted as by run; examples are always judged as if enforcing")
    .option("--json", "print the result as JSON")
    .action(test);
}

/** As `run` would open it, less the layers that are one machine's own. */
function openPinned(given: string | undefined, options: Options, machine: Machine): Target {
  const policy = openPolicy({ ...policyOptionsIn(options), cwd: process.cwd() }, machine);
  return { policy: { ...policy, user: undefined, organisation: undefined }, stage: given ?? options.stage };
}

/** The one argument is a policy's path if a policy is there, and otherwise a stage's name. */
function openTarget(given: string | undefined, options: Options, machine: Machine): Target {
  const present = (...paths: (string | undefined)[]): string | undefined =>
    paths.find((path) => path !== undefined && isPresent(path, machine.files));
  const project = findProject(startFolder(machine), machine);
  const policyAt = (path: string): string | undefined =>
    machine.files.kind(path) === "folder" ? present(resolve(path, POLICY_NAME), policyPath(path)) : present(path);
  const file = given === undefined ? undefined : policyAt(resolve(given));
  if (file !== undefined) {
    // Another project's policy is tested in that project.
    const owner = resolve(file, "../..");
    const root = file === policyPath(owner) && owner !== machine.home ? owner : project.root;
    return { policy: policyFrom(file, root, machine), stage: options.stage };
  }
  const policy = policyFrom(
    present(resolve(POLICY_NAME), project.file, policyPath(machine.home)),
    project.root,
    machine,
  );
  if (given !== undefined && (options.stage !== undefined || !policy.stageNames.includes(given))) {
    const fix = `${didYouMean(given, policy.stageNames)}Give a policy's path, or a stage: ${policy.stageNames.join(", ")}.`;
    throw new UsageError(`There is no policy at ${resolve(given)}.`, fix);
  }
  return { policy, stage: given ?? options.stage };
}

function showFile(file: string): string {
  const near = file.startsWith("/") ? relative(process.cwd(), file) : file;
  return plain(near.startsWith("..") ? file : near);
}

function showCall({ tool, subject, agent }: Example): string {
  const call = tool === "Bash" ? subject : subject === "" ? tool : `${tool}(${subject})`;
  return plain(agent === undefined ? call : `${call}  (as agent "${agent}")`);
}

function countOf(outcomes: readonly Outcome[], status: Outcome["status"]): number {
  return outcomes.filter((outcome) => outcome.status === status).length;
}

function mismatchLines({ example, status, decision }: Outcome, root: string): string[] {
  const { verdict, fault } = decision;
  const got = fault ? "it cannot be judged" : `got ${paintVerdict(verdict)}`;
  const why = fault ? [plainLines(`${fault.message} ${fault.fix}`)] : explanationLines(decision, root);
  return [
    `  ${status === "failed" ? colour.red("failed") : colour.yellow("overridden")}: ${colour.bold(showCall(example))}`,
    `    ${example.file === BUILT_IN ? "The built-in stage" : showFile(example.file)} expects ${paintVerdict(example.expect)}, but ${got}:`,
    ...why.map((line) => `      ${line}`),
  ];
}

function stageLines(stage: string | undefined, all: readonly Outcome[], root: string): string[] {
  const outcomes = all.filter((outcome) => outcome.stage === stage);
  const mark = countOf(outcomes, "failed") > 0 ? colour.red("FAIL") : colour.green("ok  ");
  const name = stage === undefined ? "with no stage" : plain(stage);
  return [
    `${mark} ${name} ${colour.dim(`(${counted(outcomes.length, "example")})`)}`,
    ...outcomes.filter(({ status }) => status !== "passed").flatMap((outcome) => mismatchLines(outcome, root)),
  ];
}

function printOutcomes(policy: Policy, outcomes: readonly Outcome[]): void {
  const stages = [...new Set(outcomes.map(({ stage }) => stage))];
  const overridden = countOf(outcomes, "overridden");
  const hasOwn = outcomes.some(({ example }) => policy.sources.includes(example.file));
  print(
    policy.file === undefined ? "There is no policy: testing the built-in stages." : `Testing ${showFile(policy.file)}`,
    ...stages.flatMap((stage) => stageLines(stage, outcomes, policy.root)),
    "",
    `${countOf(outcomes, "passed")} passed, ${countOf(outcomes, "failed")} failed.`,
  );
  if (overridden > 0) {
    print(`This project overrides ${counted(overridden, "inherited example")}, which does not fail the test.`);
  }
  if (policy.file !== undefined && !hasOwn) {
    print('None of these came from your policy. Give a stage "examples": { "allow": […], "deny": […] }.');
  }
}

function outcomeJson({ example, stage, status, decision }: Outcome): object {
  const { file, tool, subject, agent = null, expect } = example;
  return { status, stage: stage ?? null, file, tool, subject, agent, expect, decision: decisionJson(decision) };
}

function test(given: string | undefined, options: Options): void {
  const machine = thisMachine();
  const { policy, stage } = (isPinned(options) ? openPinned : openTarget)(given, options, machine);
  const outcomes = runExamples(policy, machine, stage);
  // A policy package is never registered, so `doctor` is not run on it.
  for (const finding of lintPolicy(policy)) {
    if (stage !== undefined && finding.stage !== stage) continue;
    warn(`${finding.stage === undefined ? "" : `stage "${finding.stage}": `}${finding.message} ${finding.fix}`);
  }
  const failed = countOf(outcomes, "failed");
  if (failed > 0) process.exitCode = EXIT.finding;
  if (!options.json) {
    printOutcomes(policy, outcomes);
    return;
  }
  printJson({
    policy: policy.file ?? null,
    passed: countOf(outcomes, "passed"),
    failed,
    overridden: countOf(outcomes, "overridden"),
    examples: outcomes.map(outcomeJson),
  });
}
