import type { BuiltInSpecs } from "../invocation";

export const ARCHIVES: BuiltInSpecs = {};
