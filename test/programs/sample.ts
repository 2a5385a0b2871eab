import { scratchProject } from "../support/scratch";

/** The files that the tables of the text, file and search tools speak of. */
export function sampleProject() {
  return scratchProject({
    "a.txt": "a",
    "docs/guide.md": "guide",
    "template/one": "1",
    "template/sub/two": "2",
    "package.json": { scripts: { ship: "git push", preship: "true" } },
    "edit.sed": "w out.txt\n",
    "run.awk": 'BEGIN { system("git push") }',
    "fix.patch": "--- a/src/old.ts\n+++ b/src/new.ts\n@@ -1 +1 @@\n--- text\n+more\n",
  });
}
