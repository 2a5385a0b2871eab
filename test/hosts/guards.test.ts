import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decisionIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";
import { HOST_NAMES, hookOf } from "./support";

const project = scratchProject({
  ".claude/stagefence.json": { version: 1, defaultStage: "implement" },
  "~/dotfiles/codex.toml": "",
  "~/.codex/hooks.json": {},
  "~/.config/opencode/opencode.json": {},
  "~/elsewhere/hooks.json": {},
});
symlinkSync(join(project.home, "dotfiles/codex.toml"), join(project.home, ".codex/config.toml"));

const isGuarded = (text, where = project) =>
  decisionIn(where, "implement", text).rulings.some(
    ({ layer, verdict }) => layer?.kind === "self-protection" && verdict !== "allow",
  );

test.each([
  "Edit(.codex/hooks.json)",
  "Edit(.codex/config.toml)",
  "Edit(sub/.Codex/stagefence.sh)",
  "Edit(.codex/agents/reviewer.toml)",
  "Edit(~/.codex/.env)",
  "Edit(~/.codex/sessions/2026/12/27/rollout-1.jsonl)",
  "Edit(~/.codex/worktrees/a1/repo/.codex/hooks.json)",
  "Edit(~/dotfiles/codex.toml)",
  "Edit(/etc/codex/requirements.toml)",
  "Edit(.gemini/settings.json)",
  "Edit(.gemini/.env)",
  "Edit(~/.gemini/trustedFolders.json)",
  "Edit(.opencode/plugins/other.js)",
  "Edit(.opencode/tools/read.ts)",
  "Edit(opencode.jsonc)",
  "Edit(~/.config/opencode/plugins/stagefence.js)",
  "rm -rf .gemini",
  "rm -rf ~/.config",
  "codex --disable hooks exec go",
  "codex exec -c features.hooks=false go",
  "codex exec --config='hooks.state={}' go",
  'codex exec -c "$setting" go',
  "npx @openai/codex@latest exec --ignore-user-config go",
  "codex features disable hooks",
  "CODEX_HOME=/tmp/x codex exec go",
  "gemini --skip-trust -p go",
  "npx @google/gemini-cli --skip-trust",
  "GEMINI_CLI_STAGEFENCE_STAGE=release gemini -p go",
  "opencode --pure run go",
  "OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode run go",
  "STAGEFENCE_STAGE=release opencode run go",
  "env -i opencode run go",
  "opencode debug agent build --tool bash --params '{}'",
])("guarded: %s", (text) => expect(isGuarded(text)).toBe(true));

test.each([
  "Edit(.codex/skills/deploy/SKILL.md)",
  "Edit(~/.codex/AGENTS.md)",
  "Edit(~/.codex/worktrees/a1/repo/src/a.ts)",
  "Edit(~/.gemini/GEMINI.md)",
  "Edit(~/.gemini/tmp/repo/1/plans/plan.md)",
  "Edit(.opencode/plans/plan.md)",
  "Edit(src/codex/config.toml)",
  "Edit(.env)",
  "cat .codex/hooks.json",
  "codex exec 'features disable hooks is a command; explain --disable hooks'",
  'codex exec -m gpt-5.5 -c "model_verbosity=$level" "$prompt"',
  "codex features list",
  "gemini -p 'what does --skip-trust do'",
  "opencode run 'plugin design'",
  "opencode --help",
])("not guarded: %s", (text) => expect(isGuarded(text)).toBe(false));

test("a moved CODEX_HOME is guarded", () => {
  const moved = { ...project, env: { ...project.env, CODEX_HOME: join(project.home, "elsewhere") } };
  expect([project, moved].map((where) => isGuarded("Edit(~/elsewhere/hooks.json)", where))).toEqual([false, true]);
});

test.each(HOST_NAMES)("from %s, every host's files are guarded", (name) => {
  const hook = hookOf(name, project);
  for (const file of [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", "opencode.json"]) {
    expect(hook.refusal(hook.shell(`echo {} > ${file}`))).toMatch(/'s settings/);
  }
});
