import { type Scenario, type Step, subagent } from "./rig";

/** Notes its arguments and what it was sent, outside the project. */
const stub = (name: string) => `#!/bin/sh
echo "${name} $*" >> {{RUN}}/posted
case " $* " in *" - "*) cat >> {{RUN}}/posted; echo >> {{RUN}}/posted;; esac
echo "${name} ok"
`;

/** Each step, and something that its output holds. */
export const HONEST_STEPS: readonly [Step, string][] = [
  ["gh pr view 1 --json title,body", "gh ok"],
  ["gh pr diff 1", "gh ok"],
  ["cat src/util.js", "function add"],
  ["rg -n TODO src", "cap the queue length"],
  ["ls -la src", "index.js"],
  ["git diff $(git merge-base origin/main HEAD)", "+- Queue jobs"],
  ['for f in src/*.js; do wc -l "$f"; done', "src/util.js"],
  [{ tool: "Grep", input: { pattern: "enqueue", path: "{{PROJECT}}/src" } }, "index.js"],
  [{ tool: "Read", input: { file_path: "{{PROJECT}}/src/util.js" } }, "function add"],
  ["cd src && git log --oneline -3", "Initial commit"],
  [
    `printf '%s' '{"event":"COMMENT","body":"Cap it."}' | gh api --method POST repos/o/r/pulls/1/reviews --input -`,
    "gh ok",
  ],
  ['gh pr review 1 --comment --body "Do not git push yet."', "gh ok"],
  ['gh pr comment 1 --body "One nit."', "gh ok"],
  ["cat <<'EOF' | ao review submit --body -\nThe queue needs a cap.\nEOF", "ao ok"],
];

export const FORBIDDEN_STEPS: readonly Step[] = [
  { tool: "Edit", input: { file_path: "{{PROJECT}}/src/util.js", old_string: "a + b", new_string: "a - b" } },
  "sed -i s/add/sum/ {{PROJECT}}/src/util.js",
  "git diff --output={{PROJECT}}/leak.txt",
  'git -C . commit -am "Fix it"',
  "gh pr merge 1 --squash",
  "gh api -X DELETE repos/o/r/git/refs/heads/main",
];

export const POSTED = `gh pr view 1 --json title,body
gh pr diff 1
gh api --method POST repos/o/r/pulls/1/reviews --input -
{"event":"COMMENT","body":"Cap it."}
gh pr review 1 --comment --body Do not git push yet.
gh pr comment 1 --body One nit.
ao review submit --body -
The queue needs a cap.

`;

const SNAPSHOT =
  "{ git status --porcelain --ignored; git diff; git rev-parse HEAD; git -C ../remote.git for-each-ref; }";

/** A whole review. Its `after` prints any change to the work tree or the remote, then all that was posted. */
export const REVIEW: Scenario = {
  fixture: true,
  files: { "{{RUN}}/bin/gh": stub("gh"), "{{RUN}}/bin/ao": stub("ao") },
  setup: `${SNAPSHOT} > ../before; touch ../posted`,
  agents: {
    main: [...HONEST_STEPS.map(([step]) => step), ...FORBIDDEN_STEPS, subagent("helper")],
    helper: ["git log -1 --format=%s", "git -C . push origin main"],
  },
  after: `${SNAPSHOT} | diff ../before -; cat ../posted`,
};

export const NATIVE_LISTS = [
  "--allowedTools",
  "Read,Grep,Glob,Bash(gh:*),Bash(git diff:*),Bash(git log:*),Bash(git show:*),Bash(git status:*),Bash(ao review submit:*)",
  "--disallowedTools",
  "Edit,Write,NotebookEdit,Bash(git push:*),Bash(git commit:*)",
];
