import type { Effect, RunEffect } from "../model/effect";
import { textOf } from "../model/word";

const REPAIR_COMMANDS =
  /^((npm|pnpm|yarn|bun) (install|i|ci|add|update)|yarn$|(npx )?stagefence (doctor|test|check|stage))\b/;

/** Whether a call does nothing but look at or change the broken files, or install packages. */
export function isRepair(effects: readonly Effect[], files: readonly string[]): boolean {
  const own = effects.filter(({ origin }) => !origin.denyOnly);
  const touches = (effect: Effect): boolean =>
    (effect.kind === "read" || effect.kind === "write") &&
    [effect.path, effect.real].some((path) => files.includes(textOf(path) ?? ""));
  const repairs = (effect: Effect): boolean => touches(effect) || (effect.kind === "run" && isRepairCommand(effect));
  const isHarmless = (effect: Effect): boolean =>
    effect.kind === "read" ||
    (effect.kind === "tool" && effect.texts !== undefined) ||
    (effect.kind === "run" && effect.role !== "foreign");
  return own.some(repairs) && own.every((effect) => repairs(effect) || isHarmless(effect));
}

function isRepairCommand({ reading }: RunEffect): boolean {
  return REPAIR_COMMANDS.test([reading.program, ...reading.positionals.map(({ word }) => word)].map(textOf).join(" "));
}
