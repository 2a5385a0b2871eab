// What stagefence keeps between calls. It lives outside the work tree, so that a reviewer leaves the checkout clean.

export { hookInstall, stateFolder, stateRoot } from "./state-folders";
export { descentNotes } from "./state-notes";
export { type ChosenStage, chooseStage } from "./state-stage";
