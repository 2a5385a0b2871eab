import { ARCHIVES } from "./data/archives";
import { CONTAINERS } from "./data/containers";
import { FILE_TOOLS } from "./data/files";
import { FORMATTERS } from "./data/formatters";
import { GH } from "./data/gh";
import { GIT } from "./data/git";
import { INTERPRETERS } from "./data/interpreters";
import { PACKAGE_MANAGERS } from "./data/packages";
import { NODE_PACKAGES } from "./data/packages-node";
import { SEARCH_TOOLS } from "./data/search";
import { SYSTEM_TOOLS } from "./data/system";
import { TEXT_TOOLS } from "./data/text";
import { TOOLCHAINS } from "./data/toolchains";
import { WRAPPERS } from "./data/wrappers";
import type { BuiltInSpec, BuiltInSpecs } from "./spec/invocation";
import { findByAlias } from "./spec/option-table";

/** The commonest families first: a family is indexed only when a search reaches it. */
export const FAMILIES: readonly BuiltInSpecs[] = [
  GIT,
  TEXT_TOOLS,
  SEARCH_TOOLS,
  FILE_TOOLS,
  WRAPPERS,
  INTERPRETERS,
  NODE_PACKAGES,
  GH,
  PACKAGE_MANAGERS,
  SYSTEM_TOOLS,
  TOOLCHAINS,
  CONTAINERS,
  FORMATTERS,
  ARCHIVES,
];

export function builtInSpec(name: string): BuiltInSpec | undefined {
  for (const family of FAMILIES) {
    const found = findByAlias(family, name);
    if (found) return found.spec;
  }
  return undefined;
}
