import { expect, test } from "vitest";
import { readClientCommand } from "../../src/hosts/claude-code/launch/command";

const read = (line: string) => readClientCommand(line.split(" "));

// The command line, with `|` where the stage's arguments go.
test.each([
  "claude | -p hi",
  "/opt/bin/claude | hi",
  "npx -y @anthropic-ai/claude-code@2 | -p hi",
  "env -i HOME=/home/claude claude | -p",
  "doppler run -- claude | -p",
  "timeout -k 5 60 claude | hi",
  "node cli.js | -p hi",
  "./wrapper | --agent claude",
  "./wrapper hi |",
])("%s", (line) => {
  const { program, others } = read(line.replace(" |", ""));
  expect([...program, "|", ...others].join(" ")).toBe(line);
});

test.each([
  ["hi --settings s", "hi", { settings: ["s"] }],
  ["--settings=a=b --resume", "--resume", { settings: ["a=b"] }],
  ["--allowedTools A B --allowed-tools C -p", "-p", { allowedTools: ["A", "B", "C"] }],
  ["--disallowedTools=A hi", "hi", { disallowedTools: ["A"] }],
  ["--permission-mode plan hi", "hi", { permissionMode: ["plan"] }],
  ["--add-dir a --settings s hi", "hi --add-dir a", { settings: ["s"] }],
  ["--resume --settings s hi", "hi --resume", { settings: ["s"] }],
  ["--resume id hi", "--resume id hi", {}],
  ["--allowedTools A -- --settings s", "-- --settings s", { allowedTools: ["A"], settings: [] }],
  ["--append-system-prompt --settings hi", "--append-system-prompt --settings hi", { settings: [] }],
  ["-p --settings", "-p --settings", { settings: [] }],
])("claude %s keeps %s", (args, others, given) => {
  const command = read(`claude ${args}`);
  expect(command.others.join(" ")).toBe(others);
  expect(command.given).toMatchObject(given);
});
