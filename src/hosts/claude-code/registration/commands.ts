// The command lines that a registration holds.
import { quote } from "shell-quote";
import type { Mode } from "../../../model/verdict";
import { MARK, REGISTERED } from "../../setup/hooks-shape";
import type { Scope } from "../../setup/setup";

export const SCRIPT_NAME = "stagefence.sh";

/** What release 0.1.0 registered when enforcing. It still runs, and a live edit of it is still noticed. */
export const INLINE_COMMAND =
  ': stagefence; unset NODE_EXTRA_CA_CERTS NODE_OPTIONS; export STAGEFENCE_REGISTERED=1; f() { d=$1/; while [ "$d" != "${d%/*}" ]; do d=${d%/*}; h=$d/node_modules/stagefence/dist/hook.cjs; [ -s "$h" ] && return; [ -f "$d/.git" ] && w=${w:-$d}; done; false; }; w= p=${CLAUDE_PROJECT_DIR:-$PWD}; if f "$p" || { [ "$w" ] && read -r g g <"$w/.git" && case $g in .*) g=$w/$g; esac && f "${g%/.git/*}${p#"$w"}"; }; then node "$h"; else stagefence hook; fi; case $? in 0) ;; 2) exit 2;; *) echo \'stagefence is missing or did not start, so this call is blocked. It needs Node 20 and, from a terminal, npm install here or npm install -g with its tarball or git URL.\' >&2; exit 2; esac';

export type ScriptScope = Exclude<Scope, "managed">;

const IN_PROJECT = `.claude/${SCRIPT_NAME}`;

/** Shell text: what must run first, and then the script's path. Neither holds a path of this machine. */
const SCRIPT_PLACES: Readonly<Record<ScriptScope, { readonly before: string; readonly path: string }>> = {
  project: { before: "", path: `"$CLAUDE_PROJECT_DIR/${IN_PROJECT}"` },
  // Claude Code also reads local settings when it starts in a subfolder.
  local: {
    before: `d=$CLAUDE_PROJECT_DIR; until [ -f "$d/${IN_PROJECT}" -o "$d" = "\${d%/*}" ]; do d=\${d%/*}; done; `,
    path: `"$d/${IN_PROJECT}"`,
  },
  user: { before: "", path: `"\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/${SCRIPT_NAME}"` },
};

/** Runs `stagefence SUBCOMMAND` through the scope's script. */
export function scriptCommand(subcommand: string, scope: ScriptScope): string {
  const { before, path } = SCRIPT_PLACES[scope];
  return `${MARK} ${before}/bin/sh ${path} ${subcommand}`;
}

/** The command that `init` registers. Claude Code runs the call on any status but 2, and dash gives 2 for a missing script. */
export function portableCommand(mode: Mode, scope: ScriptScope = "project"): string {
  if (mode === "enforce") return `${scriptCommand("hook", scope)} || exit 2`;
  const { before, path } = SCRIPT_PLACES[scope];
  return `${MARK} ${before}f=${path}; [ ! -f "$f" ] || /bin/sh "$f" hook --fail-open`;
}

/** A command that runs exactly `argv`, such as this Node on this hook with `--stage`, and fails as `mode` requires. */
export function pinnedCommand(argv: readonly string[], mode: Mode): string {
  const [failure, status] = mode === "enforce" ? ["is blocked", 2] : ["was not logged", 0];
  const message = `stagefence is missing or did not start, so this call ${failure}. Install it again, then start Claude Code again.`;
  const start = `${MARK} unset NODE_EXTRA_CA_CERTS NODE_OPTIONS ${REGISTERED.variable}; ${quote([...argv])};`;
  return `${start} case $? in 0) ;; 2) exit 2;; *) echo ${quote([message])} >&2; exit ${status}; esac`;
}

/** For an event that only informs. Status 2 there would swallow what the person typed. */
export function neverBlocking(command: string): string {
  return command.replaceAll(/\bexit 2\b/g, "exit 0");
}
