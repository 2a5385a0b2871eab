import { effectsOf } from "../effects/effects";
import type { CallContext } from "../model/call";
import { attempt } from "../model/fault";
import { callFor } from "../rules/calls";
import type { Rule } from "../rules/rule";
import { rulingsOn } from "./conclude";
import type { Layer } from "./layer";
import type { Setting } from "./setting";

/** Advice is only given once the caller's own layers have been seen to let it through. */
export interface Probe {
  allows(command: string): boolean;
  /** Where scratch files may go, to follow "in". */
  scratchPlace(): string | undefined;
}

/** Whether a rule grants the places that `scratchPlace` speaks of, in globs that would mean nothing to a reader. */
export function isScratchRule(rule: Rule): boolean {
  return (
    rule.kind === "path" &&
    rule.source.dialect === "bundled" &&
    rule.pattern.anchor === "disk" &&
    rule.access === "write"
  );
}

export function probeFor(layers: readonly Layer[], caller: CallContext, setting: Setting): Probe {
  const { machine, policy } = setting;
  const allows = (command: string): boolean =>
    attempt(() => {
      const effects = effectsOf(callFor("Bash", command, caller), machine, policy.programs);
      return rulingsOn(effects, layers, setting, caller.cwd).every(({ verdict }) => verdict === "allow");
    }) === true;
  const temporary = /^\/[\w./-]*\w/.exec(machine.env.TMPDIR ?? "")?.[0] ?? "/tmp";
  const places = [
    [temporary, `: > ${temporary}/notes.txt`],
    ["a file from `mktemp`", ': > "$(mktemp)"'],
    ["the scratchpad folder, if you were given one", ": > /tmp/claude-0/project/conversation/scratchpad/notes.txt"],
  ] as const;
  return { allows, scratchPlace: () => places.find(([, command]) => allows(command))?.[0] };
}
