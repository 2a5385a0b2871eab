import { baseName } from "../../model/path";
import { flatten, hole, literal, prefixOf, textOf, type Word } from "../../model/word";
import { extended, inside } from "../spec/actions";
import { shellWith, UNSEEN_ARGUMENTS } from "../spec/amend";
import { valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser } from "../spec/invocation";
import { workTree } from "./repository";

const GIT: Word = literal("git");

/** Options that name a program for git to start, with arguments of its own. */
export const runsHelper: Recogniser = (base, parsed) => {
  const helpers = valuesOf(parsed, "--upload-pack", "--receive-pack", "--extcmd", "--open-files-in-pager");
  return extended(
    base,
    helpers.map((line) => shellWith(line, [UNSEEN_ARGUMENTS])),
  );
};

function runningIn(base: Invocation, cwd: Word): Invocation {
  const move = (action: Action): Action =>
    action.kind === "shell" || action.kind === "command" ? { ...action, cwd } : action;
  return { ...base, actions: base.actions.map(move) };
}

/** `rebase --exec` and its kin run at the top of the work tree, wherever git was started. */
export const runsAtTop: Recogniser = (base, parsed, runContext) => runningIn(base, workTree(parsed, runContext));

/** The first word is a line of shell and the others are its arguments; a plain word is simply a program. */
export const runsInSubmodules: Recogniser = (base, parsed, runContext) => {
  const [first, ...args] = parsed.operands;
  const isLine = first !== undefined && (args.length === 0 || /[^\w./+-]/.test(flatten(first)));
  const actions = base.actions.map((action) => (isLine && action.kind === "command" ? shellWith(first, args) : action));
  return runningIn({ ...base, actions }, inside(workTree(parsed, runContext)));
};

export const runsInEachRepository: Recogniser = (base, { operands }) =>
  extended(base, [{ kind: "command", argv: [GIT, ...operands], cwd: hole("<repository>", "operand") }]);

/** `git-push`, in git's own folder of programs, is `git push`. */
export const runsDashedForm: Recogniser = (base, { argv }) => {
  const subcommand = baseName(prefixOf(base.reading.program)).slice("git-".length);
  return extended(base, [{ kind: "command", argv: [GIT, literal(subcommand), ...argv.slice(1)] }]);
};

/** hub hands git's own commands on to git. */
export const standsForGit: Recogniser = (base, parsed) => {
  const pushes = textOf(parsed.operands[0]) === "push";
  return pushes ? extended(base, [{ kind: "command", argv: [GIT, ...parsed.argv.slice(1)] }]) : base;
};
