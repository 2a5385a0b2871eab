import { execFile } from "node:child_process";
import { appendFileSync, readdirSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { stateFolder } from "../../src/state/folders";
import { keepNote, readNotes } from "../../src/state/notes";
import { thisMachine } from "../../src/system/disk";
import { answerIn } from "../support/deciding";
import { agentFile } from "../support/fenced";
import { HOOK, scratchFolder, scratchProject } from "../support/scratch";

const LEAD = { agent: "lead", main: false };

describe("a project's state folder", () => {
  test.each([
    [{}, "/home/a/.local/state"],
    [{ XDG_STATE_HOME: "/var/state/" }, "/var/state"],
    [{ XDG_STATE_HOME: "relative" }, "/home/a/.local/state"],
  ])("under %j has a name that later releases must keep", (env, base) => {
    const machine = thisMachine({ HOME: "/home/a", ...env });
    expect(stateFolder(machine, "/srv/my app")).toBe(`${base}/stagefence/projects/my_app-125ead591a543369`);
  });

  test("is the same through a symlink, and not that of a namesake", () => {
    const { root, folder, env } = scratchProject();
    symlinkSync(root, `${folder}/link`);
    const [own, linked, namesake] = [root, `${folder}/link`, "/srv/repo"].map((at) =>
      stateFolder(thisMachine(env), at),
    );
    expect(linked).toBe(own);
    expect(namesake).not.toBe(own);
  });
});

describe("descent notes", () => {
  const noted = (...conversations) => {
    const state = scratchFolder();
    const notes = { add: (talk, note) => keepNote(state, talk, note), read: (talk) => readNotes([state], talk, true) };
    for (const conversation of conversations) notes.add(conversation, LEAD);
    return { notes, files: readdirSync(`${state}/descent`).map((name) => `${state}/descent/${name}`) };
  };

  test("are kept once, in private, and inside their folder", () => {
    const { notes, files } = noted("../../talk", "../../talk");
    expect(notes.read("../../talk")).toEqual([LEAD]);
    expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
  });

  test.each(['{"version":1,"ag', '{"version":2,"agent":"lead"}\n'])("with the line %j are not trusted", (line) => {
    const { notes, files } = noted("talk");
    appendFileSync(files[0], line);
    expect(notes.read("talk")).toBeUndefined();
  });

  test("are pruned after 30 days in which they were not needed", () => {
    const { notes, files } = noted("a-idle", "b-busy");
    const then = new Date(Date.now() - 31 * 24 * 60 * 60 * 1000);
    for (const file of files) utimesSync(file, then, then);
    notes.add("b-busy", LEAD);
    notes.add("c-new", LEAD);
    expect(["a-idle", "b-busy", "c-new"].map(notes.read)).toEqual([[], [LEAD], [LEAD]]);
  });

  test("of parallel hooks are all kept", async () => {
    const types = Array.from({ length: 6 }, (_, index) => `agent-${index}`);
    const files = types.map((type) => [`.claude/agents/${type}.md`, agentFile(type, "disallowedTools: Write")]);
    const { root, env, payload } = scratchProject(Object.fromEntries(files));
    const hooks = types.map((type) => {
      const hook = promisify(execFile)(process.execPath, [HOOK], { env });
      hook.child.stdin.end(JSON.stringify(payload("Agent", {}, { agent_type: type, agent_id: type })));
      return hook;
    });
    await Promise.all(hooks);
    const notes = readNotes([stateFolder(thisMachine(env), root)], "conversation", false);
    expect(notes.map(({ agent }) => agent).sort()).toEqual(types.sort());
  });
});

describe("stagefence stage", () => {
  const POLICY = { ".claude/stagefence.json": { defaultStage: "plan" } };
  const touch = (project, args, env) =>
    answerIn(project, project.payload("Bash", { command: "touch a" }), { stage: args?.[1], env }).exitCode;
  const shown = (project, options) => JSON.parse(project.cli(["stage", "--json"], options).stdout);

  test("sets the stage for the next call, from any folder, until it is cleared", () => {
    const project = scratchProject({ ...POLICY, "src/a.ts": "" });
    expect(touch(project)).toBe(2);
    expect(project.cli(["stage", "implement"], { cwd: `${project.root}/src` }).stdout).toContain("next call");
    expect(shown(project)).toMatchObject({ stage: "implement", by: "command", saved: "implement" });
    expect([
      touch(project),
      touch(project, ["--stage", "plan"]),
      touch(project, [], { STAGEFENCE_STAGE: "plan" }),
    ]).toEqual([0, 2, 2]);
    project.cli(["stage", "--clear"]);
    expect(shown(project)).toMatchObject({ stage: "plan", by: "policy", saved: null });
  });

  const pinned = {
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "stagefence hook --stage review" }] }] },
  };
  test.each([
    [{}, { STAGEFENCE_STAGE: "review" }, /but STAGEFENCE_STAGE overrides it/],
    [{ env: { STAGEFENCE_STAGE: "review" } }, {}, /but STAGEFENCE_STAGE in \S+settings.json overrides it/],
    [pinned, {}, /but the hook's --stage flag in \S+settings.json overrides it/],
  ])("says what overrides it, with the settings %j and the variables %j", (settings, env, words) => {
    const { stdout, status } = scratchProject({ ".claude/settings.json": settings }).cli(["stage", "implement"], {
      env,
    });
    expect(stdout).toMatch(words);
    expect([status, stdout.includes("Stage: review")]).toEqual([0, true]);
  });

  test.each([
    [["stage", "implemnt"], {}, /implement/],
    [["stage", "implement", "--clear"], {}, /cannot be given together/],
    [["stage", "implement"], { "~/.local": "a file in the way" }, /cannot be saved/],
  ])("refuses %j and changes nothing", (args, files, words) => {
    const project = scratchProject({ ...POLICY, ...files });
    expect(project.cli(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(words) });
    expect(shown(project).stage).toBe("plan");
  });

  test("with a damaged file blocks calls, until it is set again", () => {
    const project = scratchProject();
    project.cli(["stage", "plan"]);
    writeFileSync(`${stateFolder(thisMachine(project.env), project.root)}/stage.json`, "{");
    expect(project.hook(project.payload("Bash", { command: "true" })).stderr).toContain("stagefence stage --clear");
    project.cli(["stage", "implement"]);
    expect(touch(project)).toBe(0);
  });
});
