import fc from "fast-check";
import { quote } from "shell-quote";
import { expect, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { decide } from "../../src/judge/decide";
import { isStricter } from "../../src/model/verdict";
import { parseRule } from "../../src/rules/parse";
import { callIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const policy = {
  stages: { "no-push": { deny: ["Bash(git push:*)"] }, asking: { ask: ["Bash(git:*)", "Edit(src/**)"] } },
};
const project = scratchProject({ ".claude/stagefence.json": policy }, { fixture: true });
const fence = openFence({ cwd: project.root, env: project.env });

const rows = [...rowsOf("no-push"), ...rowsOf("read-only")].filter(({ tier }) => tier !== "opaque");
const anyCommand = fc.constantFrom(...rows.map(({ command }) => command));
const anyStage = fc
  .constantFrom("no-push", "asking", "read-only", "review", "implement")
  .map((name) => fence.policy.stage(name));
const anyRule = fc
  .constantFrom(
    "Bash(git:*)",
    "Bash(rm -rf:*)",
    "Bash(* -n *)",
    "Bash(npm run:*)",
    "Edit",
    "Edit(src/**)",
    "Read(*.md)",
    "Bash",
  )
  .map((text) => parseRule(text, { file: "test", shared: false }));

const verdictOf = (command, stage, policy = fence.policy) =>
  decide(callIn(project.root, command), { ...fence, stage, policy }).verdict;
const holds = (property) => fc.assert(property, { seed: 1, numRuns: 400 });
const single = (text) => `'${text.replaceAll("'", "'\\''")}'`;

const inShell = (command) => `bash -c ${single(command)}`;
const PROGRAMS = [
  "env",
  "env -u A LANG=C",
  "timeout -k 1 5",
  "nice -n 5",
  "nohup",
  "command",
  "exec",
  "time",
  "stdbuf -oL",
  "setsid",
];
const PLUMBING = [
  inShell,
  ...PROGRAMS.map((program) => (command) => `${program} ${inShell(command)}`),
  (command) => `zsh -lc ${single(command)}`,
  (command) => `eval ${single(command)}`,
  (command) => `echo a | xargs -I@@ ${inShell(command)}`,
  (command) => `find . -maxdepth 0 -exec ${inShell(command).replaceAll("{}", "{''}")} \\;`,
  (command) => `sh <<< ${single(command)}`,
  (command) => `printf %s ${single(command)} | bash`,
  (command) => `trap ${single(command)} EXIT`,
  (command) => `text=${single(command)}; bash -c "$text"`,
  (command) => `( ${command}\n)`,
  (command) => `{ ${command}\n} 2>&1 | cat`,
  (command) => `echo "$( ${command}\n)"`,
  (command) => `cat <( ${command}\n)`,
  (command) => `if true; then ${command}\nfi`,
  (command) => `while ${command}\ndo :; done`,
  (command) => `for item in 1 2; do ${command}\ndone`,
  (command) => `case $HOST in *) ${command}\n;; esac`,
  (command) => `wrapped() { ${command}\n}; wrapped`,
];

test("wrapping a denied command in any plumbing keeps it denied", () => {
  // find and xargs put a file name wherever `{}` stands, which makes another command of it.
  const denied = fc.constantFrom(...rows.filter((row) => row.expect === "deny" && !row.command.includes("{}")));
  holds(
    fc.property(
      denied,
      fc.array(fc.constantFrom(...PLUMBING), { minLength: 1, maxLength: 4 }),
      ({ command, stage }, wrappers) => {
        const wrapped = wrappers.reduce((inner, wrap) => wrap(inner), command);
        const { verdict, fault } = decide(callIn(project.root, wrapped), {
          ...fence,
          stage: fence.policy.stage(stage),
        });
        expect({ wrapped, verdict, fault }).toEqual({ wrapped, verdict: "deny" });
      },
    ),
  );
});

test("adding a clause never loosens a verdict", () => {
  holds(
    fc.property(anyCommand, anyCommand, anyStage, (command, added, stage) => {
      const before = verdictOf(command, stage);
      expect(isStricter(before, verdictOf(`${command}\n${added}`, stage))).toBe(false);
      expect(isStricter(before, verdictOf(`( ${added}\n)\n${command}`, stage))).toBe(false);
    }),
  );
});

test("adding a deny rule or a layer never loosens a verdict", () => {
  holds(
    fc.property(anyCommand, anyStage, anyRule, (command, stage, rule) => {
      const before = verdictOf(command, stage);
      expect(isStricter(before, verdictOf(command, { ...stage, deny: [rule, ...stage.deny] }))).toBe(false);
      expect(isStricter(before, verdictOf(command, stage, { ...fence.policy, deny: [rule] }))).toBe(false);
      const agents = new Map([["worker", { stage: "asking", delegates: [] }]]);
      const call = callIn(project.root, command, { agentType: "worker" });
      expect(isStricter(before, decide(call, { ...fence, stage, policy: { ...fence.policy, agents } }).verdict)).toBe(
        false,
      );
    }),
  );
});

test("quoting a command as an argument of echo never denies it", () => {
  const text = fc.oneof(anyCommand, fc.string({ unit: "grapheme" }));
  holds(
    fc.property(
      text,
      anyStage,
      fc.constantFrom(single, (command) => quote([command])),
      (command, stage, quoted) => {
        expect(verdictOf(`echo ${quoted(command)}`, stage)).toBe("allow");
      },
    ),
  );
});
