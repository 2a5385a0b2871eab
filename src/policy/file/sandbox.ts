import type { SandboxSettings } from "../policy";
import { listed, type SandboxJson } from "./schema";

/** Folds every value of the `sandbox` key, farthest first. The nearest says whether it is on, and the lists add up. */
export function sandboxOf(values: readonly SandboxJson[]): SandboxSettings | false | undefined {
  const nearest = values.at(-1);
  if (!nearest) return nearest;
  // An empty entry would stand for the whole project, or for every hook.
  const list = (key: keyof SandboxSettings): string[] =>
    [...new Set(values.flatMap((value) => (typeof value === "object" ? listed(value[key]) : [])))].filter(Boolean);
  return { read: list("read"), write: list("write"), env: list("env"), trustHooks: list("trustHooks") };
}
