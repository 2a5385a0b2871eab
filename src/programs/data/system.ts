import type { BuiltInSpecs } from "../invocation";

export const SYSTEM_TOOLS: BuiltInSpecs = {};
