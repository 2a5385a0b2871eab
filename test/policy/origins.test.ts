import { expect, test } from "vitest";
import { fenceOf } from "../../src/fence/fence";
import { digest } from "../../src/policy/digest";
import { loadPolicy } from "../../src/policy/file/load";
import { lintPolicy } from "../../src/policy/lint/lint";
import { callFor } from "../../src/rules/calls";
import { DISK, thisMachine } from "../../src/system/disk";
import { faultOf, loaded, POLICY, policyProject, texts } from "./project";

const NO_EXTRAS = { read: [], write: [], env: [], trustHooks: [] };

function withOrganisation(policy, files = {}) {
  const { root, folder, env } = policyProject({ "../etc/stagefence.json": policy, ...files });
  const origins = { organisationFile: `${folder}/etc/stagefence.json`, packageFolders: [`${folder}/global`] };
  return loadPolicy(root, thisMachine(env), undefined, origins);
}

// biome-ignore format: a case is one line
test.each([
  [{}, undefined],
  [{ sandbox: true }, NO_EXTRAS],
  [{ sandbox: true, stages: { "read-only": { sandbox: false } } }, false],
  [{ sandbox: false, stages: { review: { sandbox: {} } } }, NO_EXTRAS],
  [{ sandbox: { env: "A", trustHooks: [""] }, stages: { "read-only": { sandbox: { env: ["B"] } } } }, { ...NO_EXTRAS, env: ["A", "B"] }],
])("under %j, review's sandbox is %j", (policy, sandbox) => expect(loaded(policy).stage("review").sandbox).toEqual(sandbox));

test("modes name stages", () => expect([...loaded({ modes: { plan: "plan" } }).modes]).toEqual([["plan", "plan"]]));

// biome-ignore format: a case is one line
test.each([
  [{ modes: { plan: "plann" } }, 'modes.plan: no stage is named "plann"'],
  [{ modes: { Plan: "plan" } }, 'Did you mean "plan"?'],
  [{ only: "Edit(src/**)" }, 'Move "only" into a stage'],
  [{ deny: { rule: "Edit", when: { branches: "main" } } }, 'Did you mean "branch"?'],
  [{ deny: { rule: "Edit", when: { branch: [] } } }, "an empty list matches nothing"],
  [{ deny: { rule: "Edit", when: { env: { $A: "1" } } } }, "a variable's name"],
  [{ deny: { rule: "Edit", except: ["Edit(a"] } }, "deny.except[0]: malformed rule"],
  [{ stages: { a: { allow: { rule: "Edit", except: "Edit(a)" } } } }, "Add a deny rule"],
])("%j is refused", (policy, text) => expect(faultOf(policy).text).toContain(text));

test("the digest goes by what the files say, wherever they lie", () => {
  const { digest: first } = loaded({ extends: "./more" }, { ".claude/more.json": { deny: "Edit" } });
  expect(loaded('// note\r\n{"extends":"./more",}', { ".claude/more.json": '{"deny":"Edit"}' }).digest).toBe(first);
  expect(loaded({ extends: "./more" }, { ".claude/more.json": { deny: "Read" } }).digest).not.toBe(first);
});

test("other files stand in for the work tree, and not for the user's policy", () => {
  const { root, env } = policyProject({
    [POLICY]: { mode: "audit" },
    [`base/${POLICY}`]: { extends: "./more" },
    "base/.claude/more.json": { deny: "Edit" },
    "~/.claude/stagefence.json": { ask: "WebFetch" },
  });
  const moved = (path) => path.replace(`${root}/.claude`, `${root}/base/.claude`);
  const files = {
    ...DISK,
    kind: (path) => DISK.kind(moved(path)),
    bytes: (path, most) => DISK.bytes(moved(path), most),
  };
  const policy = loadPolicy(root, thisMachine(env), undefined, { files });
  expect([policy.mode, texts(policy.deny), texts(policy.user.ask)]).toEqual(["enforce", ["Edit"], ["WebFetch"]]);
});

test("an organisation's policy always enforces, and extends a global package rather than the project's", () => {
  const policy = withOrganisation(
    { mode: "audit", extends: "acme", ask: "WebFetch", stages: {} },
    {
      [POLICY]: { mode: "audit" },
      "../global/acme/stagefence.json": { deny: "Push(main)" },
      "node_modules/acme/stagefence.json": {},
    },
  );
  const { mode, deny, ask } = policy.organisation;
  expect([mode, texts(deny), texts(ask)]).toEqual(["enforce", ["Push(main)"], ["WebFetch"]]);
  expect(lintPolicy(policy).map(({ message }) => message.split(" ")[0])).toEqual(['"stages"', '"mode"']);
});

test("a project cannot replace an organisation's spec", () => {
  const programs = { acme: { is: "reader" } };
  expect(() => withOrganisation({ programs }, { [POLICY]: { programs } })).toThrow("cannot be replaced");
});

test("a project's spec cannot hide a command from an organisation's rule", () => {
  const programs = { acme: { is: "reader", ignore: "*", operands: "text..." } };
  const verdictUnder = (policy) =>
    fenceOf(policy, undefined, thisMachine({}), { cwd: policy.root }).decide(
      callFor("Bash", "acme run -- git push", { cwd: policy.root }),
    ).verdict;
  expect(verdictUnder(loaded({ programs, deny: "Bash(git push:*)" }))).toBe("allow");
  expect(verdictUnder(withOrganisation({ deny: "Bash(git push:*)" }, { [POLICY]: { programs } }))).toBe("deny");
});

test("the digest is FNV-1a, by which stored state is found", () => expect(digest("foobar")).toBe("85944171f73967e8"));

test("a broken organisation's policy blocks", () =>
  expect(() => withOrganisation("{")).toThrow("etc/stagefence.json:1"));

test.each(["scout.md", ".claude/agents/scout.md", "@agent-scout"])("the agent key %j is scout", (key) => {
  expect(loaded({ agents: { [key]: "review" } }).agents.get("scout").stage).toBe("review");
});
