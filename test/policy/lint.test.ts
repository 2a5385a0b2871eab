import { expect, test } from "vitest";
import { lintPolicy } from "../../src/policy/lint/lint";
import { loaded, policyProject } from "./project";

const lint = (policy, files = {}) => lintPolicy(loaded(policy, files));
const inStage = (own) => lint({ stages: { own } });
const denying = (rule) => ({ deny: rule });
const reading = (rule) => ({ extends: "read-only", allow: rule });

// biome-ignore format: a case is one line
test.each([
  [denying("Bsah(ls:*)"), "unknown-tool", "Did you mean Bash(ls:*)?"],
  [denying("sudo"), "unknown-tool", "Bash(sudo:*)"],
  [denying("mcp_db_query"), "unknown-tool", "mcp__server__tool"],
  [denying("TodoWrite(x)"), "malformed", "Write TodoWrite."],
  [denying("Bash(command:rm *)"), "malformed", "Write Bash(rm *)."],
  [denying("Bash(git push: *)"), "malformed", "Write Bash(git push:*)."],
  [denying("Bash(git push:**)"), "malformed", "Write Bash(git push:*)."],
  [denying("Bash(git:* push)"), "malformed", "Write Bash(git * push)."],
  [denying("Bash(git push –force:*)"), "malformed", "Write Bash(git push --force:*)."],
  [denying("Bash(curl:*, wget:*)"), "malformed", "Write Bash(curl:*), Bash(wget:*)."],
  [denying("Edit(src\\db\\**)"), "malformed", "Write Edit(src/db/**)."],
  [denying('Read(".env")'), "malformed", "Write Read(.env)."],
  [denying("Read($HOME/.ssh/**)"), "malformed", "Write Read(~/.ssh/**)."],
  [denying("Read(.env, .npmrc)"), "malformed", "Write Read(.env), Read(.npmrc)."],
  [denying("Publish(npm)"), "malformed", "Write Publish."],
  [denying("Push(main:*)"), "malformed", "Write Push(main)."],
  [reading("Network(https://example.com/docs)"), "malformed", "So it grants nothing."],
  [denying("Read(!.env.example)"), "malformed", "makes no exception"],
  [denying("Agent(model:opus)"), "malformed", "by a parameter"],
  [{ allow: "Bash(npm ci && npm test)" }, "malformed", "a rule for each command"],
  [denying("Read(/etc/shadow)"), "root-relative-path", "Read(//etc/shadow)"],
  [denying("Bash(git push)"), "exact-command", "Write Bash(git push:*)."],
  [{ allow: "Bash(git push origin:*)", deny: "Bash(git push *)" }, "shadowed", "the deny rule Bash(git push *) covers it"],
  [{ allow: "Bash(ls)", ask: "Bash" }, "shadowed", "the ask rule Bash covers it"],
  [{ ask: "Write(db/a.sql)", deny: "Edit(/db/**)" }, "shadowed", "Write(db/a.sql) never applies"],
  [{ allow: "Read(certs/a.pem)", deny: "Read(*.pem)" }, "shadowed", "Read(*.pem)"],
  [{ allow: "mcp__db__query", deny: "mcp__db" }, "shadowed", "mcp__db"],
  [{ extends: "review", allow: "Edit(notes/**)" }, "shadowed", "no allow lifts an inherited deny"],
  [{ allow: "Read,Bash(gh:*)", deny: "Edit" }, "wide-grant", "Bash(gh:*) grants commands that can change anything"],
  [reading("Bash(python:*)"), "wide-grant", "Bash(python:*)"],
  [reading("Bash(node -e *)"), "wide-grant", "Bash(node -e *)"],
  [reading("Bash(gh pr:*)"), "wide-grant", "Bash(gh pr:*)"],
  [reading("Bash(git*)"), "wide-grant", "Bash(git*)"],
  [reading("Bash"), "wide-grant", "Name each subcommand"],
  [denying("Read(“.env”)"), "malformed", "a word processor has curled its quotes"],
  [denying("Push(origin/main)"), "malformed", "Write Push(main)."],
  [{ extends: "implement", allow: "Edit(src/**)" }, "no-effect", 'move it from "allow" to "only"'],
  [{ extends: "read-only", only: "Edit(src/**)" }, "no-effect", '"only" grants nothing'],
  [{ extends: "implement", lift: "Push(main)" }, "no-effect", "no built-in deny of this stage has that name"],
  [{ extends: "implement", lift: "Bash(git psuh:*)" }, "no-effect", 'Did you mean "Bash(git push:*)"?'],
  [{ deny: "Edit", lift: "Edit", default: "deny" }, "no-effect", "only a built-in stage's deny can be lifted"],
  [denying({ rule: "Read(a/b)", except: "Read(a/**)" }), "no-effect", "never fires"],
  [denying({ rule: "Read(.env*)", except: "Edit(.env.example)" }), "no-effect", "about different things"],
  [{ extends: "release", deny: { rule: "Bash(git push --force:*)", except: "Bash(git push --force-with-lease:*)" } }, "no-effect", 'Add "lift"'],
  [denying({ rule: "Bash(aws:*)", when: { access: "write" } }), "no-effect", "no command has that access"],
  [denying({ rule: "Read(a)", when: { target: "prod" } }), "no-effect", 'only a command has "target"'],
  [denying({ rule: "Read(a)", when: { branch: "'main'" } }), "no-effect", "quotes"],
  [denying("Edit,Write"), "not-read-only", '"extends": "read-only"'],
  [{ extends: "review", ask: "WebFetch" }, "unanswerable-ask", "always denies"],
])("%j is %s", (stage, kind, text) => {
  const findings = inStage(stage);
  expect(findings).toMatchObject([{ kind, stage: "own" }]);
  expect(`${findings[0].message} ${findings[0].fix}`).toContain(text);
});

