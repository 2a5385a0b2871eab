import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerJob } from "../../src/serve/job";
import { createReuse } from "../../src/serve/reuse";
import { DISK } from "../../src/system/disk";
import { POLICY } from "../setup/support";
import { scratchProject } from "../support/scratch";

test("makes a result again only for another key or other bytes", () => {
  const project = scratchProject({ a: "one" });
  const reuse = createReuse();
  const get = (key) => reuse(key, DISK, (files) => ({ bytes: files.bytes(join(project.root, "a"), 10) }));
  const first = get("k");
  expect(get("k")).toBe(first);
  project.write({ a: "two" });
  const second = get("k");
  expect(String(second.bytes)).toBe("two");
  expect(get("other")).not.toBe(second);
});

const DENY = { deny: ["Bash(terraform:*)"] };

function repoint({ root }, target) {
  rmSync(join(root, ".claude/team.json"), { force: true });
  symlinkSync(target, join(root, ".claude/team.json"));
}

// biome-ignore format: a case is one line
test.each([
  ["an edit of the same length", (project) => project.write({ ".claude/a.json": { deny: ["Bash(terraform:*)"] } })],
  ["a link that points elsewhere", (project) => repoint(project, "b.json")],
  ["a new policy of the user's", (project) => project.write({ [`~/${POLICY}`]: DENY })],
  ["a policy that breaks", (project) => project.write({ [POLICY]: "{" })],
])("a kept policy is dropped after %s", (_, change) => {
  const project = scratchProject({ [POLICY]: { extends: "./team.json" }, ".claude/a.json": { deny: ["Bash(terrafork:*)"] }, ".claude/b.json": DENY });
  repoint(project, "a.json");
  const place = { env: project.env, cwd: project.root, reuse: createReuse() };
  const status = () => answerJob({ fields: project.payload("Bash", { command: "terraform apply" }), args: [] }, place).exitCode;
  expect([status(), status()]).toEqual([0, 0]);
  change(project);
  expect([status(), status()]).toEqual([2, 2]);
});
