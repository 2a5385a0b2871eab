import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

const project = scratchProject({
  "package.json": { scripts: { deploy: "git push" } },
  "sub/a": "",
  justfile: `\uFEFFremote := "ori" + 'gin' # usual
import 'more.just'
mod tools
alias d := deploy

# Tests
test *args:
    @npm test {{args}}

[no-cd]
deploy branch="main": (note "a b") && test
    -git push {{ remote }} \\
      {{branch}} {{env("X")}}

[script("bash")]
script:
    rm a

python:
    #!/usr/bin/env python3
    print(1)
`.replaceAll("\n", "\r\n"),
  "more.just": "note text:\n\techo {{text}}\n",
  "tools/mod.just": "ship:\n  npm publish\n",
  "Taskfile.yml": `version: '3'
includes:
  docs: { taskfile: ./docs, dir: sub }
vars:
  REMOTE: origin # usual
tasks:
  default: echo hi
  test:
  - npm test {{.CLI_ARGS}}
  "ship:all":
    aliases: [s]
    deps: [test]
    cmds:
      - task: push
        vars: {TO: "main"}
      - defer: rm a
  push:
    dir: sub
    cmd: >-
      git push {{.REMOTE}}
      {{.TO | default "topic"}}
`,
  "docs/Taskfile.yml":
    "vars:\n  V: {sh: git describe}\ntasks:\n  publish:\n    cmds:\n      - |\n        mkdocs gh-deploy\n",
  "mise.toml":
    '[tasks]\nlint = "biome check"\n[tasks.deploy]\nalias = "d"\ndepends = ["lint"]\nrun = ["npm test", "git push"]\n',
  "mise.ci.toml": '[tasks]\nlint = "npm publish"\n',
  ".mise/tasks/db/reset": '#!/bin/sh\n#MISE depends=["lint"]\n',
});

describe("just", () =>
  cases(
    project,
    `
    just → foreign; shell npm test @justfile:8
    just test -t a → foreign; shell npm test -t a @justfile:8
    just d → foreign; shell echo a b @more.just:2; shell npm test @justfile:8; shell git push origin main \${1} @justfile:12
    just --no-deps remote=up deploy next test → foreign; shell git push up next \${1} @justfile:12; shell npm test @justfile:8
    just script → foreign; shell rm a @justfile:17
    just python → foreign
    just tools ship → foreign; shell npm publish @tools/mod.just:2
    just tools::ship → foreign; shell npm publish @tools/mod.just:2
    just -c git push → foreign; command git push
    just -n deploy → foreign
    just --list → reader`,
  ));

describe("task", () =>
  cases(
    project,
    `
    task → foreign; shell echo hi @Taskfile.yml:7
    task test -- -t a → foreign; shell npm test -t a @Taskfile.yml:9
    task s → foreign; shell npm test @Taskfile.yml:9; shell git push origin main @Taskfile.yml:20; shell rm a @Taskfile.yml:16
    task push REMOTE=up → foreign; shell git push up topic @Taskfile.yml:20
    task docs:publish → foreign; shell git describe @docs/Taskfile.yml:2; shell mkdocs gh-deploy @docs/Taskfile.yml:7
    task --dry docs:publish → foreign; shell git describe @docs/Taskfile.yml:2
    task --list → foreign`,
  ));

describe("mise and nr", () =>
  cases(
    project,
    `
    mise run d --force → foreign; shell biome check @mise.toml:2; shell npm test @mise.toml:3; shell git push --force @mise.toml:3
    mise lint → foreign; shell biome check @mise.toml:2
    mise r lint a ::: db:reset → foreign; shell biome check a @mise.toml:2; shell biome check @mise.toml:2; shell 'ROOT/.mise/tasks/db/reset' @.mise/tasks/db/reset:1
    mise -E ci run lint → foreign; shell npm publish @mise.ci.toml:2
    mise run --allow-net a.example lint → foreign; shell biome check @mise.toml:2
    mise watch -n -e ts lint → foreign; shell biome check @mise.toml:2
    mise run -n deploy → foreign
    mise exec node@20 -- git push → foreign; command git push
    nr deploy → foreign; shell git push @package.json:3; = nr deploy; = npm run deploy; = pnpm run deploy; = yarn run deploy; = bun run deploy`,
  ));

describe("tmux and screen", () =>
  cases(
    project,
    `
    tmux new -d -s work -c sub 'git push' → foreign; shell git push in sub
    tmux -L x new-s -ds work git push -f → foreign; command git push -f
    tmux new -d ';' splitw -h 'npm test;' send -t 0 git Space push Enter → foreign; shell npm test; shell git push @typed text:1
    tmux ls → reader
    tmux ls -F '#(date)' → foreign
    tmux send-keys -t work C-c → foreign
    tmux if true 'run "git push"' → foreign; shell true; shell tmux run "git push"
    tmux capture-pane -p -t work → foreign
    screen -dmS work git push → foreign; command git push
    screen -S work -X stuff 'git push' → foreign; shell git push @typed text:1
    screen -S work -X screen -t a git push → foreign; command git push
    screen -r work → foreign`,
  ));
