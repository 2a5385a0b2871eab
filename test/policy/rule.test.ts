import { expect, test } from "vitest";
import { closestName } from "../../src/model/spelling";
import { parseRule, splitRules } from "../../src/rules/parse";
import { canonicalTool } from "../../src/rules/tools";

const SOURCE = { file: "/p.json", shared: false };

test.each([
  ["Bash", "Bash"],
  [" webfetch ", "WebFetch"],
  ["Task", "Agent"],
  ["multiedit", "Edit"],
  ["LS", "Glob"],
  ["KillShell", "TaskStop"],
  ["mcp__db__query", undefined],
  ["constructor", undefined],
  ["", undefined],
])("the tool %j is %s", (name, tool) => expect(canonicalTool(name)).toBe(tool));

test.each([
  ["Read,Grep,Bash(git diff:*)", ["Read", "Grep", "Bash(git diff:*)"]],
  [" Read , Grep,,\n Glob, ", ["Read", "Grep", "Glob"]],
  ["Edit(src/{a,b}/**),Read", ["Edit(src/{a,b}/**)", "Read"]],
  ["Edit(app/(auth),x/**),Read", ["Edit(app/(auth),x/**)", "Read"]],
  ['Bash(grep "(" a,b),Read', ['Bash(grep "(" a,b)', "Read"]],
  ["Bash(echo \\), x),Read", ["Bash(echo \\), x)", "Read"]],
  ["Bash(echo it's),Bash(echo isn't)", ["Bash(echo it's)", "Bash(echo isn't)"]],
  ["Read Bash(git log:*) mcp__db", ["Read", "Bash(git log:*)", "mcp__db"]],
  ["Bash (git log:*)", ["Bash (git log:*)"]],
  ["git push", ["git push"]],
  ["", []],
])("splits %j", (text, rules) => expect(splitRules(text)).toEqual(rules));

test.each([
  ["Read", "Read", "Read", undefined],
  ["Bash(*)", "Bash(*)", "Bash", undefined],
  ["Bash(git push:*)", "Bash(git push:*)", "Bash", "git push:*"],
  ["Bash(git push *)", "Bash(git push *)", "Bash", "git push *"],
  [" bash ( git\t push :* ) ", "Bash(git push:*)", "Bash", "git push:*"],
  ["Bash(git\u00a0push\u200b:*)", "Bash(git push:*)", "Bash", "git push:*"],
  ["Bash(echo 'a  b')", "Bash(echo 'a  b')", "Bash", "echo 'a  b'"],
  ["Bash(echo $(date))", "Bash(echo $(date))", "Bash", "echo $(date)"],
  ["Bash(case a in a) ls;; esac)", "Bash(case a in a) ls;; esac)", "Bash", "case a in a) ls;; esac"],
  ["Edit(app/(auth)/**)", "Edit(app/(auth)/**)", "Edit", "app/(auth)/**"],
  ["write(my  docs/**)", "Write(my  docs/**)", "Write", "my  docs/**"],
  ["MultiEdit(*.py)", "MultiEdit(*.py)", "Edit", "*.py"],
  ["Task(Explore)", "Task(Explore)", "Agent", "Explore"],
  ["SlashCommand(/ship)", "SlashCommand(/ship)", "Skill", "ship"],
  ["WebFetch(Domain: example.com)", "WebFetch(domain:example.com)", "WebFetch", "domain:example.com"],
  ["MCP__my-db__Query", "mcp__my-db__Query", "mcp__my-db__Query", undefined],
  ["mcp__db__*", "mcp__db__*", "mcp__db__*", undefined],
  ["FutureTool(x)", "FutureTool(x)", "FutureTool", "x"],
])("reads %j", (written, text, tool, specifier) => {
  const rule = parseRule(written, SOURCE, "why");
  expect([rule.specifier, rule]).toMatchObject([specifier, { text, tool, reason: "why", source: SOURCE }]);
});

test.each([
  ["", "it is empty"],
  ["Bash(git push:*", "did you mean Bash(git push:*)?"],
  ["Bash(halt)*", "did you mean Bash(halt)?"],
  ["Bash(git push:*))", "do not pair up"],
  ["Bash(git push:*, Bash(git commit:*)", "do not pair up"],
  ["Bash(ls)Bash(pwd)", "do not pair up"],
  ["Edit(a))", "do not pair up"],
  ["Read:*", "did you mean Read?"],
  ["Bash: git push", "did you mean Bash(git push)?"],
  ["Bash[ls]", "did you mean Bash(ls)?"],
  ["git push", "did you mean Bash(git push:*)?"],
  ["# a note", "does not start with a tool's name"],
  ["Bash()", "name nothing"],
  ["Bash(:*)", "name nothing"],
  ["Read(secrets:*)", "did you mean Read(secrets)?"],
  ["Read(caf\uFFFD/**)", "UTF-8"],
  ["WebFetch(https://example.com/a)", "did you mean WebFetch(domain:example.com)?"],
  ["mcp__db(query)", "takes no parentheses"],
  ["mcp__", "mcp__server__tool"],
  ["mcp__db__", "mcp__server__tool"],
])("refuses %j", (text, problem) => expect(parseRule(text, SOURCE).problem).toContain(problem));

test.each([
  ["dney", "deny"],
  ["default_stage", "defaultStage"],
  ["DENY", "deny"],
  ["colour", undefined],
])("takes %s for %s", (typed, name) => expect(closestName(typed, ["deny", "mode", "defaultStage"])).toBe(name));
