import type { BuiltInSpecs } from "../invocation";

export const TOOLCHAINS: BuiltInSpecs = {};
