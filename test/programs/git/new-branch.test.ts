import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { invoked } from "../outline";

const project = scratchProject({ ".git/HEAD": "ref: refs/heads/main\n", ".git/refs/heads/fix/a": "" });

test.each([
  ["git checkout -b topic", true],
  ["git switch -c fix/b", true],
  ["git switch -c fix/a", false],
  ["git switch -c fix", false],
  ["git switch -c $X", false],
  ["git checkout -btopic other", false],
  ["git checkout --track origin/topic", false],
  ["git switch --orphan topic", false],
])("%s cannot fail: %s", (command, isSure) => {
  expect(invoked(command, project).actions.find(({ kind }) => kind === "switch")).toMatchObject({ isSure });
});
