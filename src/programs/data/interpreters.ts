import type { BuiltInSpecs } from "../invocation";

export const INTERPRETERS: BuiltInSpecs = {};
