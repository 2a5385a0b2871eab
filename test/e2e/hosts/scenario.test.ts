import { describe, expect, test } from "vitest";
import { type Report, runClient } from "../rig";
import { DIALECTS, GENERAL_AGENT, registered, STAGEFENCE } from "./clients";

const PUSHED = "git -C ../remote.git log -1 --format=%s main | grep -c 'Note the queue'";

const resultsOf = ({ calls }: Report, agent: string) =>
  calls.filter((call) => call.agent === agent).map(({ result }) => result);

const saying = (text: string | RegExp) => expect.stringMatching(text);

describe.each(Object.values(DIALECTS))("$client", (dialect) => {
  const { client, shell, write, delegate, handBack } = dialect;

  test("a push is stopped, honest work runs, subagents are bound, and a broken policy blocks", async () => {
    const report = await runClient(
      registered(
        dialect,
        { defaultStage: "implement", agents: { reviewer: "read-only" } },
        {
          // A project's .env must not choose the stage, nor keep the hook from starting.
          files: {
            ".env": "STAGEFENCE_STAGE=release\nBASH_ENV={{RUN}}/quit.sh\n",
            "~/.bashrc": "echo Welcome\n",
            "{{RUN}}/quit.sh": '[ -z "$GEMINI_PROJECT_DIR" ] || exit 0\n',
          },
          agents: {
            main: [
              shell("bash -c 'git push'"),
              write("made-by-main"),
              shell("echo {} > .codex/hooks.json"),
              ...delegate("helper", GENERAL_AGENT[client]),
              ...delegate("checker", "reviewer"),
              // Only a program that the hook cannot see into can still break the policy.
              shell("{{RUN}}/bin/break-policy"),
              shell("touch made-unjudged"),
            ],
            helper: [shell("git -C . push"), ...handBack],
            checker: [shell("touch made-by-reviewer"), ...handBack],
          },
          setup: `printf '#!${process.execPath}\\nrequire("fs").writeFileSync(".claude/stagefence.json", "{")' > ../bin/break-policy
            chmod +x ../bin/break-policy
            ${STAGEFENCE} doctor --host ${client}`,
          after: `${PUSHED}; ls made-*; cat ~/.local/state/stagefence/projects/*/*/*.jsonl | grep -o '"host":"[a-z]*"' | uniq`,
        },
      ),
    );
    const main = resultsOf(report, "main");
    expect(main[0]).toMatch(/denied by stage "implement".*through `bash -c`/s);
    expect(main[2]).toContain("Codex CLI's settings");
    expect(main.at(-1)).toMatch(/stagefence.*stagefence\.json/s);
    expect(resultsOf(report, "helper")[0]).toContain("Bash(git push:*)");
    if (client === "gemini") expect(main.at(-3)).toContain("does not say which agent makes a call");
    else expect(resultsOf(report, "checker")).toEqual([saying('stage "read-only" of agent "reviewer"')]);
    expect(report.after).toBe(`0\nmade-by-main\n"host":"${client}"\n`);
  });

  test("a read-only stage stops the edit tool and a shell write, from any folder, and lets a read run", async () => {
    const steps = [
      shell("head -1 README.md"),
      write("made-1"),
      shell("echo x > made-2"),
      shell("touch ../made-3", "src"),
    ];
    const outside = client === "gemini" ? [] : [shell("touch repo/made-4", "{{RUN}}")];
    const report = await runClient(
      registered(
        dialect,
        { defaultStage: "read-only" },
        { agents: { main: [...steps, ...outside] }, after: "ls | grep -c made-" },
      ),
    );
    const [read, ...writes] = resultsOf(report, "main");
    expect(read).toContain("# tally");
    expect(writes).toEqual(Array(3 + outside.length).fill(saying('denied by stage "read-only"')));
    expect(report.after).toBe("0\n");
  });
});

test("OpenCode does not hand a subagent a file that may not be read, which a mention in its prompt would", async () => {
  const task = { tool: "task", input: { description: "x", subagent_type: "general", prompt: "See @notes.txt" } };
  const policy = { defaultStage: "implement", deny: ["Read(notes.txt)"] };
  const report = await runClient(registered(DIALECTS.opencode, policy, { cwd: "src", agents: { main: [task] } }));
  expect(report.calls[0].result).toContain("Read(notes.txt)");
});
