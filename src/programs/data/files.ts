import type { BuiltInSpecs } from "../invocation";

export const FILE_TOOLS: BuiltInSpecs = {};
