import type { Effect, Origin } from "../model/effect";
import type { Fault } from "../model/fault";
import { shownFrom } from "../model/path";
import { printable } from "../model/printable";
import { showWord } from "../model/word";
import type { Finding } from "./decision";

const MAX_QUOTED = 160;
const MAX_WRAPPERS = 6;

const UNGRANTED = {
  run: "this command",
  read: "reading this file",
  write: "changing this file",
  push: "pushing this branch",
  network: "reaching this host",
  tool: "this tool",
} as const;

/** The caller's text on one line, with nothing that a terminal would obey. */
export function inert(text: string): string {
  return printable(text.replace(/\s*\n\s*/g, " "));
}

export function code(text: string): string {
  return `\`${inert(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text)}\``;
}

/** A few words for an effect: `run git push`, `write src/a.ts`. Paths are given from `root`. */
export function describeEffect(effect: Effect, root?: string): string {
  switch (effect.kind) {
    case "run":
      return `run ${effect.argv.map(showWord).join(" ")}`;
    case "read":
    case "write":
      return `${effect.kind} ${shownFrom(root, showWord(effect.path))}${effect.tree ? " and all beneath it" : ""}`;
    case "push":
      return `${effect.deletes ? "delete" : "push"} the remote branch ${showWord(effect.branch)}`;
    case "network":
      return `reach ${showWord(effect.host)}`;
    case "tool":
      return `use ${effect.name}${effect.subject ? `(${effect.subject})` : ""}`;
    case "unknown":
      return `unknown: ${effect.reason}`;
  }
}

/** How a clause was reached: "through `xargs` and `bash -c`, at scripts/a.sh:3". Empty if it stands in the call. */
function describeRoute({ via, script }: Origin, root: string): string {
  const names = via.map(({ name }) => code(name)).filter((name, index, all) => name !== all[index - 1]);
  const shown =
    names.length > MAX_WRAPPERS
      ? [...names.slice(0, MAX_WRAPPERS - 1), `${names.length - MAX_WRAPPERS + 1} more`]
      : names;
  const list = shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
  const place = script && `at ${inert(shownFrom(root, script.file))}:${script.line}`;
  return [list && `through ${list}`, place].filter(Boolean).join(", ");
}

/** What the model reads when a call is stopped, and the user when asked. A refusal goes on with advice. */
export function messageFor(finding: Finding, stage: string | undefined, root: string): string {
  const { verdict, layer, effect } = finding;
  const route = describeRoute(effect.origin, root);
  const where = stage !== undefined && layer?.kind !== "stage" ? ` (stage "${stage}")` : "";
  const head = verdict === "deny" ? "denied by" : "approval is needed under";
  const lines = [
    `stagefence: ${head} ${inert(`${layer?.name}${where}`)}.`,
    `What: ${describeAct(effect, root)}${route && `, ${route}`}.`,
    `Why: ${inert(describeBasis(finding))}`,
  ];
  return lines.join("\n");
}

function describeAct(effect: Effect, root: string): string {
  const clause = code(effect.origin.clause);
  if (effect.kind === "run") {
    const command = code(effect.argv.map(showWord).join(" "));
    return effect.origin.via.length > 0 || clause === command || /["']/.test(clause)
      ? command
      : `${command}, from ${clause}`;
  }
  if (effect.kind === "push" || effect.kind === "network") return `${clause} would ${inert(describeEffect(effect))}`;
  const isAnotherTool = effect.kind === "tool" && !effect.texts && !effect.origin.clause.startsWith(effect.name);
  if (isAnotherTool) return `${clause} would use ${inert(effect.name)}`;
  if (effect.kind !== "read" && effect.kind !== "write") return clause;
  const path = shownFrom(root, showWord(effect.path));
  const real = shownFrom(root, showWord(effect.real));
  return `${effect.tool ?? clause} ${effect.kind}s ${code(path)}${real === path ? "" : `, which is ${code(real)}`}`;
}

function describeBasis({ basis, rule, reason, fact, effect }: Finding): string {
  const given = [rule?.reason, reason].filter(Boolean).join(" ");
  const tail = given && ` ${given}`;
  if (effect.kind === "unknown")
    return `stagefence cannot tell what this does: ${effect.reason.slice(0, 2 * MAX_QUOTED)}.${reason ? ` ${reason}` : ""}`;
  if (basis === "opaque") return `a value that is only known at run time could make it match ${rule?.text}.${tail}`;
  if (rule) return `the rule ${rule.text}${fact ? `, since ${fact}` : ""}.${tail}`;
  if (basis !== "default") return given;
  return `no rule allows ${UNGRANTED[effect.kind]}.${tail}`;
}

export function faultMessage({ message, fix }: Fault): string {
  return `stagefence: this call cannot be checked, so it is blocked.\nWhy: ${inert(message)}\nNext: ${inert(fix)}`;
}
