import { describe, expect, test } from "vitest";
import { literal } from "../../../src/model/word";
import { invoke } from "../../../src/programs/invoke";
import { cases, invoked, outline, runContextIn, showActions } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("searches", () =>
  cases(
    project,
    `
    grep -r x → reader; sweep .
    grep x docs → reader; read docs
    grep -R x a.txt docs → reader; read a.txt; sweep docs
    grep -d recurse -e x docs → reader; sweep docs
    grep --recur -f a.txt docs → reader; read a.txt; sweep docs
    rgrep x → reader; sweep .
    grep -r --include='*.js' --include 'src/*.ts' x . → reader; sweep . +*.js +*.ts
    grep -r --include=$X x . → reader; sweep .
    grep -r --exclude=.env --exclude-dir=dist/ x . → reader; sweep . -.env -dist/
    grep -r --exclude=.env --include='*.js' x . → reader; sweep . -.env
    grep -r --exclude=.env --include='.env*' x . → reader; sweep .
    grep -r --include='.env*' --exclude=.env x . → reader; sweep . +.env* -.env
    grep -r --exclude='{.env,a}' --exclude=./.env --exclude=$X x . → reader; sweep .
    rg x → reader; sweep . -(hidden) -(ignored)
    «text» | rg x → reader
    rg --files docs → reader
    rg -u x → reader; sweep . -(hidden)
    rg -uu x docs → reader; sweep docs
    rg --no-ignore-vcs -. x → reader; sweep .
    rg -g=.env x → reader; sweep . +.env -(hidden) -(ignored)
    rg -g $X x → reader; sweep . +* -(hidden) -(ignored)
    rg -uu -g '!.env' -g '!docs/old' x → reader; sweep . -.env -docs/old
    rg -uu -g '!.env' -g '*' x → reader; sweep . +*
    rg -uu -g '!old/a' -g '!**/b' -g 'docs/*.md' x docs → reader; sweep docs +*.md -b
    rg -t rust x → reader; sweep . +*.rs -(ignored)
    rg -t sh x → reader; sweep . -(ignored)
    rg --type-add 'rust:.env' -t rust x → reader; sweep . -(ignored)
    ag x → reader; sweep . -(hidden) -(ignored)
    ag -u --ignore a x docs → reader; sweep docs
    ack x → foreign; sweep .
    diff -r -x .env . template → reader; sweep . -.env; sweep template -.env
    diff docs template → reader; sweep docs -*/; sweep template -*/`,
  ));

test("rg searches its input when something is piped in", () => {
  expect(outline("rg x", project, { isPiped: true })).toBe("reader");
});

describe("copies and archives", () =>
  cases(
    project,
    `
    cp -a docs new → writer; sweep docs; write-tree new
    tar czf a.tgz --exclude .env --exclude=./docs/a . → reader; write a.tgz; sweep . -.env -/docs/a
    tar czf a.tgz . --exclude .env → reader; write a.tgz; sweep .
    tar cf - --anchored --exclude .env . → reader; sweep .
    «a.txt⏎docs» | tar -cf - -T - → reader; read a.txt; sweep docs
    tar cf - --add-file=a.txt → reader; read a.txt
    zip -r a . -x '*.env' 'docs/*' b → reader; sweep . -*.env -/docs/ -/b; write a.zip
    zip -r a docs -x b docs/c → reader; sweep docs -/c; write a.zip
    zip -r a docs -i '*.md' → reader; sweep docs; write a.zip
    «a.txt» | zip -@ a → reader; read a.txt; write a.zip
    gzip -rc docs → reader; sweep docs
    7z a a.7z docs → foreign; write a.7z; sweep docs`,
  ));

const sweepsOf = (argv) => showActions(invoke(argv, runContextIn(project)).actions.filter(({ sweep }) => sweep));
const relative = (texts) => texts.join("; ").replaceAll(project.root, ".");

test.each([
  ["find . -name '.env*' -exec cat {} +", "sweep . +.env*"],
  ["find . -name '.env*' -exec ls {} +", ""],
  ["find docs -type f -execdir cat {} ';'", "sweep ./docs"],
  ["find . '(' -name '*.js' -o -iname '*.ts' ')' -exec cat {} +", "sweep . +*.js +*.ts"],
  ["find . '(' -name '*.js' -o -size 1 ')' -exec cat {} +", "sweep ."],
  ["find . -path '*/src/*.js' -exec cat {} +", "sweep . +*.js"],
  ["find . ! -name .env -not -path './dist/*' -exec cat {} +", "sweep . -.env -/dist/"],
  ["find . -type f ! '(' -name a -o -name b ')' -exec cat {} +", "sweep . -a -b"],
  ["find . ! '(' -name a -size 1 ')' -exec cat {} +", "sweep ."],
  ["find . ! -name .env -o -exec cat {} +", "sweep ."],
  ["find . -name dist -prune -o -exec cat {} +", "sweep . -dist -dist/"],
  ["find . -type d -name .env -prune -o -exec cat {} +", "sweep . -.env/"],
  ["find . -name dist -size 1 -prune -o -exec cat {} +", "sweep ."],
  ["find . -maxdepth 1 -exec cat {} +", "sweep . -*/"],
  ["find . -type d -exec cat {} +", ""],
  ["fd -e js -x cat", "sweep . +*.js -(hidden) -(ignored)"],
  ["fd -u -E a '^.env' -X cat", "sweep . +?env* -a"],
  ["fd -HI 'a|b' docs -x cat", "sweep ./docs"],
])("what %s runs: %s", (command, expected) => {
  const inner = invoked(command, project).actions.filter(({ kind }) => kind === "command");
  expect(inner).not.toEqual([]);
  expect(relative([...new Set(inner.flatMap(({ argv }) => sweepsOf(argv)))])).toBe(expected);
});

test.each([
  ["find . -name '*.js'", "sweep . +*.js"],
  ["find . -name a -o -name b", "sweep . +a +b"],
  ["find . -name a -print0 -o -name b", "sweep . +a"],
  ["fd -g '*.key'", "sweep . +*.key -(hidden) -(ignored)"],
])("to read what %s prints: %s", (command, expected) => {
  const [path] = invoked(command, project).printsText;
  expect(relative(sweepsOf([literal("cat"), [path]]))).toBe(expected);
});
