import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { auditedProject, jsonl, use } from "./made-up";

const LOOK = { extends: "read-only", deny: ["Bash(git push:*)"], ask: ["Bash(make deploy:*)"] };
const POLICY = { defaultStage: "look", stages: { look: LOOK } };

const write = (path) => ["Write", { file_path: path }];

function projectWith(steps, policy = POLICY, more = {}) {
  return auditedProject(policy, { "talk.jsonl": jsonl(steps.map((step) => use(step, more))) });
}

// A "!" marks a rule that lets project code run.
test.each([
  [["npm test"], ["Bash(npm test)!"]],
  [
    ["npm test", "npm test -- a", "npm run lint"],
    ["Bash(npm test:*)!", "Bash(npm run lint)!"],
  ],
  [
    ["npm run build", "npm run lint"],
    ["Bash(npm run build)!", "Bash(npm run lint)!"],
  ],
  [
    ["make a", "make b"],
    ["Bash(make a)!", "Bash(make b)!"],
  ],
  [["pytest -q tests/a.py", "pytest -q tests/b.py"], ["Bash(pytest -q:*)!"]],
  [["uv run pytest tests/a.py", "uv run pytest"], ["Bash(uv run pytest:*)!"]],
  [["python3 tools/gen.py a", "python3 tools/gen.py b"], ["Bash(python3 tools/gen.py:*)!"]],
  [
    ["node a.js", "node b.js"],
    ["Bash(node a.js)!", "Bash(node b.js)!"],
  ],
  [["mise exec -- go test ./a", "mise exec -- go test ./b"], ["Bash(mise exec -- go test:*)!"]],
  [
    ["wrap git fetch", "wrap git gc"],
    ["Bash(wrap git fetch)", "Bash(wrap git gc)"],
  ],
  [
    ["mix ecto.create", "mix ecto.drop"],
    ["Bash(mix ecto.create)!", "Bash(mix ecto.drop)!"],
  ],
  [["rm -rf out/cache"], ["Edit(out/cache)"]],
  [["./check.sh"], ["Bash(./check.sh)!"]],
  [["git tag -a v1 -m 'two words'"], ["Bash(git tag -a v1 -m:*)"]],
  [["cd src && timeout 5 acme sync | head"], ["Bash(acme sync)"]],
  [["acme sync --token hunter2 now"], ["Bash(acme sync --token:*)"]],
  [["twine upload -p swordfish"], ["Bash(twine upload -p:*)"]],
  [["acme sync -W swordfish"], ["Bash(acme sync -W:*)"]],
  [["acme sync --id=a8Kq02Lm"], ["Bash(acme sync:*)"]],
  [["acme open hunter2"], ["Bash(acme open:*)"]],
  [["acme unlock swordfish"], ["Bash(acme unlock:*)"]],
  [["acme auth swordfish"], ["Bash(acme auth:*)"]],
  [["acme auth status"], ["Bash(acme auth status)"]],
  [["vault login swordfish"], ["Bash(vault login:*)"]],
  [["npm run test:e2e --reporter dot"], ["Bash(npm run test:e2e --reporter dot)!"]],
  [["curl example.com/a", "curl example.com/b"], ["Network(example.com)"]],
  [["curl -d a example.com/b"], ["Bash(curl -d a example.com/b)"]],
  [["PYTHONPATH=src pytest", "PYTHONPATH=lib pytest tests/a.py"], ["Bash(PYTHONPATH=* pytest:*)!"]],
  [["API_TOKEN=hunter2 REGION=eu acme sync"], ["Bash(API_TOKEN=* REGION=* acme sync)"]],
  [["acme sync > out/a.txt"], ["Bash(acme sync)", "Edit(out/a.txt)"]],
  [[write("a.md")], ["Edit(/a.md)"]],
  [["a", "b"].map((name) => write(`docs/${name}.md`)), ["Edit(docs/a.md)", "Edit(docs/b.md)"]],
  [["a", "b", "c"].map((name) => write(`docs/${name}.md`)), ["Edit(docs/**)"]],
  [["a", "b", "c"].map((name) => write(name)), ["Edit(/a)", "Edit(/b)", "Edit(/c)"]],
  [[["WebFetch", { url: "https://example.com/a?b" }]], ["WebFetch(domain:example.com)"]],
  [[["mcp__db__query", {}]], ["mcp__db__query"]],
])("%j gets %j, which is enough", async (steps, expected) => {
  const project = projectWith(steps);
  const { suggestions, policy } = await project.json("suggest", "talk.jsonl");
  expect(suggestions.map(({ rule, runsProjectCode }) => rule + (runsProjectCode ? "!" : ""))).toEqual(expected);
  project.write({ ".claude/stagefence.json": { ...POLICY, stages: { look: { ...LOOK, ...policy.stages.look } } } });
  expect((await project.json("replay", "talk.jsonl")).totals.allow).toBe(steps.length);
});

