import { commandPattern } from "./command/pattern";
import { pathPatterns } from "./path/pattern";
import type { Access, Target } from "./rule";
import { domainPattern, subjectPattern } from "./tool/pattern";
import { changesFiles, takesPath } from "./tools";

/** The bare rules that reach beyond their own tool. A bare `Write` or `Grep` is that tool alone. */
const COVERS: ReadonlyMap<string, readonly ("run" | Access)[]> = new Map([
  ["Bash", ["run"]],
  ["Read", ["read"]],
  ["Edit", ["write"]],
  ["*", ["run", "read", "write"]],
]);

/** Compiles the two halves of `Tool(specifier)`. */
export function targetOf(tool: string, specifier: string | undefined, isNative = false): Target {
  if (tool === "Publish" && specifier === undefined) return { kind: "publish" };
  if (tool === "Push") return { kind: "push", specifier: specifier ?? "*", branch: branchPattern(specifier ?? "*") };
  // With a path it names no host: a grant of one page must not become one of the whole site.
  if (tool === "Network" && specifier?.includes("/")) return { kind: "network", specifier, host: specifier };
  if (tool === "Network")
    return { kind: "network", specifier: specifier ?? "*", host: domainPattern(specifier ?? "*") };
  if (specifier === undefined) return { kind: "tool", covers: COVERS.get(tool) ?? [] };
  if (tool === "Bash" || tool === "Monitor" || tool === "*") {
    return { kind: "command", specifier, pattern: commandPattern(specifier) };
  }
  if (takesPath(tool)) {
    return {
      kind: "path",
      specifier,
      access: changesFiles(tool) ? "write" : "read",
      ...pathPatterns(specifier, isNative),
    };
  }
  if (tool === "WebFetch") return { kind: "domain", specifier, host: domainPattern(specifier.slice("domain:".length)) };
  return { kind: "subject", specifier, pattern: subjectPattern(specifier, tool) };
}

function branchPattern(specifier: string): string {
  return specifier.replace(/^refs\/heads\//, "");
}
