import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK, scratchProject } from "../support/scratch";

const chain = Object.fromEntries(Array.from({ length: 210 }, (_, n) => [`many/${n}.sh`, "#!/bin/sh\n:\n"]));
const project = scratchProject({
  ...chain,
  "sprawl.sh": `f0() { :; }\n${Array.from({ length: 30 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }`).join("\n")}\nf30\n[ $# = 0 ] || git push\n`,
  "self.sh": "#!/bin/sh\n./self.sh\n./self.sh\n",
  "package.json": { scripts: { again: "npm run again && npm run again" } },
  ".git/config": "[alias]\n\tping = pong\n\tpong = ping\n\techo = !git echo\n",
  ".claude/stagefence.json": {
    defaultStage: "implement",
    deny: [`Bash(${"*a".repeat(30)}*b)`, `Edit(${"*a".repeat(30)}*b)`, "Read(.env)"],
  },
});
symlinkSync("loop-b", join(project.root, "loop-a"));
symlinkSync("loop-a", join(project.root, "loop-b"));
mkdirSync(join(project.root, "crowd"));
execFileSync("bash", ["-c", "mkfifo fifo.sh; cd crowd; printf '%s\\n' {0..100000} | xargs touch"], {
  cwd: project.root,
});

const bash = (command) => project.payload("Bash", { command });
const write = (name, content) => project.payload("Write", { file_path: join(project.root, name), content });
const times = (count, make, separator = "; ") => Array.from({ length: count }, (_, n) => make(n)).join(separator);

function answer(payload) {
  const { status, stderr } = spawnSync(process.execPath, ["--max-old-space-size=256", HOOK], {
    input: JSON.stringify(payload),
    env: project.env,
    encoding: "utf8",
  });
  return { status, stderr };
}

test.each([
  [
    "a 900 KB heredoc",
    () => bash(`cat > notes <<EOF\n${"Some text, fifty bytes long, with $HOME in it too.\n".repeat(18_000)}EOF`),
  ],
  ["2,000 honest clauses", () => bash(times(2000, (n) => `v${n}=${n}; git log -1 > out${n}`, "\n"))],
  ["2,000 clauses in one chain", () => bash(times(2000, (n) => `cat f${n}`, " && "))],
  ["1,000 exports, each before a command", () => bash(times(1000, (n) => `export V${n}=1; ls ${n}`))],
  ["a 10 MB Write", () => write("big", "x".repeat(10 << 20))],
  ["a long run of numbers", () => bash("for i in {1..1000000}; do echo $i; done")],
  [
    "nested short loops",
    () => bash(`${times(8, (n) => `for v${n} in 1 2 3 4 5 6; do`, " ")} ls; ${times(8, () => "done")}`),
  ],
  ["a recursive alias", () => bash("alias ls='ls; ls'\nls")],
  ["recursive scripts", () => bash("./self.sh; npm run again")],
  ["a script that is too much work to follow", () => bash("sh sprawl.sh")],
  ["git aliases in a ring", () => bash("git ping")],
  ["a FIFO as a script", () => bash("bash fifo.sh; . ./fifo.sh")],
  ["a symlink loop", () => bash("cat loop-a loop-a/*; echo > loop-a/x; ./loop-a")],
  ["a command rule that could backtrack", () => bash(`echo ${"a".repeat(50_000)}`)],
  ["a path rule that could backtrack", () => write("a".repeat(200), "")],
  [
    "a glob that could backtrack",
    () => bash(`touch ${"a".repeat(200)}; echo > ${"a".repeat(200)}; ls ${"*a".repeat(30)}*c`),
  ],
])("%s passes", (_, payload) => expect(answer(payload())).toEqual({ status: 0, stderr: "" }));

test.each([
  ["a command over 1 MB", () => bash(`echo ${"é".repeat(600_000)}`), /size limit of 1 MB/],
  ["a payload over 32 MB", () => write("big", "x".repeat(33 << 20)), /size limit of 32 MB/],
  ["64 KB of $(", () => bash("$(".repeat(32_768)), /nesting limit/],
  [
    "64 KB of $( behind other text",
    () => bash(`echo ${"x".repeat(5000)} ${'"$(a '.repeat(13_000)}`),
    /(nesting|time) limit|does not parse/,
  ],
  ["10,000 nested groups", () => bash(`${"{ ".repeat(10_000)}ls${"; }".repeat(10_000)}`), /nesting limit/],
  ["1,000 wrappers", () => bash(`${"env ".repeat(1000)}ls`), /nesting limit/],
  ["{a,b} forty times", () => bash(`echo ${"{a,b}".repeat(40)}`), /expansion limit/],
  ["a variable doubled sixty times", () => bash(`x=ab; ${times(60, () => "x=$x$x")}`), /expansion limit of 16 MB/],
  ["a hole doubled sixty times", () => bash(`x=$y; ${times(60, () => "x=$x$x")}`), /expansion limit of 16 MB/],
  [
    "an array doubled sixty times",
    () => bash(`x=(a); ${times(60, () => 'x=("${x[@]}" "${x[@]}")')}`),
    /expansion limit/,
  ],
  ["a recursive function", () => bash("f() { f; }; f"), /nesting limit/],
  ["a git alias that runs itself", () => bash("git echo"), /nesting limit/],
  [
    "functions that double",
    () => bash(`f0() { :; }; ${times(30, (n) => `f${n + 1}() { f${n}; f${n}; }`)}; f30`),
    /limit of 50000 commands|time limit/,
  ],
  ["a push after what could not be followed", () => bash("sh sprawl.sh push"), /rule Bash\(git push/],
  ["210 scripts", () => bash(times(210, (n) => `sh many/${n}.sh`)), /limit of 200 followed scripts/],
  ["a glob over 100,000 files", () => bash("cat crowd/*"), /expansion limit of 100000/],
])("%s is denied, and the cause named", (_, payload, limit) => {
  expect(answer(payload())).toEqual({ status: 2, stderr: expect.stringMatching(limit) });
});
