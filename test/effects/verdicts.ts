import { describe, expect, test } from "vitest";
import { decisionIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const stages = {
  docs: { extends: "read-only", allow: ["Edit(docs/**)"] },
  fetch: { extends: "read-only", allow: ["Bash(curl:*)"] },
  "no-env": { extends: "implement", deny: ["Read(.env)", "Read(~/.ssh/**)"] },
  keep: {
    extends: "implement",
    deny: ["Edit(many/zz.js)", "Edit(f5)", "Edit(g4321)", "Edit(scripts/**)", "Edit(data/*.csv)"],
  },
};

const named = [
  "README.md",
  ".env",
  "docs/release.md",
  "src/util.js",
  "src/index.js",
  "scripts/check.sh",
  "data/scores.csv",
];
const many = [...Array.from({ length: 70 }, (_, index) => `many/m${index}.js`), "many/zz.js"];

const project = scratchProject({
  ...Object.fromEntries([...named, ...many].map((name) => [name, "\n"])),
  ".claude/stagefence.json": { version: 1, stages },
});

Object.assign(project.env, {
  URL: "https://a.example/x?y=1",
  PR: "42",
  GITHUB_REPOSITORY: "acme/tally",
  OPT: "-i",
  FORCE_FLAG: "--force",
  MSG: "a -i",
});

/** Each case is a stage and a command. One that cannot be judged counts as neither verdict. */
export function verdicts(title, verdict, cases) {
  describe(title, () =>
    test.each(cases)("%s: %j", (stage, command) => {
      const decision = decisionIn(project, stage, command);
      expect(decision.fault?.message ?? decision.verdict).toBe(verdict);
    }),
  );
}
