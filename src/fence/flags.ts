import { parseArgs } from "node:util";
import type { HookFlags, Host } from "../hosts/host";
import { DEFAULT_HOST, hostNamed } from "../hosts/hosts";
import { Fault } from "../model/fault";

const OPTIONS = {
  host: { type: "string" },
  stage: { type: "string" },
  audit: { type: "boolean" },
  "fail-open": { type: "boolean" },
  enforce: { type: "boolean" },
  sandbox: { type: "boolean" },
  policy: { type: "string" },
  "policy-ref": { type: "string" },
} as const;

const USAGE =
  "Register it as: hook.cjs [--host NAME] [--stage NAME] [--policy FILE] [--policy-ref REF] [--sandbox] [--audit | --enforce] [--fail-open].";

/** Not strict, since a wrong flag must still be answered in the host's format, and pass under `--audit`. */
export function readFlags(given: readonly string[]): { host: Host; flags: HookFlags; fault?: Fault } {
  // `stagefence hook` passes its own name first.
  const args = given.slice(given[0] === "hook" ? 1 : 0);
  const { values, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const text = (name: keyof typeof OPTIONS): string | undefined =>
    typeof values[name] === "string" ? values[name] : undefined;
  const host = hostNamed(text("host"));
  const problems = tokens.map((token) => {
    const type = token.kind === "option" && Object.hasOwn(OPTIONS, token.name) && OPTIONS[token.name as "host"].type;
    if (token.kind !== "option" || !type || (type !== "string" && token.value !== undefined)) {
      return `The hook has no option "${args[token.index]}".`;
    }
    const lacksValue = type === "string" && (!token.value || token.value.startsWith("--"));
    if (!lacksValue) return undefined;
    return `The hook's --${token.name} ${token.name === "stage" ? "names no stage" : "has no value"}.`;
  });
  const problem = problems.find(Boolean) ?? (host ? undefined : `The hook knows no host "${text("host")}".`);
  return {
    host: host ?? DEFAULT_HOST,
    flags: {
      stage: text("stage"),
      audit: args.includes("--audit"),
      failOpen: args.includes("--fail-open"),
      enforce: args.includes("--enforce"),
      sandbox: args.includes("--sandbox"),
      policy: text("policy"),
      policyRef: text("policy-ref"),
    },
    fault: problem === undefined ? undefined : new Fault("payload", problem, USAGE),
  };
}
