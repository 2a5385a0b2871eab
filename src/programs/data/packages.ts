import type { BuiltInSpecs } from "../invocation";

export const PACKAGE_MANAGERS: BuiltInSpecs = {};
