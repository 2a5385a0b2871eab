import type { BuiltInSpecs } from "../invocation";

export const GH: BuiltInSpecs = {};
