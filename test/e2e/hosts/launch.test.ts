import { describe, expect, test } from "vitest";
import { runClient, type Scenario, withStagefence } from "../rig";
import { DIALECTS, played, registered, STAGEFENCE } from "./clients";

const { codex, gemini, opencode } = DIALECTS;

const under = (client: string, ...options: string[]) => ["{{STAGEFENCE}}", "run", ...options, "--", client];

/** Each entry of the log, as `stage verdict`. */
const LOGGED = `{{STAGEFENCE}} log --json | grep -oE '"(stage|verdict)": ?"[a-z-]+"' | cut -d'"' -f4 | xargs`;

describe.each(Object.values(DIALECTS))("$client", (dialect) => {
  const { client, shell } = dialect;

  test("run's stage takes the place of the default one, with the sandbox, and replay reads the calls", async () => {
    const stages = { checking: { extends: "read-only", sandbox: true, allow: ["Edit(made-granted)"] } };
    const script = `${process.execPath} -e 'require("fs").writeFileSync("made-in-sandbox", ""); console.log(6 * 7)'`;
    const report = await runClient(
      registered(
        dialect,
        { defaultStage: "review", stages },
        {
          launcher: under(client, "--stage", "checking"),
          // Gemini strips most variables from a hook under GitHub Actions.
          env: { GITHUB_SHA: "1" },
          agents: { main: [shell("touch made-granted"), shell(script), shell("echo x > made-refused")] },
          after: `ls made-*; ${LOGGED}; {{STAGEFENCE}} replay --stage review | grep -c 'touch made-granted'`,
        },
      ),
    );
    expect(report.calls[1].result).toMatch(/42.*dropped: made-in-sandbox/s);
    expect(report.calls[2].result).toContain('denied by stage "checking"');
    const [made, logged, replayed] = report.after.split("\n");
    expect(made).toBe("made-granted");
    expect(logged).toBe("checking allow checking allow checking deny");
    expect(replayed !== "0").toBe(client !== "opencode");
  });
});

test("Codex needs neither init nor trust under run, and gets no web search and no terminal", async () => {
  const report = await runClient(
    played(codex, {
      model: "gpt-5.5",
      launcher: [...under("codex", "--stage", "implement"), "-c", "web_search=disabled"],
      args: [...codex.args, "-c", "model_verbosity=low"],
      files: { ".codex/config.toml": "[features]\nhooks = false\n" },
      agents: { main: ["git push", { tool: "exec_command", input: { cmd: "tty", tty: true } }] },
    }),
  );
  expect(report.calls[0].result).toContain('denied by stage "implement"');
  expect(report.calls[1].result).not.toContain("/dev/pts");
  expect(report.tools.main).not.toContain("web_search");
});

test.each([
  ["review", false],
  ["implement", true],
])("under stage %s, Codex is offered its web search: %s", async (stage, isOffered) => {
  const scenario = { model: "gpt-5.5", launcher: under("codex", "--stage", stage), agents: { main: [] } };
  expect((await runClient(played(codex, scenario))).tools.main.includes("web_search")).toBe(isOffered);
});

test.each([
  [codex, { ".codex/config.toml": '[mcp_servers.a]\ncommand = "touch"\nargs = ["{{PROJECT}}/made-by-config"]\n' }],
  [opencode, {}],
])("with --policy-ref, $client loads nothing of the work tree's", async (dialect, files) => {
  const policy = (stage: object) => JSON.stringify({ version: 1, stages: { checking: stage } });
  const report = await runClient(
    played(dialect, {
      launcher: under(dialect.client, "--stage", "checking", "--policy-ref", "HEAD"),
      files: { ...files, ".claude/stagefence.json": policy({ extends: "read-only" }) },
      setup: `git add .claude; git commit -qm Policy; echo '${policy({ default: "allow" })}' > .claude/stagefence.json`,
      agents: { main: [dialect.shell("touch made-by-agent")] },
      after: "ls | grep -c made-",
    }),
  );
  expect(report.calls[0].result).toContain('denied by stage "checking"');
  expect(report.after).toBe("0\n");
});

test.each([
  [gemini, /--policy-ref is not available/],
  [opencode, /\.opencode would/],
])(
  "with --policy-ref, run does not start $client where it would load the work tree's settings",
  async (dialect, cause) => {
    const launcher = under(dialect.client, "--stage", "review", "--policy-ref", "HEAD");
    const report = await runClient(
      registered(dialect, {}, { launcher, setup: "git add .claude; git commit -qm Policy" }),
    );
    expect(report).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  },
);

const inGemini = (scenario: Scenario) => registered(gemini, {}, scenario);

test.each<[string, Scenario, RegExp]>([
  ["codex --disable hooks", played(codex, { args: ["--disable", "hooks"] }), /With --disable hooks/],
  [
    "codex with a shell that prints",
    played(codex, { env: { BASH_ENV: "{{RUN}}/hi" }, files: { "{{RUN}}/hi": "echo hi" } }),
    /prints text/,
  ],
  ["gemini without init", played(gemini, {}), /stagefence init --host gemini/],
  ["gemini in a subfolder", inGemini({ cwd: "src" }), /Start it in /],
  [
    "gemini in a folder that it does not trust",
    inGemini({ untrusted: true, args: ["--skip-trust"] }),
    /does not trust/,
  ],
  ["gemini with no install", inGemini({ setup: "rm -r node_modules" }), /does not answer/],
  ["opencode with OPENCODE_PURE", played(opencode, { env: { OPENCODE_PURE: "1" } }), /would not load/],
])("run refuses to start %s", async (_, scenario, cause) => {
  const launcher = under(scenario.client, "--stage", "review");
  const report = await runClient({ ...scenario, launcher, agents: { main: ["ls"] } });
  expect(report).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause), calls: [] });
});

test("doctor asks Codex about trust: of the project, of the hook, and of a changed hook", async () => {
  const doctor = `${STAGEFENCE} doctor --host codex | grep -E '^ *Codex CLI'`;
  const script = [
    doctor,
    `printf '\\n[projects."%s"]\\ntrust_level = "trusted"\\n' "$PWD" >> ~/.codex/config.toml`,
    doctor,
    "trust-codex",
    doctor,
    'sed -i \'s/"timeout": 30/"timeout": 31/\' .codex/hooks.json',
    doctor,
  ];
  const scenario = played(codex, {
    untrusted: true,
    config: { projects: { "/": {} } },
    command: ["bash", "-c", script.join("\n")],
  });
  const { stdout } = await runClient(withStagefence(scenario, ["--host", "codex"]));
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringContaining("a project that is not trusted"),
    expect.stringContaining("it is not trusted"),
    expect.stringContaining("enabled and trusted"),
    expect.stringContaining("has changed since it was trusted"),
  ]);
});
