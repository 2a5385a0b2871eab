import type { FileEdit, HostChange, Site } from "../../setup/setup";

export const SKILL_FILE = "skills/stage/SKILL.md";

const SIGN = "stagefence's hook answers /stage";

/** It only makes `/stage` a command. The hook answers before the model would read it. */
export const STAGE_SKILL = `---
name: stage
description: Show or set stagefence's stage for this conversation, or allow a refused call once
argument-hint: "[NAME [30m] | allow CODE]"
disable-model-invocation: true
---
${SIGN} before you see this text, so the hook did not run.
Tell the user that the stage was not changed, and to run \`stagefence doctor\` in a terminal. Do nothing else.
`;

/** Adds or removes the skill in a `.claude` folder. A `/stage` of the user's own is never touched. */
export function skillChange(folder: string, isWanted: boolean, site: Site): HostChange {
  const path = `${folder}/${SKILL_FILE}`;
  const edit: FileEdit = { path, purpose: "the /stage command" };
  const present = site.read(path);
  if (!isWanted) return { edits: present.includes(SIGN) ? [edit] : [], warnings: [] };
  const taken = [path, `${folder}/commands/stage.md`].find((file) => !(site.read(file) || SIGN).includes(SIGN));
  if (taken) {
    const warning = `${site.show(taken)} is your own /stage command, so it was kept. Use \`stagefence stage\` in a terminal.`;
    return { edits: [], warnings: [warning] };
  }
  return {
    edits: [{ ...edit, text: present.replaceAll("\r\n", "\n") === STAGE_SKILL ? present : STAGE_SKILL }],
    warnings: [],
  };
}
