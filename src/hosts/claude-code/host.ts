import type { Host } from "../host";
import { GUARD } from "./guard";
import { rulesOnCommands } from "./launch/given";
import { obstacleToRewrite } from "./launch/other-hooks";
import { nativeLimits } from "./native/limits";
import { skipsQuestion } from "./wire/bypass";
import { eventIn, projectFolder } from "./wire/payload";
import { replyTo } from "./wire/reply";

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  can: { ask: true, rewrite: true, nameCaller: true, passVariables: true },
  worktrees: ".claude/worktrees",
  stageCommand: "/stage",
  guard: GUARD,
  limits: nativeLimits,
  projectFolder,
  read: eventIn,
  skipsQuestion,
  obstacleToRewrite,
  rulesOnCommands,
  reply: replyTo,
};
