// Everyday calls, the commonest first. The code that a group is the first to run becomes a part of the hook, so each
// should bring in one kind of work. They bear on speed alone: what none of them runs is loaded when it is needed.

const bash = (...commands) => commands.map((command) => ({ tool_name: "Bash", tool_input: { command } }));
const file = (tool_name, more) => ({ tool_name, tool_input: { file_path: "lib/main.js" }, ...more });

export const SAMPLES = {
  core: [
    ...["build", "implement", "review"].map((stage) => file("Read", { stage })),
    { tool_name: "Grep", tool_input: { pattern: "main" } },
  ],
  shell: bash("pwd", "chess --level 3", "git status --short", "git log -3 --format=%h", "git show -n 1 --stat"),
  lists: bash("cd lib && pwd 2>/dev/null | pwd; pwd $(git rev-parse HEAD); git diff HEAD"),
  text: bash("cat lib/main.js | head -20"),
  search: bash("grep -n main lib/main.js"),
  rules: bash("sudoku solve --fast"),
  agents: [file("Read", { agent_id: "second", agent_type: "checker" })],
  quotes: bash(`echo "a b" 'c' 2>&1 || grep -rn "a\\|b" lib --include="*.js"`, 'git add lib && git commit -m "a b"'),
  writes: [file("Edit"), ...bash(`echo ${"done ".repeat(900)}> notes.txt`, "cat >> notes.txt <<'END'\nmore\nEND")],
  expansions: bash('name=a; echo "$name $HOME"', "ls -la lib/*.js"),
  grants: bash("git show | wc -l").map((call) => ({ ...call, stage: "review" })),
  refusals: [...bash("git push origin main"), file("Edit", { stage: "review" })],
};

/** The project that they are made in, by path. */
export const SAMPLE_FILES = {
  "project/.git/HEAD": "ref: refs/heads/main\n",
  "project/lib/main.js": "",
  "project/.claude/stagefence.json": {
    version: 1,
    defaultStage: "build",
    stages: {
      build: {
        deny: [
          "Bash(git push origin main:*)",
          "Bash(npm publish)",
          "Bash(sudoku solve --cheat:*)",
          "Bash(sudoku * delete)",
          "Edit(dist/**)",
          "Read(*.pem)",
        ],
      },
    },
  },
  "project/.claude/settings.json": { permissions: { deny: ["Bash(sudo:*)", "Read(.env)", "Read(~/.aws/**)"] } },
  "project/.claude/agents/checker.md": "---\nname: checker\ndisallowedTools: Edit, Write\n---\n",
  "project/.claude/agents/planner.md": "---\nname: planner\ndisallowedTools: WebSearch\n---\n",
  "home/talk/subagents/agent-first.meta.json": { agentType: "planner", spawnDepth: 1 },
  "home/talk/subagents/agent-second.meta.json": { agentType: "checker", spawnDepth: 2, parentAgentId: "first" },
};
