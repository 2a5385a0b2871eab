import type { Scope } from "../hosts/setup/setup";
import { type Change, changeOf } from "./changes";
import { hostNamed, type Invocation, siteOf } from "./site";

export interface UninstallPlan {
  readonly changes: readonly Change[];
  readonly warnings: readonly string[];
}

/** What removing the hook would change. The project's scope takes the local one with it. The policy stays. */
export function planUninstall(request: Invocation & { readonly scope: Scope }): UninstallPlan {
  const scopes: Scope[] = request.scope === "project" ? ["local", "project"] : [request.scope];
  const { edits, warnings } = hostNamed(request.host).remove(scopes, siteOf(request));
  return { changes: edits.map(changeOf).filter(({ action }) => action !== "unchanged"), warnings };
}
