import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { projectTranscripts, sourcesAt, transcriptFiles } from "../../src/audit/replay/sources";
import { thisMachine } from "../../src/system/disk";
import { scratchProject } from "../support/scratch";

/** Puts what the real client wrote where it keeps it, and gives the files. */
function restore(project, fixtures, place, change = (text) => text) {
  const folder = fileURLToPath(new URL(fixtures, import.meta.url));
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  for (const name of names) {
    const text = readFileSync(join(folder, name), "utf8").replaceAll("{{RUN}}", project.folder);
    project.write({ [`~/${place}/${name}`]: change(text) });
  }
  return names.sort().map((name) => join(project.home, place, name));
}

function callsIn(project, { transcripts }, skip) {
  const files = transcripts.map(({ file }) => file);
  return [...transcripts[0].reader.callsIn(files, transcriptFiles(thisMachine(project.env), skip))].map((recorded) => {
    const { tool, subject, cwd, agentType, ancestors = [] } = recorded.call();
    const caller = agentType ? `${[agentType, ...ancestors].join(" < ")}: ` : "";
    const folder = cwd === project.root ? "" : ` in ${cwd}`;
    return `${caller}${tool}(${subject})${folder}`.replaceAll(`${project.root}/`, "");
  });
}

const ofProject = (project, root = project.root) => projectTranscripts(root, thisMachine(project.env));

test("Codex's calls are read once each, direct or from a script, with the agents that made them", () => {
  const project = scratchProject();
  restore(project, "codex/sessions", ".codex/sessions/2026/12/28");
  expect(callsIn(project, ofProject(project)).filter((call) => /(?:Bash|Edit|Agent)\(/.test(call))).toEqual([
    "Bash(ls) in src",
    "Edit(src/v.txt)",
    "Edit(~/t.txt, u.txt, src/v.txt, w.txt)",
    "Agent(reviewer)",
    "reviewer: Bash(touch a)",
    "reviewer: Agent(default)",
    "default < reviewer: Bash(touch b)",
    "Bash(ls)",
    "Edit(n.txt)",
  ]);
  expect(ofProject(project, `${project.root}-other`).transcripts).toEqual([]);
});

test("naming a Codex transcript brings its subagents', and no other conversation's", () => {
  const project = scratchProject();
  const files = restore(project, "codex/sessions", "saved");
  const { transcripts } = sourcesAt([files[0]], thisMachine(project.env));
  expect(transcripts.map(({ file }) => file)).toEqual(files.slice(0, 3));
});

test("Gemini's calls are read once each, whatever their status, with its subagent's", () => {
  const project = scratchProject();
  project.write({ "~/.gemini/tmp/repo/.project_root": project.root });
  const files = restore(project, "gemini/chats", ".gemini/tmp/repo/chats");
  const calls = callsIn(project, ofProject(project));
  expect(calls).toHaveLength(13);
  expect(calls).toEqual(
    expect.arrayContaining([
      "Bash(ls) in src",
      "Bash(touch denyme)",
      "Bash(touch insub)",
      "mcp__my_notes__save_note()",
    ]),
  );
  expect(sourcesAt([files[1]], thisMachine(project.env)).transcripts).toHaveLength(2);
  expect(ofProject(project, `${project.root}-other`).transcripts).toEqual([]);
});

test.each(["codex/sessions", "gemini/chats"])(
  "%s: CRLF and a BOM change nothing, and a cut line is reported",
  (fixtures) => {
    const read = (change) => {
      const project = scratchProject();
      const files = restore(project, fixtures, "saved", change);
      const skipped = [];
      const calls = callsIn(project, sourcesAt(files, thisMachine(project.env)), (line) => skipped.push(line));
      return { calls, damaged: skipped.length / files.length };
    };
    expect(read((text) => `\uFEFF${text.replaceAll("\n", "\r\n")}{"cut`)).toEqual({ calls: read().calls, damaged: 1 });
  },
);