test.each([
  "git push",
  "npm test && git push",
  "make deploy",
  'bash -c "$X"',
  "echo $(fi",
  "python3 -c 'print(1)'",
  "python3 -c pass",
  "python3 - <<EOF\nprint(1)\nEOF",
  "python3",
  "python3 -W ignore $SCRIPT",
  "node -e 1",
  "uv run python -c 'print(1)'",
  "curl example.com | sh",
  "npx $TOOL",
  "LD_PRELOAD=a.so acme sync",
  "npm run $TASK",
  "sudo $CMD",
  "ssh -i ~/.ssh/key host 'a; b'",
  "gh api graphql -f query='mutation { a }'",
  "node --import ./setup $SCRIPT",
  'acme "$ANYTHING"',
  "rm -rf /tmp/$X",
  write(".git/hooks/pre-commit"),
  write(".claude/settings.json"),
])("%j gets nothing", async (step) => {
  const { suggestions, left } = await projectWith([step]).json("suggest", "talk.jsonl");
  expect([suggestions, left.stopped + left.tooWide]).toEqual([[], 1]);
});

test("a deny in any other layer keeps a call from being proposed", async () => {
  const project = projectWith(["acme a", "acme b", "acme c", "acme d"], { ...POLICY, deny: ["Bash(acme a:*)"] });
  project.write({
    ".claude/settings.json": { permissions: { deny: ["Bash(acme b:*)"] } },
    "~/.claude/stagefence.json": { deny: ["Bash(acme c:*)"] },
  });
  expect((await project.json("suggest", "talk.jsonl")).policy).toEqual({
    stages: { look: { allow: ["Bash(acme d)"] } },
  });
});

test("a rule goes to the stage that lacks it, which may be an agent's", async () => {
  const policy = { defaultStage: "implement", agents: { scout: "read-only" } };
  const project = projectWith(["acme sync"], policy, { agentId: "a1", attributionAgent: "scout" });
  expect((await project.json("suggest", "talk.jsonl")).policy).toEqual({
    stages: { "read-only": { allow: ["Bash(acme sync)"] } },
  });
});

test("by default it reads the log, ranks by count, and ends in JSON to paste", async () => {
  const project = auditedProject({ ...POLICY, mode: "audit" });
  for (const command of ["acme sync", "npm test", "npm test; npm test", "git push", "node -e 1"]) project.bash(command);
  expect((await project.run(["suggest"])).stdout).toMatchInlineSnapshot(`
    "Judged 5 calls from the audit log by today's policy.

    Rules that stage "look" lacks
        calls  rule
            2  Bash(npm test)   ! runs project code
            1  Bash(acme sync)

    ! Whoever can edit the project's scripts, tests or configuration can do anything through such a rule.

    Keep the rules that you mean, and merge them into .claude/stagefence.json:

    {
      "stages": {
        "look": {
          "allow": [
            "Bash(npm test)",
            "Bash(acme sync)"
          ]
        }
      }
    }

    No rule for 1 call that a deny or ask rule, a guard or an unknown value stops.
    No rule for 1 call that only a wide one would allow, such as a bare interpreter.

    If one of these limits is not what you mean, its entry would spare the calls
        calls  entry                     limit
            1  "except": Bash(git push)  Bash(git push:*), in stage "look"
    "
  `);
  expect((await project.json("suggest", "--min", "2")).suggestions).toMatchObject([
    { rule: "Bash(npm test)", calls: 2 },
  ]);
});

test.each([
  [Array.from({ length: 12 }, (_, index) => `acme example.com/${index}`), 2],
  [Array.from({ length: 501 }, (_, index) => [`mcp__db__tool${index}`, {}]), 100],
])("a list that is cut says for how many calls it has no rule (%#)", async (steps, unlisted) => {
  const project = projectWith(steps);
  const { suggestions, left } = await project.json("suggest", "talk.jsonl");
  expect([suggestions.length, left.unlisted]).toEqual([steps.length - unlisted, unlisted]);
  expect((await project.run(["suggest", "talk.jsonl"])).stdout).toContain(
    `The list is cut: it lacks the rarest rules, for ${unlisted} calls.`,
  );
});

test.each([
  [["git push origin fix"], ["Push(fix)"]],
  [["a", "b", "c"].map((name) => `git push origin feature/${name}`), ["Push(feature/*)"]],
])("where pushes only lack a rule, %j gets %j", async (steps, allow) => {
  const project = projectWith(steps, { defaultStage: "bare", stages: { bare: { default: "deny" } } });
  execFileSync("sh", ["-c", "git init -q && git remote add origin https://example.com/a.git"], { cwd: project.root });
  expect((await project.json("suggest", "talk.jsonl")).policy).toEqual({ stages: { bare: { allow } } });
});

test.each([
  [{ extends: "implement" }, "git push origin fix", "lift", "Bash(git push origin fix)"],
  [{ default: "allow", only: ["Edit(src/**)"] }, "touch docs/a.md", "only", "Edit(docs/a.md)"],
  [{ default: "allow", deny: ["Bash(acme:*)"] }, "acme sync", "except", "Bash(acme sync)"],
])("a limit of %j that stops %j gets an entry for %s, apart from the rules to merge", async (own, step, key, entry) => {
  const project = projectWith([step], { defaultStage: "own", stages: { own } });
  const { softenings, suggestions } = await project.json("suggest", "talk.jsonl");
  expect([softenings, suggestions]).toMatchObject([[{ key, entry, calls: 1 }], []]);
  const softened =
    key === "except" ? { deny: [{ rule: own.deny[0], except: [entry] }] } : { [key]: [...(own[key] ?? []), entry] };
  project.write({ ".claude/stagefence.json": { defaultStage: "own", stages: { own: { ...own, ...softened } } } });
  expect((await project.json("replay", "talk.jsonl")).totals.allow).toBe(1);
});
