import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { scratchProject } from "../support/scratch";
import { blocksIn, page } from "./pages";

const STEPS = page("getting-started.md").split(/^## /m).slice(1);

test("each command prints what the page shows, apart from lines left out as …", () => {
  const project = scratchProject();
  expect.hasAssertions();
  for (const step of STEPS) {
    for (const policy of blocksIn(step, "jsonc")) project.write({ ".claude/stagefence.json": policy });
    const sessions = blocksIn(step, "console").join("");
    for (const shown of sessions.split(/^\$ npx --no stagefence /m).slice(1)) {
      const [, command, output] = /^(.*?)\n(.*)/s.exec(shown);
      const { stdout } = project.cli(parse(command));
      for (const passage of output.split("…\n")) expect(stdout, command).toContain(passage);
    }
  }
});
