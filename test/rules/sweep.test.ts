import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { effectsOf } from "../../src/effects/effects";
import { callFor } from "../../src/rules/calls";
import { parseRule } from "../../src/rules/parse";
import { matchOf } from "../../src/rules/weigh";
import { thisMachine } from "../../src/system/disk";
import { decisionIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({
  ".gitignore": ".env\ndist/\n",
  ".env": "TOKEN=secret",
  "src/a.js": "TOKEN",
  "api/.env.example": "TOKEN",
  "data/deep/scores.csv": "TOKEN=secret",
  "dist/scores.csv": "TOKEN=secret",
  "shown/.ignore": "!.env\n",
  "shown/.env": "TOKEN=secret",
  "links/a.js": "",
  ".claude/stagefence.json": {
    stages: {
      env: { deny: { rule: "Read(.env*)", except: "Read(.env.example)" } },
      csv: { deny: "Read(*.csv)" },
    },
  },
});
symlinkSync("../.env", join(project.root, "links/settings"));

// biome-ignore format: a case is one line
test.each([
  ["env", "deny", "grep -r TOKEN ."],
  ["env", "deny", "grep -r TOKEN"],
  ["env", "deny", "cd src && grep -r TOKEN .."],
  ["env", "allow", "grep -r TOKEN src api"],
  ["env", "deny", "ls -A | xargs cat"],
  ["env", "allow", "ls -A src | xargs cat"],
  ["env", "deny", "git ls-files -o | xargs cat"],
  ["env", "allow", "grep -r --include='*.js' TOKEN ."],
  ["env", "allow", "grep -r --exclude='.env*' TOKEN ."],
  ["env", "deny", "grep -r --exclude-dir=.env TOKEN ."],
  ["env", "allow", "grep -r TOKEN links"],
  ["env", "deny", "grep -R TOKEN links"],
  ["env", "allow", "rg TOKEN -g '!shown'"],
  ["env", "allow", "rg --hidden TOKEN -g '!shown'"],
  ["env", "deny", "rg -uu TOKEN -g '!shown'"],
  ["env", "deny", "rg -g .env TOKEN"],
  ["env", "deny", "rg --iglob .ENV TOKEN"],
  ["env", "deny", "rg TOKEN shown"],
  ["env", "deny", "find . -name '.env*' -exec cat {} +"],
  ["env", "allow", "find . -name '*.js' -exec cat {} +"],
  ["env", "deny", "cp -r . /tmp/copy"],
  ["env", "allow", "ls -R ."],
  ["csv", "deny", "Grep(data)"],
  ["csv", "allow", "Grep(src)"],
  ["csv", "allow", "Glob(data)"],
  ["csv", "deny", "rg TOKEN dist"],
  ["csv", "allow", "rg TOKEN -g '!data'"],
  ["csv", "deny", "grep -r --exclude=deep TOKEN data"],
  ["csv", "allow", "grep -r --exclude-dir=deep TOKEN data"],
  ["csv", "deny", "grep -r TOKEN *"],
  ["csv", "deny", "tar cf /tmp/a.tar data"],
])("%s: %s %s", (stage, verdict, call) => expect(decisionIn(project, stage, call).verdict).toBe(verdict));

test.each(["grep -rn TOKEN . 2>/dev/null", "LC_ALL=C grep -r --include='.e*' TOKEN .", "tar cf - . | tar xOf -"])(
  "the narrowed form of %j passes, and really opens no such file",
  (command) => {
    const { deciding } = decisionIn(project, "env", command);
    const narrowed = command.replace(deciding.effect.origin.clause, deciding.advice.split("`")[1]);
    expect(decisionIn(project, "env", narrowed).verdict).toBe("allow");
    const output = execFileSync("bash", ["-c", narrowed], { cwd: project.root, encoding: "utf8" });
    const secrets = (text) => text.split("=secret").length - 1;
    expect(secrets(output)).toBe(
      secrets(execFileSync("bash", ["-c", command], { cwd: project.root, encoding: "utf8" })) - 2,
    );
  },
);

test.each([
  ["grep -r x /huge", "likely"],
  ["grep -r --include='*.js' x /huge", undefined],
  ["grep -r --exclude=.env x /huge", undefined],
])("in a folder too large to walk, %j is %s", (command, grade) => {
  const names = Array.from({ length: 100_001 }, (_, index) => `${index}.js`);
  const files = {
    ...thisMachine().files,
    kind: (path) => (path === "/huge" ? "folder" : path.startsWith("/huge/") ? "file" : undefined),
    list: () => names,
    listKinds: () => names.map((name) => ({ name, kind: "file" })),
    linkTarget: () => undefined,
  };
  const machine = { files, env: {}, home: "/home" };
  const read = effectsOf(callFor("Bash", command, { cwd: "/" }), machine).find(({ sweep }) => sweep);
  const rule = parseRule("Read(.env)", { file: "test", shared: false });
  expect(matchOf([rule], read, { root: "/", machine, programs: {} })?.grade).toBe(grade);
});
