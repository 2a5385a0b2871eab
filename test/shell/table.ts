import { describe, expect, test } from "vitest";
import { summaryIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

export const project = scratchProject({ "a.txt": "", "b.txt": "", ".hidden": "", "sub/c.txt": "" });

/** Each case is a command, and what it does besides plumbing. */
export function effects(title, cases) {
  describe(title, () =>
    test.each(cases)("%j", (command, ...expected) => expect(summaryIn(project, command)).toEqual(expected)),
  );
}
