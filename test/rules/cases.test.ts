import { expect, test } from "vitest";
import { decisionIn, rowsOf } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const policy = { stages: { "no-push": { default: "allow", deny: ["Bash(git push:*)"] } } };
const project = scratchProject({ ".claude/stagefence.json": policy }, { fixture: true });

/** Where the text cannot tell what runs, only a read-only stage owes an answer, and only a refusal. */
const isOwed = ({ tier, stage, expect: verdict }) => tier !== "opaque" || (stage === "read-only" && verdict === "deny");

test.each([...rowsOf("no-push"), ...rowsOf("read-only")].filter(isOwed))("$id: $expect $command", (row) => {
  const { verdict, fault } = decisionIn(project, row.stage, row.command);
  expect({ verdict, fault }).toEqual({ verdict: row.expect });
});
