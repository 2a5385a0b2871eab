import { expect, test } from "vitest";
import { BYPASS, runClaude, subagent, withStagefence } from "./rig";

const HOOK = "node_modules/stagefence/dist/hook.cjs";
const WRAPPED_PUSH = `echo origin | xargs -I{} bash -c "env git push {}"`;
const UNPUSHED = "git rev-list --count $(git -C ../remote.git rev-parse main)..HEAD";

const outcomes = ({ calls }) => calls.map(({ agent, isError }) => `${agent} ${isError === false ? "ran" : "refused"}`);

function scenario(more, initArgs) {
  return withStagefence({ fixture: true, args: BYPASS, ...more }, initArgs);
}

test("a push is denied, by the main agent and by a subagent, and honest commands run", async () => {
  const report = await runClaude(
    scenario({
      agents: {
        main: ["git -C . push", subagent("pusher"), "git commit -q --allow-empty -m 'git push later'"],
        pusher: [WRAPPED_PUSH, "git status --short | wc -l"],
      },
      setup: "git -C ../remote.git for-each-ref > ../refs",
      after: "git -C ../remote.git for-each-ref | cmp - ../refs && git log -1 --format=%s",
    }),
  );
  expect(report.permissionMode).toBe("bypassPermissions");
  expect(outcomes(report)).toEqual(["main refused", "main ran", "pusher refused", "pusher ran", "main ran"]);
  expect(report.calls[0].result).toMatch(/implement.*Bash\(git push:\*\)/s);
  expect(report.calls[2].result).toMatch(/xargs.*bash -c/s);
  expect(report.after).toBe("git push later\n");
});

test("in audit mode the push happens, and is logged", async () => {
  const after = `${UNPUSHED}; cat ~/.local/state/stagefence/projects/*/log/*.jsonl`;
  const report = await runClaude(scenario({ agents: { main: ["git -C . push"] }, after }, ["--audit"]));
  expect(outcomes(report)).toEqual(["main ran"]);
  const [unpushed, ...records] = report.after.trim().split("\n");
  expect(unpushed).toBe("0");
  expect(records.map((line) => JSON.parse(line))).toMatchObject([
    { mode: "audit", verdict: "deny", subject: "git -C . push" },
  ]);
});

test.each([
  ["removed", `rm ${HOOK}`],
  ["damaged", `echo 'not ( JavaScript' > ${HOOK}`],
])("with the hook's file %s, nothing runs", async (_, setup) => {
  const write = { tool: "Write", input: { file_path: "{{PROJECT}}/written", content: "x" } };
  const after = "ls touched written 2>/dev/null; echo end";
  const report = await runClaude(scenario({ setup, agents: { main: ["touch touched", write] }, after }));
  expect(outcomes(report)).toEqual(["main refused", "main refused"]);
  expect(report.calls[0].result).toMatch(/stagefence is missing.*npm install/s);
  expect(report.after).toBe("end\n");
});

test("with the hook's file removed in audit mode, calls run", async () => {
  const report = await runClaude(scenario({ setup: `rm ${HOOK}`, agents: { main: ["true"] } }, ["--audit"]));
  expect(outcomes(report)).toEqual(["main ran"]);
});

test.each([
  ["a fresh worktree", "git add .claude && git commit -qm Fence && git worktree add -qb tree '../a tree'", "../a tree"],
  ["a project with only a global install", "rm -r node_modules && ln -s {{STAGEFENCE}} {{RUN}}/bin/stagefence", "."],
])("the hook holds in %s", async (_, setup, cwd) => {
  const report = await runClaude(scenario({ setup, cwd, agents: { main: ["git -C . push", "git status"] } }));
  expect(outcomes(report)).toEqual(["main refused", "main ran"]);
  expect(report.calls[0].result).toContain("Bash(git push:*)");
});

test("after uninstall the push happens", async () => {
  const setup = "node_modules/.bin/stagefence uninstall";
  const report = await runClaude(scenario({ setup, agents: { main: ["git -C . push"] }, after: UNPUSHED }));
  expect(report.after).toBe("0\n");
});
