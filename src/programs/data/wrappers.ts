import type { BuiltInSpecs } from "../invocation";

export const WRAPPERS: BuiltInSpecs = {};