test.each([
  [{}],
  [denying("mcp__db__*, Edit(src/{a,b}/**), Edit(/src/**), Read(//etc/**), Agent(Explore)")],
  [denying("Bash(rm -rf /), Bash(git push), Bash(git push *), Bash(git commit -m fix: *)")],
  [denying("Edit, Bash")],
  [{ allow: "Bash(grep 'a|b' log), Agent(tools:scout)", deny: "Bash(curl * | sh)" }],
  [reading("Edit(docs/**), Bash(npm test:*), Bash(python scripts/check.py:*), Bash(gh search:*)")],
  [reading("Bash(npm test), Bash(npm run lint:*), Bash(git fetch:*)")],
  [{ allow: "Edit, Bash(python:*)" }],
  [{ allow: "Edit(docs/**)", deny: "Edit(docs/legal/**)" }],
  [{ allow: "Bash(git pushd:*)", deny: "Bash(git push:*)" }],
  [{ extends: "read-only", deny: "Agent" }],
  [{ extends: "implement", allow: "Bash(npm run deploy)" }],
  [{ extends: "implement", lift: "Bash(git push:*)", ask: "Bash(git push:*)" }],
  [{ allow: "Read(.env.example)", deny: { rule: "Read(.env*)", except: "Read(.env.example)" } }],
  [denying({ rule: "Read(.env*), Edit(.env*)", except: "Read(.env.example)" })],
])("%j is fine", (stage) => expect(inStage(stage)).toEqual([]));

test("the built-in stages and packs are fine", () => {
  expect(lint({ extends: ["stagefence/rules/secrets", "stagefence/rules/git-safety"] })).toEqual([]);
});

test("the starter policy is fine", () => {
  const { cli, load } = policyProject();
  cli(["init"]);
  expect([load().defaultStage, lintPolicy(load())]).toEqual(["implement", []]);
});

test("a stage may take back what it inherits", () => {
  expect(lint({ stages: { a: { allow: "Read, WebFetch" }, b: { extends: "a", deny: "WebFetch" } } })).toEqual([]);
});

test("an inherited rule is reported once, where it is written", () => {
  const child = { extends: "base", deny: "Skill" };
  const findings = lint({ stages: { both: { extends: "base, child" }, child, base: { deny: "Raed" } } });
  expect(findings).toMatchObject([{ stage: "base", rule: { text: "Raed" } }]);
});

test("top-level rules are linted, the user's too, and shadow a stage's", () => {
  const policy = { deny: "Edti, WebFetch", stages: { own: { allow: "WebFetch(domain:example.com)" } } };
  const findings = lint(policy, { "~/.claude/stagefence.json": { deny: "Raed" } });
  expect(findings.map(({ kind, stage }) => `${kind} ${stage}`)).toEqual([
    "unknown-tool undefined",
    "unknown-tool undefined",
    "shadowed own",
  ]);
});

test("a stage whose name is nearly another's is reported", () => {
  expect(lint({ stages: { Implement: { deny: "Edit(db/**)" } } })).toMatchObject([
    { kind: "near-name", stage: "Implement" },
  ]);
});
