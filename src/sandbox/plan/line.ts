// The `stagefence sandbox` command line, as the hook writes it, as it checks one, and as the runner reads it.
import { quote } from "shell-quote";

export interface Line {
  readonly stages: readonly string[];
  /** A file in which the hook has named one caller. It stands for all of that caller's layers. */
  readonly caller?: string;
  /** How many arguments come before the command. */
  readonly length: number;
  /** The command, if it is given as one encoded argument. */
  readonly script?: string;
}

const OPTION = /^--(stage|caller|script)(?:=(.*))?$/s;

/** Reads the arguments after `sandbox`. One that is only known at run time is `undefined`. Gives a problem as text. */
export function readLine(args: readonly (string | undefined)[]): Line | string {
  const values: Record<string, string[]> = { stage: [], caller: [], script: [] };
  let at = 0;
  for (; at < args.length && args[at] !== "--"; at++) {
    const word = args[at];
    if (word === undefined) return "An option is only known at run time.";
    if (!word.startsWith("-")) break;
    const [, name = "", attached] = OPTION.exec(word) ?? [];
    if (name === "") return `There is no option "${word}".`;
    const value = attached ?? args[++at];
    if (!value || value === "--") return `--${name} needs a value.`;
    values[name]?.push(value);
  }
  const { stage: stages = [], caller = [], script = [] } = values;
  if (caller.length > 1 || (caller.length > 0 && stages.length > 0)) return "--caller must stand alone.";
  const decoded = script.at(-1)?.replace(/%([0-7][0-9A-F])/g, (code) => decodeURIComponent(code));
  return { stages, caller: caller[0], length: args[at] === "--" ? at + 1 : at, script: decoded };
}

/** A host's own rules misread quoted shell syntax, so none is left in. The rest stays readable, for a prompt. */
export function scriptArguments(command: string): string {
  const hex = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return `--script '${command.replace(/[^\w .,:=@+/\u0080-\uffff-]/g, hex)}'`;
}

/** The same for an agent to type. */
export function typedArguments(command: string): string {
  const isPlain = /^[\w .,:=@+/-]+$/.test(command);
  return `-- ${isPlain ? command : `bash -c '${command.replaceAll("'", "'\\''")}'`}`;
}

export function lineStart(program: readonly string[], { stages, caller }: Pick<Line, "stages" | "caller">): string {
  const options = caller === undefined ? stages.flatMap((stage) => ["--stage", stage]) : ["--caller", caller];
  return quote([...program, "sandbox", ...options]);
}
