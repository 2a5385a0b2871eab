import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../src/model/limits";
import { invoke } from "../../../src/programs/invoke";
import { scratchProject } from "../../support/scratch";
import { cases, runContextIn, wordsOf } from "../outline";

const scripts = {
  test: "unit",
  preship: "before",
  ship: "send",
  postship: "after",
  "lint:js": "js",
  "lint:css:all": "css",
  postversion: "tags",
  prepare: "hooks",
};

const project = scratchProject({
  "package.json": { scripts, workspaces: ["apps/*"] },
  "apps/web/package.json": { name: "@acme/web", scripts: { ship: "web" } },
  "apps/api/package.json": { name: "api", scripts: { ship: "api" } },
  "mono/pnpm-workspace.yaml": "packages:\n  - 'libs/**'\n",
  "mono/libs/deep/one/package.json": { scripts: { ship: "one" } },
  "node_modules/.bin/vitest": "",
  "src/a.ts": "",
  "bin/git": "",
  "bin/env": "",
  "namesakes/package.json": { scripts: { ci: "checks", audit: "scan" } },
  "broken/package.json": '{"scripts": ',
  "odd/package.json": { scripts: { ship: 1 } },
  "huge/package.json": { scripts: { ship: "x".repeat(LIMITS.scriptBytes) } },
  "fifo/keep": "",
});
execFileSync("mkfifo", [`${project.root}/fifo/package.json`]);

const SHIP = "shell before @package.json:4; shell send @package.json:5; shell after @package.json:6";
const WEB = "shell web @apps/web/package.json:4";
const API = "shell api @apps/api/package.json:4";

describe("scripts", () =>
  cases(
    project,
    `
    npm run ship → foreign; ${SHIP}
    npm -s --prefix src run-script ship → foreign; chdir src; ${SHIP}
    npm rum ship --ignore-scripts -- -f → foreign; shell send "$@" <-f> @package.json:5
    npm t → foreign; shell unit @package.json:3; = npm run test
    npm run test → foreign; shell unit @package.json:3; = npm test
    npm run ship --help → foreign; rehearses
    npm --userconfig .env ls → foreign; may-read .env
    npm run constructor → foreign
    npm run → reader
    npm version patch → foreign; shell tags @package.json:9
    npm ci → foreign; shell hooks @package.json:10
    npm install left-pad → foreign
    npm ci --ignore-scripts → foreign
    npm ci --ignore-scripts=false → foreign; shell hooks @package.json:10
    npm pub --tag next → foreign; shell hooks @package.json:10; publishes
    npm run ship -w apps/web → foreign; ${WEB}
    npm run ship --workspaces → foreign; ${API}; ${WEB}
    pnpm ship → foreign; ${SHIP}; = pnpm run ship
    pnpm --filter '@acme/*...' run ship → foreign; ${WEB}; = pnpm ship
    pnpm -C mono -r ship → foreign; chdir mono; shell one @mono/libs/deep/one/package.json:3; = pnpm run ship
    pnpm vitest --run → foreign; command vitest --run; = pnpm run vitest --run
    pnpm publish → foreign; shell hooks @package.json:10; = npm publish; = pnpm publish; publishes
    yarn → foreign; shell hooks @package.json:10
    yarn --cwd apps/api ship → foreign; chdir apps/api; ${API}; = yarn run ship
    yarn workspace api ship → foreign; command yarn ship in ROOT/apps/api
    yarn workspaces foreach -A run ship → foreign; ${API}; ${WEB}; = yarn run ship
    yarn npm publish --ignore-scripts → foreign; = npm publish; = yarn publish; publishes
    bun run ship → foreign; ${SHIP}; = bun ship
    bun test → foreign
    npm ts → foreign; shell unit @package.json:3; = npm run test
    npm cit → foreign; shell hooks @package.json:10; shell unit @package.json:3
    npm stage publish → foreign; shell hooks @package.json:10; = npm publish; publishes
    npm stage approve 1 → foreign; = npm publish; publishes
    npm --json false publish → foreign; command npm publish
    pnpm m publish → foreign; command pnpm -r publish; = m publish; = pnpm run m publish
    pnpm unpublish a → foreign; = npm unpublish; publishes
    pnpm --resume-from api ship → foreign; ${SHIP}; = pnpm run ship
    yarn --cwd apps/api run -T ship → foreign; chdir apps/api; ${SHIP}; = yarn ship
    yarn workspaces foreach -A -j 4 --exclude a npm publish → foreign; = yarn npm publish; publishes
    yarn --cwd namesakes ci → foreign; chdir namesakes; shell checks @namesakes/package.json:3; = yarn run ci
    yarn --cwd namesakes audit → foreign; chdir namesakes; shell scan @namesakes/package.json:4; = yarn run audit
    pnpm -C namesakes audit → reader; chdir namesakes
    turbo run ship --filter api → foreign; ${API}
    run-s 'lint:*' test → foreign; shell js @package.json:7; shell unit @package.json:3
    concurrently -n a,b 'npm:lint:*' 'git push' → foreign; shell git push; shell js @package.json:7; shell css @package.json:8
    npm -C broken run ship → foreign; chdir broken
    npm -C odd run ship → foreign; chdir odd
    npm -C huge run ship → foreign; chdir huge
    npm -C fifo run ship → foreign; chdir fifo
    npm -C $X run ship → foreign; chdir $X`,
  ));

