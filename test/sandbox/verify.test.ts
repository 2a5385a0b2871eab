import { expect, test } from "vitest";
import { scratchProject } from "../support/scratch";

const POLICY = { version: 1, stages: { docs: { extends: "read-only", allow: ["Edit(docs/**)"] } } };

/** The client is a script, so nothing stops it. */
function verified(script: string) {
  const files = { ".claude/stagefence.json": POLICY, "~/client": `#!/bin/sh\n${script}\n` };
  const { cli, home } = scratchProject(files, { fixture: true });
  const { status, stderr } = cli(["run", "--stage", "docs", "--verify", "--", `${home}/client`]);
  return { status, changes: stderr.match(/(?<=^ {2})\w+ +\S+/gm)?.map((line) => line.replace(/ +/, " ")) ?? [] };
}

test("what Edit allows, a refreshed index and a fetch pass", () => {
  const fetch = "git -C ../remote.git branch fresh main; git fetch -q";
  expect(verified(`mkdir docs/a; echo x > docs/a/b; touch README.md; git status; ${fetch}`)).toEqual({
    status: 0,
    changes: [],
  });
});

test("any other change to the work tree, the index, refs or git's settings is listed, and fails", () => {
  const script = `echo x >> .env; rm Makefile; chmod +x README.md; mkdir dist; echo x > dist/a; git add notes.txt
    git tag made; git push -q origin main; git config core.pager x; mkdir .git/hooks; touch .git/hooks/pre-commit`;
  expect(verified(script)).toEqual({
    status: 1,
    changes: [
      "changed .env",
      "changed .git/config",
      "added .git/hooks/pre-commit",
      "changed .git/index",
      "changed .git/refs/remotes/origin/main",
      "added .git/refs/tags/made",
      "removed Makefile",
      "changed README.md",
      "added dist/a",
    ],
  });
});
