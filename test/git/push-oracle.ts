// Runs generated pushes against a local remote, and compares what changed there with what was foreseen.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { shellEffects } from "../../src/effects/commands";
import { refsUnder } from "../../src/git/refs";
import { matchesWildcard } from "../../src/model/wildcard";
import { DISK } from "../../src/system/disk";
import { scratchFolder } from "../support/scratch";

const LOCAL = ["main", "topic", "release/1", "new"];
const REMOTE = ["main", "topic", "release/1", "old"];

const SETTINGS = [
  ...["current", "upstream", "upstream", "matching", "nothing", "simple"].map((mode) => `push.default=${mode}`),
  ...[
    "HEAD:refs/heads/main",
    "HEAD",
    ":",
    "refs/heads/topic:refs/heads/main",
    "+refs/heads/*:refs/heads/release/*",
  ].map((refspec) => `remote.origin.push=${refspec}`),
  "remote.second.push=refs/heads/new:refs/heads/old",
  "remote.origin.mirror=true",
  "remote.pushDefault=second",
  "branch.topic.pushRemote=second",
  "branch.topic.merge=refs/heads/old",
  "push.autoSetupRemote=true",
];
const SOURCES = [...LOCAL, "HEAD", "@", "heads/main", "refs/heads/topic", "v1", "origin/main", "alias", "main~0"];
const TARGETS = [
  ...REMOTE,
  "refs/heads/main",
  "heads/topic",
  "refs/heads/fresh",
  "fresh",
  "refs/tags/t",
  "refs/for/main",
];
const PATTERNS = [
  ":",
  "refs/heads/*",
  "refs/heads/*:refs/heads/*",
  "refs/heads/rel*:refs/heads/rel*",
  "refs/*:refs/*",
  "*:*",
];
const OPTIONS = [
  "-f",
  "-u",
  "--all",
  "--mirror",
  "--tags",
  "--prune",
  "-d",
  "--no-tags",
  "--repo=second",
  "--follow-tags",
];
const BEFORE = [
  "git switch -q main &&",
  "git checkout -q topic &&",
  "git switch -qc made &&",
  "git checkout -qb made origin/main &&",
  "git checkout -q --detach &&",
  "git checkout -q old &&",
  "git switch -q nowhere;",
  "git switch -q main && git switch -q - &&",
  "git branch -m renamed &&",
  "git branch made &&",
  "git branch -qu origin/main &&",
  "git config push.default matching &&",
  "git config remote.origin.push HEAD:refs/heads/old &&",
  "git config --unset remote.origin.push;",
];

const pick = (list: readonly string[]) => fc.constantFrom(...list);
const some = (list: readonly string[], maxLength: number) => fc.array(pick(list), { maxLength });
const refspec = fc
  .tuple(
    pick(["", "", "+"]),
    fc.oneof(
      pick(SOURCES),
      pick(PATTERNS),
      fc.tuple(pick(["", ...SOURCES]), pick(TARGETS)).map((pair) => pair.join(":")),
    ),
  )
  .map(([force, text]) => `'${force}${text}'`);

const PUSHES = fc.record({
  head: pick(LOCAL),
  stored: some(SETTINGS, 2),
  given: some(SETTINGS, 1),
  before: some(BEFORE, 1),
  options: some(OPTIONS, 1),
  operands: fc.oneof(
    fc.constant([]),
    fc.tuple(pick(["origin", "origin", "second", "../remote"]), fc.array(refspec, { maxLength: 2 })),
  ),
});

function configText(settings: readonly string[]): string {
  return settings
    .map((line) =>
      line.replace(
        /^(\w+)\.(?:(.*)\.)?(\w+)=/,
        (_, section, name, key) => `[${section}${name ? ` "${name}"` : ""}] ${key}=`,
      ),
    )
    .join("\n");
}

/** Gives how many of the pushes changed a branch, and how many of those were foreseen exactly. */
export function comparePushes(numRuns: number, seed: number): { changed: number; exact: number } {
  const top = scratchFolder();
  const [work, remote] = [`${top}/work`, `${top}/remote`];
  const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (line: string) => execFileSync("git", line.split(" "), { cwd: top, env, encoding: "utf8" }).trim();
  git("init -q --template= work");
  git("init -q --template= --bare remote");
  const commit = (name: string) => {
    git(`-C work -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m ${name}`);
    return git("-C work rev-parse HEAD");
  };
  const [pushed, fetched, local] = ["first", "second", "third"].map(commit);
  writeFileSync(`${remote}/objects/info/alternates`, `${work}/.git/objects\n`);
  writeFileSync(`${remote}/HEAD`, "ref: refs/heads/none\n");
  const setRefs = (folder: string, refs: string[]) => {
    for (const name of ["refs", "logs"]) rmSync(`${folder}/${name}`, { recursive: true, force: true });
    mkdirSync(`${folder}/refs/heads`, { recursive: true });
    writeFileSync(`${folder}/packed-refs`, refs.map((line) => `${line}\n`).join(""));
  };
  const usual = ["origin", "second"].flatMap((name) => [
    `remote.${name}.url=../remote`,
    `remote.${name}.fetch=+refs/heads/*:refs/remotes/${name}/*`,
  ]);
  const upstreams = ["main", "topic"].flatMap((name) => [
    `branch.${name}.remote=origin`,
    `branch.${name}.merge=refs/heads/${name}`,
  ]);
  const counts = { changed: 0, exact: 0 };

  for (const { head, stored, given, before, options, operands } of fc.sample(PUSHES, { numRuns, seed })) {
    setRefs(
      remote,
      REMOTE.map((name) => `${pushed} refs/heads/${name}`),
    );
    setRefs(`${work}/.git`, [
      ...LOCAL.map((name) => `${local} refs/heads/${name}`),
      ...REMOTE.map((name) => `${fetched} refs/remotes/origin/${name}`),
      `${local} refs/tags/v1`,
    ]);
    writeFileSync(`${work}/.git/refs/heads/alias`, "ref: refs/heads/main\n");
    writeFileSync(`${work}/.git/HEAD`, `ref: refs/heads/${head}\n`);
    const defaults = upstreams.filter((line) => !stored.some((own) => own.split("=")[0] === line.split("=")[0]));
    writeFileSync(`${work}/.git/config`, configText(["core.logAllRefUpdates=true", ...usual, ...defaults, ...stored]));
    const command = [
      ...before,
      "git",
      ...given.map((line) => `-c '${line}'`),
      "push -q",
      ...options,
      ...operands.flat(),
    ].join(" ");
    const foreseen = shellEffects(command, { tool: "Bash", cwd: work }, { files: DISK, env, home: top }, {}).flatMap(
      (effect) =>
        effect.kind === "push" ? effect.branch.map((piece) => (typeof piece === "string" ? piece : "*")).join("") : [],
    );
    spawnSync("bash", ["-c", command], { cwd: work, env });
    const left = refsUnder("refs/heads/", { own: remote, common: remote }, DISK) ?? [];
    const changed = [
      ...REMOTE.filter((name) => !left.includes(name)),
      ...left.filter((name) => DISK.kind(`${remote}/refs/heads/${name}`) === "file"),
    ];
    const missed = changed.filter((name) => !foreseen.some((pattern) => matchesWildcard(pattern, name)));
    expect(missed, `on ${head}, with ${stored.join(" and ")}: ${command}`).toEqual([]);
    if (changed.length > 0) counts.changed++;
    if (changed.length > 0 && foreseen.every((name) => changed.includes(name))) counts.exact++;
  }
  return counts;
}
