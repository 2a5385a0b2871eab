import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { hookParts } from "../../build/hook/parts.mjs";
import { runInProcess } from "../../build/hook/run.mjs";
import { answerPayload } from "../../src/fence/handle";
import { linker } from "../../src/io/linker";
import { FAMILIES } from "../../src/programs/catalogue";
import { rowsOf } from "../support/deciding";
import { HOOK, scratchProject } from "../support/scratch";

const parts = await hookParts();
const sources = parts.map(({ source }) => source);

test("the bundle is under 300 KB", () => expect(statSync(HOOK).size).toBeLessThan(300_000));

test("it holds nothing that only the CLI needs, and nothing that could run a command or reach the network", () => {
  const code = sources.join("\n");
  expect([...new Set(code.match(/(?<=\$require\(")[^"]+/g))].sort()).toEqual(["node:fs", "node:vm"]);
  expect(code).not.toMatch(/commander|<!doctype|\bfetch\(|(?<!\$)\brequire\d*\("/i);
});

test("every part loads, whichever is needed first", () => {
  const compiled = sources.map((source) => new Function(`return ${source}`)());
  for (const [index, { name }] of parts.entries()) {
    const { load } = linker((part) => compiled[part], createRequire(import.meta.url), "/dist");
    expect(() => load(index), name).not.toThrow();
  }
});

test.each([
  ["Read", { file_path: "a.txt" }, ["core"]],
  ["Edit", { file_path: "a.txt" }, ["core", "writes", "agents"]],
  ["Bash", { command: "git log -5" }, ["core", "shell", "shell specs"]],
])("a %s of %j loads only %j", (tool, input, names) => {
  const policy = { defaultStage: "implement", deny: ["Bash(git clean:*)", "Read(.env)"] };
  const { env, payload } = scratchProject({ ".claude/stagefence.json": policy });
  const { loaded } = runInProcess(sources, payload(tool, input), env);
  expect(loaded.map((part) => parts[part].name)).toEqual(names);
});

const PROGRAMS = FAMILIES.flatMap((family) => Object.keys(family).flatMap((names) => names.split("|")));

test.each(["implement", "review"])(
  "in parts, it answers as the source does for every case and program, in %s",
  (stage) => {
    const policy = {
      defaultStage: stage,
      extends: "stagefence/rules/secrets.json",
      deny: "Edit(c), Bash(* --no-verify *)",
    };
    const { env, payload } = scratchProject({ ".claude/stagefence.json": policy }, { fixture: true });
    const cases = ["no-push", "read-only", "bash-ran"].flatMap(rowsOf).map(({ command }) => command);
    for (const command of [...cases, ...PROGRAMS.map((program) => `'${program}' -i a "$b" .env`)]) {
      const call = payload("Bash", { command });
      const { output, stderr, exitCode } = answerPayload(call, { env });
      const printed = (output ? `${JSON.stringify(output)}\n` : "") + stderr;
      expect(runInProcess(sources, call, env), command).toMatchObject({ exitCode, printed });
    }
  },
);
