import { commandPattern } from "./command/pattern";
import { pathPattern } from "./path/pattern";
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
export function targetOf(tool: string, specifier: string | undefined): Target {
  if (specifier === undefined) return { kind: "tool", covers: COVERS.get(tool) ?? [] };
  if (tool === "Bash" || tool === "Monitor" || tool === "*") {
    return { kind: "command", specifier, pattern: commandPattern(specifier) };
  }
  if (takesPath(tool)) {
    return { kind: "path", specifier, access: changesFiles(tool) ? "write" : "read", pattern: pathPattern(specifier) };
  }
  if (tool === "WebFetch") return { kind: "domain", specifier, host: domainPattern(specifier.slice("domain:".length)) };
  return { kind: "subject", specifier, pattern: subjectPattern(specifier) };
}
