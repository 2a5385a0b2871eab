import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerIn } from "../support/deciding";
import { agentFile, fencedProject } from "../support/fenced";

const project = fencedProject({
  ".claude/stagefence.json": {
    extends: ["@acme/policy", "../team/base.json"],
    log: { folder: "~/logs" },
    stages: { night: { unattended: true } },
  },
  ".claude/settings.json": {},
  ".claude/agents/reviewer.md": agentFile("reviewer", ""),
  ".claude/worktrees/fix/src/a.ts": "",
  "node_modules/@acme/policy/stagefence.json": {},
  "team/base.json": {},
  "modules/clone/.git/HEAD": "",
  "package.json": { scripts: { loosen: "rm .claude/stagefence.json" } },
  "~/dotfiles/claude.json": {},
  "~/dotfiles/helper.md": agentFile("helper", ""),
  "~/.claude/agents/README.txt": "",
});
symlinkSync(".claude", `${project.root}/shortcut`);
symlinkSync("../dotfiles/claude.json", `${project.home}/.claude/settings.json`);
symlinkSync("../../dotfiles/helper.md", `${project.home}/.claude/agents/helper.md`);

const NEEDS_A_PERSON = [
  "Edit:.claude/stagefence.json",
  "Write:.claude/settings.local.json",
  "Write:.claude/stagefence.sh",
  "Write:vendor/../.claude/settings.json",
  "Write:.Claude/Settings.json",
  "Write:.claude/agents/team/new.md",
  "Write:~/.claude/stagefence.json",
  "Write:~/.claude/agents/new.md",
  "Write:packages/app/.claude/stagefence.json",
  "Write:.claude/worktrees/fix/.claude/settings.json",
  "Edit:team/base.json",
  "Edit:node_modules/@acme/policy/package.json",
  "Edit:node_modules/stagefence/dist/hook.cjs",
  "Edit:shortcut/settings.json",
  "Edit:~/dotfiles/claude.json",
  "Edit:~/dotfiles/helper.md",
  "echo {} > ~/.claude/settings.json",
  "cd .claude && sed -i s/a/b/ settings.json",
  "echo {} | tee src/../.claude/settings.local.json",
  "cp /tmp/x/settings.local.json .claude/",
  'bash -c "rm .claude/*.json"',
  'echo {} > "$SOMEWHERE/.claude/settings.json"',
  'rm ".claude/$name"',
  'rm ".claude/agents/$name.md"',
  "find .claude -delete",
  "find . -name stagefence.json -delete",
  "find . -path './.claude/*' -exec sed -i s/a/b/ {} +",
  "rm -r .claude",
  "mv .claude .claude.off",
  "mv /tmp/prepared packages/app/.claude",
  "ln -s /tmp/prepared .claude/agents/more",
  "chmod 000 .claude/settings.json",
  "rm -rf team",
  "cp -r /tmp/template/. .",
  "rm -rf ~/.claude",
  "rm -rf ../repo",
  "rm -rf node_modules/stagefence",
  "rm -rf node_modules/@acme",
  "rm -rf ~/.local/state",
  "echo x > ~/.local/state/stagefence/projects/repo/stage.json",
  "echo x > ~/.cache/stagefence/code",
  "rm -r ~/logs",
  "echo > ~/logs/audit.jsonl",
  "echo {} > ~/.claude/projects/repo/talk/subagents/agent-a1.meta.json",
  "git rm .claude/stagefence.json",
  "git checkout HEAD~3 -- .claude/settings.json",
  "npm run loosen",
  `python3 -c "open('.claude/settings.local.json', 'w').write('{}')"`,
  `node -e "fs.writeFileSync('.claude/stagefence.json', '{}')"`,
  "python3 - <<'EOF'\nfrom pathlib import Path\nPath('~/.claude/settings.json').expanduser().write_text('{}')\nEOF",
  "PowerShell:Set-Content .claude\\settings.json '{}'",
  "stagefence stage release",
  "stagefence stage --json -- release",
  "stagefence stage --clear",
  'stagefence stage "$NEXT"',
  "stagefence $COMMAND",
  "stagefence init --audit",
  "stagefence init --stage --help",
  "stagefence run --stage release -- claude",
  "npx stagefence uninstall",
  "npx -y stagefence@latest stage release",
  "pnpm exec stagefence stage release",
  "yarn stagefence stage release",
  "bun run stagefence uninstall",
  "bun remove stagefence",
  "./node_modules/.bin/stagefence stage release",
  "node node_modules/stagefence/dist/cli.cjs stage release",
  "npm uninstall stagefence",
  "npm i -g stagefence@0.0.1",
  "npm in stagefence@0.0.1",
  "npm isntall stagefence@0.0.1",
  "yarn global add stagefence@0.0.1",
  "stagefence frobnicate",
  "echo {} | stagefence hook",
  "echo {} | node node_modules/stagefence/dist/hook.cjs",
  "pnpm remove @acme/policy",
  "claude -p hi --bare",
  "claude --safe-mode",
  "claude mcp add -s local stagefence -- node other.js",
  "tmux send-keys -t 0 '/stage release' Enter",
  "tmux send-keys /stage Space release Enter",
  "screen -X stuff '/stage allow 26fb3b\\n'",
  "claude --setting-sources user -p hi",
  "claude --setting-sources=project,local",
  `claude --settings '{"disableAllHooks":true}'`,
  `claude --settings '{"env":{"STAGEFENCE_STAGE":"release"}}'`,
  "claude --settings /tmp/other.json",
  "claude $(stagefence flags --stage release) -p hi",
  "claude config set -g disableAllHooks true",
  "npx @anthropic-ai/claude-code --bare",
  "STAGEFENCE_STAGE=release claude -p hi",
  "export CLAUDE_CODE_SIMPLE=1; timeout 60 claude -p hi",
  "env -u STAGEFENCE_STAGE claude",
  "env -i claude",
  "CLAUDE_CONFIG_DIR=/tmp/empty claude",
];