test.each([
  ["npm run ship", 2],
  ["npm --loglevel warn t", 3],
  ["yarn ship", 1],
])("%s names its script by word %i, and runs it beside package.json", (command, index) => {
  const argv = wordsOf(command);
  const [action] = invoke(argv, runContextIn(project, { cwd: `${project.root}/src` })).actions;
  expect(action.word).toBe(argv[index]);
  expect(action.cwd).toEqual([project.root]);
});

describe("a script that an earlier clause set", () =>
  cases(project, "npm run x → foreign; shell y @package.json:1", {
    notes: { [`script ${project.root}/package.json x`]: "y" },
  }));

describe("a program on PATH", () =>
  cases(
    project,
    `
    pnpm git push → foreign; command git push; = pnpm run git push
    pnpm env use 20 → foreign; = pnpm run env use 20
    yarn np → foreign; = np; = yarn run np; publishes`,
    { env: { PATH: `${project.root}/bin` } },
  ));

describe("runners", () =>
  cases(
    project,
    `
    npx -y prettier@3 --write . → foreign; command prettier --write .
    npx -p x @scope/tool a → foreign; command tool a
    npx -c 'git push' → foreign; shell git push
    npm exec -w api -- git push → foreign; command git push
    pnpm -r exec git push -f → foreign; command git push -f
    pnpm exec -c 'git push' → foreign; shell git push
    yarn dlx -q tool@1 → foreign; command tool
    yarn exec 'cd a && git push' → foreign; shell cd a && git push
    npm exec -p git push → foreign; command git push
    npm exec --package x git push → foreign; command git push
    bunx --bun tool → foreign; command tool
    bun exec 'git push' → foreign; shell git push
    cross-env CI=1 git push → foreign; env CI 1; command git push
    uv run --with x --directory src pytest -q → foreign; chdir src; command pytest -q
    uv run --new-option x git push → foreign; command x git push; unknown
    uvx ruff==0.5 check → foreign; command ruff check
    poetry run twine upload → foreign; command twine upload
    pipenv run git push → foreign; command git push
    bundle exec rake -T → foreign; command rake -T
    mise exec node@20 -- git push -f → foreign; command git push -f
    mise x -c 'git push' → foreign; shell git push
    direnv exec . git push → foreign; command git push
    semantic-release → foreign; = npm publish; = git push; publishes
    semantic-release --dry-run → foreign; rehearses`,
  ));

describe("queries", () =>
  cases(
    project,
    `
    npm --version → reader
    npm ls --depth=0 -g → reader
    npm view react version --json → reader
    npm ls --logs-dir=src → foreign
    npm audit → reader
    npm audit fix → foreign
    npm audit --pattern fix → foreign
    npm ls --tag --logs-dir=src → foreign
    npm ls --tag $X → foreign
    npm ls -a -p → reader
    pnpm la -P --depth -1 → reader
    pnpm outdated --format json → reader
    yarn audit → reader
    yarn list --pattern a → reader
    yarn npm audit -A --severity high → reader
    npm version → reader
    npm config get registry → reader
    npm config set a b → foreign
    npm pkg set a=b scripts.x=y → foreign; write ROOT/package.json; note script ROOT/package.json x y
    npx --version → reader
    npm root -g → reader; prints path
    pnpm -v → reader
    pnpm why react → reader
    pnpm audit --fix → foreign
    yarn --version → reader
    pip list --outdated → reader
    pip list --log x → foreign
    pip install x → foreign
    uv pip show x → reader
    uv tree → foreign
    gem push a.gem → foreign; publishes`,
  ));
