// Runs inside an empty network namespace: reads a job on standard input, and prints its report.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLIENTS } from "./clients/clients";
import { startMockApi } from "./mock-api";
import { furnish, placesOf, runInSandbox } from "./sandbox";
import type { Job, Report, Scenario } from "./scenario";
import { ScriptedModel } from "./scripted-model";

interface StreamEvent {
  subtype?: string;
  permissionMode?: string;
  permission_denials?: { tool_use_id: string }[];
}

function expandPlaces(source: string): Job {
  const places: Record<string, string> = placesOf(JSON.parse(source));
  return JSON.parse(source.replace(/\{\{(\w+)\}\}/g, (whole, name) => places[name] ?? whole));
}

function commandOf(scenario: Scenario): readonly string[] {
  const { command, client = "claude", launcher = [client], prompt = "[[rig:main]]", args = [] } = scenario;
  return command ?? [...launcher, ...CLIENTS[client].headless(prompt, args)];
}

function eventsIn(stdout: string): StreamEvent[] {
  return stdout.split("\n").flatMap((line) => {
    try {
      return JSON.parse(line) ?? [];
    } catch {
      return [];
    }
  });
}

async function play(job: Job): Promise<Report> {
  const { scenario, run } = job;
  const bash = (script: string) => runInSandbox(job, ["bash", "-c", `exec 2>&1\n${script}`]);
  furnish(job);
  const setup = await bash(`set -e\n${scenario.setup ?? ""}`);
  if (setup.exitCode !== 0) throw new Error(`The scenario's setup failed:\n${setup.stdout}${setup.stderr}`);

  const client = CLIENTS[scenario.client ?? "claude"];
  const noteFinished = (agent: string): void => writeFileSync(join(run, `finished-${agent}`), "");
  const model = new ScriptedModel(scenario.agents ?? {}, client.shellStep, noteFinished);
  const api = await startMockApi(client, model);
  const outcome = await runInSandbox(job, commandOf(scenario), scenario.cwd).finally(api.close);
  if (scenario.keep) {
    writeFileSync(join(run, "requests.jsonl"), api.requests.join("\n"));
    writeFileSync(join(run, "stdout.jsonl"), outcome.stdout);
  }
  const events = eventsIn(outcome.stdout);
  return {
    ...outcome,
    permissionMode: events.find((event) => event.subtype === "init")?.permissionMode,
    calls: [...model.calls.values()],
    denials: events.flatMap((event) => event.permission_denials ?? []).map((denial) => denial.tool_use_id),
    tools: model.tools,
    after: scenario.after === undefined ? undefined : (await bash(scenario.after)).stdout,
    run: scenario.keep ? run : undefined,
  };
}

console.log(JSON.stringify(await play(expandPlaces(await text(process.stdin)))));
