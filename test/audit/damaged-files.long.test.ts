import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { recordsIn } from "../../src/audit/log/reader";
import { pastCalls } from "../../src/audit/replay/past-calls";
import { pageOf } from "../../src/audit/report/page";
import { Sample } from "../../src/audit/report/sample";
import { Summariser } from "../../src/audit/report/summary";
import { Timeline } from "../../src/audit/report/timeline";
import { reportLines } from "../../src/cli/report/text";
import { CLAUDE_CODE_TRANSCRIPTS } from "../../src/hosts/claude-code/transcripts/transcripts";
import { thisMachine } from "../../src/system/disk";
import { linesOf } from "../../src/system/lines";
import { fuzz } from "../support/fuzz";
import { scratchFolder } from "../support/scratch";
import { agentResult, jsonl, PUSH, record, use } from "./made-up";

const RUNS = { seed: 7, numRuns: 200 };
const folder = scratchFolder();
const file = join(folder, "fuzz.jsonl");
const today = { root: folder, machine: thisMachine({ HOME: folder }), skip() {} };

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
  fc.constantFrom(
    "__proto__",
    "constructor",
    "/",
    "/(",
    "<script>",
    "\x1b[2J",
    "+275760-09-13",
    "-271821-04-21",
    undefined,
  ),
);

function pathsIn(value) {
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((path) => [key, ...path])]);
}

/** The line with one value, at any depth, replaced. */
const mutated = (line) =>
  fc.tuple(fc.constantFrom(...pathsIn(line)), oddValue).map(([path, value]) => {
    const copy = structuredClone(line);
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
    return JSON.stringify(copy);
  });

/** Bad lines, as bytes: mutated, torn, or noise. */
function badLines(...lines) {
  const whole = fc.oneof(...lines.map(mutated));
  const torn = fc.tuple(whole, fc.nat(300)).map(([text, length]) => text.slice(0, length));
  const line = fc.oneof(whole, whole, torn, fc.uint8Array());
  return fc
    .array(line, { maxLength: 8 })
    .map((all) => Buffer.concat(all.flatMap((one) => [Buffer.from(one), Buffer.from("\n")])));
}

test("no bad line of a transcript ends a replay or costs it a good call", () => {
  const sub = use("ls", { id: "t2", agentId: "a1", isSidechain: true });
  const progress = {
    type: "progress",
    sessionId: "talk",
    parentToolUseID: "t1",
    data: { type: "agent_progress", agentId: "a1", message: sub },
  };
  const bad = badLines(
    use(["Task", { subagent_type: "a" }], { id: "t1" }),
    agentResult("t1", "a1"),
    sub,
    progress,
    use(["Read", { file_path: "/a" }]),
  );
  const property = fc.property(bad, (bytes) => {
    writeFileSync(file, Buffer.concat([bytes, Buffer.from(jsonl([use("git push", { id: "good" })]))]));
    expect(
      [...pastCalls({ transcripts: [{ file, reader: CLAUDE_CODE_TRANSCRIPTS }], log: { files: [] } }, today)].at(-1)
        .call,
    ).toMatchObject({
      id: "good",
      subject: "git push",
    });
  });
  fuzz(property, RUNS);
});

test("no bad line of a log ends a report, costs it a good record, or escapes into its output", () => {
  const full = record({
    ...PUSH,
    agent: "a",
    agentId: "a1",
    ancestors: ["b"],
    stage: "c",
    root: "/d",
    cwd: "/d",
    altered: ["cut"],
    fault: "limit",
  });
  const good = record({ callId: "good" });
  const property = fc.property(badLines(full, record(PUSH)), (bytes) => {
    writeFileSync(file, Buffer.concat([bytes, Buffer.from(jsonl([good]))]));
    const records = [...recordsIn(file, today.skip)];
    expect(records.at(-1)).toEqual(good);
    expect([...pastCalls({ transcripts: [], log: { files: [file] } }, today)]).toHaveLength(records.length);
    const [summariser, timeline, sample] = [new Summariser(), new Timeline(), new Sample()];
    for (const one of records) for (const part of [summariser, timeline, sample]) part.add(one);
    const summary = summariser.summary("log", 1, { lossMarks: [] });
    expect(reportLines(summary).join("")).not.toMatch(/\p{Cc}/u);
    expect(pageOf(summary, timeline, sample.rows()).match(/<script/g)).toHaveLength(1);
  });
  fuzz(property, RUNS);
});

test("lines come out whole wherever the chunks end", () => {
  const line = fc
    .tuple(fc.constantFrom("a", "é", "😀"), fc.integer({ min: 1, max: 40_000 }))
    .map(([unit, times]) => unit.repeat(times));
  const property = fc.property(fc.array(line, { maxLength: 5 }), fc.constantFrom("", "\n", "\r\n"), (lines, ending) => {
    writeFileSync(file, lines.join(ending || "\n") + ending);
    expect([...linesOf(file)].map(({ text }) => text)).toEqual(lines);
  });
  fuzz(property, RUNS);
});
