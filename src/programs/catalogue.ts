import { AGENT_TOOLS } from "./agents/specs";
import { ARCHIVES } from "./archives/specs";
import { CLOUD } from "./cloud/specs";
import { FILE_TOOLS } from "./files/specs";
import { FORMATTERS } from "./formatters/specs";
import { GH } from "./gh/specs";
import { GIT } from "./git/specs";
import { INTERPRETERS } from "./interpreters/specs";
import { NETWORK } from "./network/specs";
import { NODE_PACKAGES } from "./node/specs";
import { PACKAGE_MANAGERS } from "./packages/specs";
import { RELEASE_TOOLS } from "./releases/specs";
import { SEARCH_TOOLS } from "./search/specs";
import { findByAlias } from "./spec/compile";
import type { BuiltInSpec, BuiltInSpecs } from "./spec/invocation";

import { SYSTEM_TOOLS } from "./system/specs";
import { TASK_RUNNERS } from "./tasks/specs";
import { TEXT_TOOLS } from "./text/specs";
import { TOOLCHAINS } from "./toolchains/specs";
import { WRAPPERS } from "./wrappers/specs";

/** The commonest first. */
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
  CLOUD,
  NETWORK,
  TASK_RUNNERS,
  FORMATTERS,
  ARCHIVES,
  RELEASE_TOOLS,
  AGENT_TOOLS,
];

const found = new Map<string, BuiltInSpec>();

/** A call names few programs, so they are searched for and not indexed beforehand. */
export function builtInSpec(name: string): BuiltInSpec | undefined {
  let spec = found.get(name);
  if (spec) return spec;
  for (const family of FAMILIES) spec ??= findByAlias(family, name)?.spec;
  if (spec) found.set(name, spec);
  return spec;
}
