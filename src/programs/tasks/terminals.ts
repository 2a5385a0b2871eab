// tmux and screen as wrappers: the commands that they start, and the lines that they type. Checked against tmux 3.3
// and the usage that screen 4.9 prints.
import { flatten, joinAll, textOf, unflatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, readArgv, valuesOf } from "../spec/argv";
import { findByAlias } from "../spec/compile";
import type { Action, BuiltInSpec, BuiltInSpecs, Recogniser } from "../spec/invocation";

function shell(text: Word, word = text): Action {
  return { kind: "shell", text, word, keepsInput: false };
}

/** Keys go to whatever runs in the pane, which may be no shell, so they are followed for deny rules only. */
function typed(keys: Word, word: Word | undefined): Action[] {
  const line = flatten(keys).trim();
  return line === "" ? [] : [{ kind: "shell", text: unflatten(line), word, place: { file: "typed text", line: 1 } }];
}

function command(ignore: string): BuiltInSpec {
  return { optionsFirst: true, ignore: `* -t= ${ignore}`, operands: "text..." };
}

const STARTS = command("-c= -e= -F= -l= -n= -p= -s= -x= -y= -f");

/** The commands of tmux that run something. */
const TMUX_COMMANDS: BuiltInSpecs = {
  "new-session|new": command("-c= -e= -F= -f= -n= -s= -x= -y="),
  "new-window|neww": STARTS,
  "split-window|splitw": STARTS,
  "respawn-pane|respawnp": STARTS,
  "respawn-window|respawnw": STARTS,
  "display-popup|popup": command("-b= -c= -d= -e= -h= -s= -S= -T= -w= -x= -y="),
  "pipe-pane|pipep": command(""),
  "run-shell|run": command("-c= -d="),
  "if-shell|if": command(""),
  "send-keys|send": command("-c= -N= -l -X"),
  "set-buffer|setb": command("-b= -n="),
};

const KEYS: Readonly<Record<string, string>> = { Enter: "\n", KPEnter: "\n", "C-m": "\n", "C-j": "\n", Space: " " };
const CONTROL_KEY = /^(?:[CMS]-.+|\^.|Escape|Tab|Up|Down|Left|Right|Home|End|BSpace|F\d+)$/;

function keysOf(parsed: Parsed): Word {
  if (hasOption(parsed, "-l")) return joinAll(parsed.operands);
  const keyText = (word: Word): Word | string => {
    const name = textOf(word) ?? "";
    return Object.hasOwn(KEYS, name) ? (KEYS[name] ?? "") : CONTROL_KEY.test(name) ? "\n" : word;
  };
  return joinAll(parsed.operands.map(keyText));
}

function tmuxActions(argv: readonly Word[]): Action[] {
  const given = textOf(argv[0]) ?? "";
  // tmux takes any start of a name that is not ambiguous.
  const abbreviated = Object.keys(TMUX_COMMANDS).find((key) => given.length > 1 && key.startsWith(given));
  const found = findByAlias(TMUX_COMMANDS, given) ?? findByAlias(TMUX_COMMANDS, abbreviated?.split("|")[0] ?? "");
  if (!found) return [];
  const parsed = readArgv(argv, found.spec);
  const [first, ...rest] = parsed.operands;
  if (!first || hasOption(parsed, "-X")) return [];
  if (found.name === "send-keys" || found.name === "set-buffer") return typed(keysOf(parsed), first);
  if (found.name === "if-shell")
    return [shell(first), ...rest.map((line) => shell(joinAll(["tmux", line], " "), line))];
  const cwd = valuesOf(parsed, found.name === "display-popup" ? "-d" : "-c").at(-1);
  // One word is a line of shell, and several are a program with its arguments.
  if (rest.length === 0) return [{ kind: "shell", text: first, word: first, keepsInput: false, cwd }];
  return [{ kind: "command", argv: parsed.operands, keepsInput: false, cwd }];
}

/** A word that is `;`, or ends in one, ends a command. */
const runsTmuxCommands: Recogniser = (base, { operands, options }) => {
  // With options, a format may run a command: `#(date)`.
  const onlyLists =
    options.length === 0 && /^(?:ls|list-(?:sessions|windows|panes))$/.test(operands.map(flatten).join(" "));
  if (onlyLists) return { ...base, role: "reader" };
  const commands: Word[][] = [[]];
  for (const word of operands) {
    const ends = /(?<!\\);$/.test(flatten(word));
    const kept = ends ? unflatten(flatten(word).slice(0, -1)) : word;
    if (kept.length > 0 || !ends) commands.at(-1)?.push(kept);
    if (ends) commands.push([]);
  }
  return extended(base, commands.flatMap(tmuxActions));
};

/** After `-X` the words are a command of screen's own, and otherwise a program to start. */
const runsInScreen: Recogniser = (base, parsed) => {
  const [first, ...rest] = parsed.operands;
  if (!first) return base;
  if (!hasOption(parsed, "-X")) {
    const attaches =
      hasOption(parsed, "-r", "-R", "-x", "-ls", "-wipe") || (hasOption(parsed, "-d") && !hasOption(parsed, "-m"));
    return attaches ? base : extended(base, [{ kind: "command", argv: parsed.operands, keepsInput: false }]);
  }
  const name = textOf(first);
  if (name === "stuff") {
    return extended(
      base,
      typed(unflatten(flatten(joinAll(rest)).replace(/\\[nr]|\\01[25]|\^[MJ]|\r/g, "\n")), rest[0]),
    );
  }
  const argv = name === "screen" ? readArgv(parsed.operands, SCREEN).operands : name === "exec" ? rest : [];
  return argv.length > 0 ? extended(base, [{ kind: "command", argv, keepsInput: false }]) : base;
};

const SCREEN: BuiltInSpec = {
  optionsFirst: true,
  ignore: "* -d|-D -m -r -R -x -X|-Q -ls|-list -wipe -S= -c= -e= -h= -p= -s= -t= -T=",
  options: { "-Logfile=": "write" },
  operands: "text...",
  recognise: runsInScreen,
};

export const TERMINALS: BuiltInSpecs = {
  tmux: {
    optionsFirst: true,
    ignore: "-2 -C -D -l -N -u -v -V -f= -L= -S= -T=",
    options: { "-c=": "shell" },
    operands: "text...",
    when: { "0 -V": { is: "reader" } },
    recognise: runsTmuxCommands,
  },
  screen: SCREEN,
};