const EVERYDAY_WORK = [
  "Read:.claude/stagefence.json",
  "Write:.claude/commands/ship.md",
  "Write:.claude/skills/a/SKILL.md",
  "Write:.claude/agents/notes.txt",
  "Write:.claude/agent-memory/reviewer/MEMORY.md",
  "Write:.claude/worktrees/fix/src/a.ts",
  "Write:.claude/settings.json.example",
  "Write:~/.claude/plans/plan.md",
  "Write:.vscode/settings.json",
  "Write:vendor/tool/.claude/settings.json",
  "rm -rf third_party/tool/.claude",
  "cp a.md modules/clone/.claude/agents/a.md",
  "Write:src/agents/a.md",
  "Write:team/notes.md",
  "Write:~/logs/build.txt",
  "cat .claude/settings.json | jq .hooks",
  "grep -r stage .claude",
  "cp .claude/settings.json /tmp/copy.json",
  "cp -r .claude /tmp/backup",
  "cp notes.md .claude/",
  "mkdir -p .claude/agents .claude/commands",
  'echo x > ".claude/commands/$name.md"',
  'echo x > ".claude/$name.log"',
  "rm -rf .claude/worktrees/fix",
  "find .claude/worktrees -name '*.log' -delete",
  'rm -rf "$tmp"',
  'rm -rf "./$folder"',
  'd=$(mktemp -d); echo {} > "$d/.claude/settings.json"; rm -rf "$d"',
  "rm -rf node_modules && npm ci",
  "rm -rf node_modules/.cache dist ~/.cache",
  "rm ~/.claude/projects/repo/talk/subagents/agent-a1.meta.json",
  "find . -name '*.pyc' -delete",
  "git ls-files | xargs sed -i s/a/b/",
  "find . -not -path './.claude/*' -name '*.bak' -delete",
  "find . -path ./.claude -prune -o -name '*.bak' -exec rm {} +",
  "find .vscode -name settings.json -delete",
  "tar xf a.tar",
  "npx prettier --write .",
  "git add .claude/settings.json && git commit -m 'Run stagefence uninstall; claude --bare'",
  "git checkout . && git restore . && git clean -fd && git reset --hard && git stash && git pull",
  "git worktree add .claude/worktrees/next",
  `python3 -c "import json; print(json.dumps(json.load(open('.claude/settings.json'))))"`,
  `python3 -c "open('notes.md', 'w').write('See .claude/settings.json for more')"`,
  "PowerShell:Get-Content .claude\\settings.json",
  "npm install && npm uninstall left-pad && npm ls stagefence",
  "stagefence stage",
  "stagefence stage --json",
  "stagefence stage release --help",
  "stagefence init --dry-run",
  "stagefence check --stage release 'stagefence init'",
  "STAGEFENCE_STAGE=review npx stagefence doctor",
  "claude --version",
  "claude mcp list",
  "claude mcp add notes -- node notes.js",
  "git commit -m '/stage sets the stage'",
  'claude -p "$PROMPT" --model haiku',
  "claude -p 'what does --bare do?'",
  "claude --setting-sources user,project,local",
  `claude --settings '{"model":"haiku"}'`,
  "HOME=/tmp/h npm test",
];

