import { relative, resolve } from "node:path";
import type { Command } from "commander";
import { thisMachine } from "../io/disk";
import type { Machine } from "../model/files";
import { POLICY_NAME } from "../policy/extends";
import { isPresent } from "../policy/json-text";
import { findProject, policyFrom, policyPath } from "../policy/load";
import type { Example, Policy } from "../policy/policy";
import { decisionJson, explanationLines } from "./explanation";
import { colour, counted, EXIT, paintVerdict, plain, plainLines, print, printJson, UsageError } from "./output";
import { type Outcome, runExamples } from "./test-examples";

interface Options {
  readonly stage?: string;
  readonly json?: boolean;
}

export function register(program: Command): void {
  program
    .command("test")
    .description("check that the policy's examples get the verdicts they expect; nothing is run or logged")
    .argument("[policy]", `a policy file or its folder (default: ./${POLICY_NAME}, else the project's policy)`)
    .option("--stage <name>", "run only this stage's examples")
    .option("--json", "print the result as JSON")
    .action(test);
}

function openPolicy(given: string | undefined, machine: Machine): Policy {
  const present = (...paths: (string | undefined)[]): string | undefined =>
    paths.find((path) => path !== undefined && isPresent(path, machine.files));
  const project = findProject(machine.env.CLAUDE_PROJECT_DIR || process.cwd(), machine);
  if (given === undefined) {
    return policyFrom(present(resolve(POLICY_NAME), project.file, policyPath(machine.home)), project.root, machine);
  }
  const path = resolve(given);
  const isFolder = machine.files.kind(path) === "folder";
  const file = isFolder ? present(resolve(path, POLICY_NAME), policyPath(path)) : present(path);
  if (file === undefined) {
    throw new UsageError(`There is no policy at ${path}.`, "Check the path. To pick a stage, use --stage NAME.");
  }
  // Another project's policy is tested in that project.
  const owner = resolve(file, "../..");
  return policyFrom(file, file === policyPath(owner) && owner !== machine.home ? owner : project.root, machine);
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

function mismatchLines({ example, status, decision }: Outcome): string[] {
  const { verdict, fault } = decision;
  const got = fault ? "it cannot be judged" : `got ${paintVerdict(verdict)}`;
  const why = fault ? [plainLines(`${fault.message} ${fault.fix}`)] : explanationLines(decision);
  return [
    `  ${status === "failed" ? colour.red("failed") : colour.yellow("overridden")}: ${colour.bold(showCall(example))}`,
    `    ${showFile(example.file)} expects ${paintVerdict(example.expect)}, but ${got}:`,
    ...(status === "failed" ? why : why.slice(0, 3)).map((line) => `      ${line}`),
  ];
}

function stageLines(stage: string | undefined, outcomes: readonly Outcome[]): string[] {
  const mark = countOf(outcomes, "failed") > 0 ? colour.red("FAIL") : colour.green("ok  ");
  const name = stage === undefined ? "with no stage" : plain(stage);
  return [
    `${mark} ${name} ${colour.dim(`(${counted(outcomes.length, "example")})`)}`,
    ...outcomes.filter(({ status }) => status !== "passed").flatMap(mismatchLines),
  ];
}

function printOutcomes(policy: Policy, outcomes: readonly Outcome[]): void {
  const stages = [...new Set(outcomes.map(({ stage }) => stage))];
  const overridden = countOf(outcomes, "overridden");
  const hasOwn = outcomes.some(({ example }) => policy.sources.includes(example.file));
  print(
    policy.file === undefined ? "There is no policy: testing the built-in stages." : `Testing ${showFile(policy.file)}`,
    ...stages.flatMap((name) =>
      stageLines(
        name,
        outcomes.filter(({ stage }) => stage === name),
      ),
    ),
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
  const policy = openPolicy(given, machine);
  const outcomes = runExamples(policy, machine, options.stage);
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
