import type { BuiltInSpecs } from "../invocation";

export const GIT: BuiltInSpecs = {};