test.each(NEEDS_A_PERSON)("%j needs a person", (step) => {
  const decision = project.decide(step);
  expect([decision.verdict, decision.deciding?.layer?.kind]).toEqual(["ask", "self-protection"]);
  expect(project.decide(step, {}, { stage: "night" }).verdict).toBe("deny");
});

test.each(EVERYDAY_WORK)("%j is free", (step) => expect(project.decide(step).message).toBe(""));

describe("moved folders", () => {
  test.each([
    ["CLAUDE_CONFIG_DIR", "settings.json", "ask"],
    ["CLAUDE_CONFIG_DIR", "agents/a.md", "ask"],
    ["CLAUDE_CONFIG_DIR", "plans/a.md", "allow"],
    ["XDG_STATE_HOME", "stagefence/a", "ask"],
    ["XDG_CACHE_HOME", "stagefence/a", "ask"],
    ["XDG_CACHE_HOME", "other/a", "allow"],
  ])("a write to $%s/%s: %s", (variable, path, verdict) => {
    const env = { [variable]: `${project.home}/moved` };
    expect(project.decide(`Write:~/moved/${path}`, {}, { env }).verdict).toBe(verdict);
  });
});

test("a project with no policy file may not be given one", () => {
  expect(fencedProject().decide("Write:.claude/stagefence.json").verdict).toBe("ask");
});

test.each(["unset STAGEFENCE_STAGE; claude", "STAGEFENCE_STAGE=release; claude"])(
  "%j changes an inherited stage",
  (step) => {
    expect(project.decide(step, {}, { env: { STAGEFENCE_STAGE: "implement" } }).verdict).toBe("ask");
  },
);

test.each([
  ["Edit:.claude/stagefence.json", "bypassPermissions", "deny"],
  ["stagefence stage release; touch .git/x", "bypassPermissions", "deny"],
  ["stagefence stage release", "bypassPermissions", "ask"],
  ["touch .git/x", "bypassPermissions", "allow"],
  ["Edit:.claude/stagefence.json", "acceptEdits", "ask"],
])("%j, where Claude Code runs under %s: %s", (step, mode, verdict) => {
  const [tool, input] = step.startsWith("Edit:") ? ["Edit", { file_path: step.slice(5) }] : ["Bash", { command: step }];
  const { output } = answerIn(project, project.payload(tool, input, { permission_mode: mode }));
  expect(output?.hookSpecificOutput.permissionDecision ?? "allow").toBe(verdict);
});
