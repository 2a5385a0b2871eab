// The hook knows who makes a call, and the command that it starts does not. A small file in the state folder says.
import type { CallContext } from "../../model/call";
import { Fault } from "../../model/fault";
import type { Environment, Machine } from "../../model/files";
import { fieldsOf, parseJson } from "../../model/json";
import { nameFor } from "../../state/folders";
import { stateRoot } from "../../system/user-folders";

/** All that it takes to open the hook's fence again, and find the same layers. */
export interface CallerFile {
  readonly version: 1;
  readonly host: string;
  readonly options: {
    readonly cwd: string;
    readonly stage?: string;
    readonly policy?: string;
    readonly policyRef?: string;
  };
  /** The hook's values of the variables that choose files. */
  readonly env: Environment;
  readonly caller: CallContext;
}

/** A shell may have changed any of these since the client started. */
const CHOOSES_FILES =
  /^(?:HOME|TMPDIR|XDG_\w+_HOME|CLAUDE_(?:PROJECT_DIR|CONFIG_DIR|CODE_AGENT)|STAGEFENCE_(?:LOG_DIR|GIVEN))$/;

function only(env: Environment, isChooser: boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => CHOOSES_FILES.test(name) === isChooser));
}

export function callersFolder({ env }: Machine): string {
  return `${stateRoot(env)}/sandbox/callers`;
}

export function callerFile(
  given: Omit<CallerFile, "version" | "env">,
  machine: Machine,
): { path: string; text: string } {
  const text = JSON.stringify({ version: 1, ...given, env: only(machine.env, true) } satisfies CallerFile);
  return { path: `${callersFolder(machine)}/${nameFor(text, given.caller.agentType ?? "main")}`, text };
}

export function readCallerFile(path: string, { files, env }: Machine): CallerFile {
  const read = fieldsOf(parseJson(files.text(path, 1 << 20) ?? ""));
  if (read.version !== 1) {
    throw new Fault(
      "payload",
      `${path} names no caller.`,
      "Run the command without `stagefence sandbox`, or use --stage.",
    );
  }
  const file = read as unknown as CallerFile;
  return { ...file, env: { ...only(env, false), ...file.env } };
}
