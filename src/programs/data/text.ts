import type { BuiltInSpecs } from "../invocation";

export const TEXT_TOOLS: BuiltInSpecs = {};
