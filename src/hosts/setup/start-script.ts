import { REGISTERED } from "./hooks-shape";
import { type FileEdit, SetupError, type Site } from "./setup";

const HEADER = "# Runs the project's stagefence.";

/** What the script must know of its host. */
export interface ScriptFacts {
  /** Shell text for the folder where the search for an install starts: `${SOME_VARIABLE:-$PWD}`. */
  readonly projectFolder: string;
  /** As a payload's `tool_name` has them. */
  readonly readingTools: readonly string[];
  readonly shellTool: string;
}

/** `SCRIPT ARGS` runs `stagefence ARGS`. Every call pays for it, so it finds the install with shell builtins alone. */
export function startScript({ projectFolder, readingTools, shellTool }: ScriptFacts): string {
  return `#!/bin/sh
${HEADER} Commit this file, and do not edit it: \`stagefence init\` writes it.
line_end=lf
[ "$line_end" = lf ] || exec /bin/sh -c "$(tr -d '\\r' <"$0" || echo exit 2)" "$0" "$@" # Saved with CRLF.

# The first slows Node's start, and the second can make it load anything.
unset NODE_EXTRA_CA_CERTS NODE_OPTIONS
export ${REGISTERED.variable}=${REGISTERED.byScript}
project=${projectFolder}
worktree=

# Searches a folder and those above it.
find_install() {
  folder=$1/
  while [ "$folder" != "\${folder%/*}" ]; do
    folder=\${folder%/*}
    dist=$folder/node_modules/stagefence/dist
    [ -s "$dist/hook.cjs" ] && return
    [ -f "$folder/.git" ] && worktree=\${worktree:-$folder}
  done
  false
}

# A git worktree's .git file names the main checkout.
find_in_main_checkout() {
  [ "$worktree" ] && read -r _ gitdir <"$worktree/.git" || return
  case $gitdir in .*) gitdir=$worktree/$gitdir ;; esac
  find_install "\${gitdir%/.git/*}\${project#"$worktree"}"
}

# Until the package is installed, the agent may read and install it.
reads_or_installs() {
  node -e '
    const { tool_name: tool, tool_input: input } = JSON.parse(fs.readFileSync(0));
    const install = /^(npm (ci|i|install)|(pnpm|bun) (i|install)|yarn( install)?)( --frozen-lockfile| --immutable)?$/;
    const reads = ${JSON.stringify(readingTools).replaceAll(",", ", ")}.includes(tool);
    process.exit(reads || (tool === "${shellTool}" && install.test(input.command.trim())) ? 0 : 1);
  ' 2>/dev/null
}

# Under \`stagefence run --policy-ref\`, no code of the checkout may run.
trusts_checkout() { [ "$STAGEFENCE_LAUNCHED" != pinned ]; }

if trusts_checkout && { find_install "$project" || find_in_main_checkout; }; then
  [ "$1" = hook ] || exec node "$dist/cli.cjs" "$@"
  node "$dist/hook.cjs" "$@"
elif command -v stagefence >/dev/null; then
  [ "$1" = hook ] || exec stagefence "$@"
  stagefence "$@"
else
  [ "$1" = hook ] && trusts_checkout && reads_or_installs
fi
case $? in 0) exit 0 ;; 2) exit 2 ;; esac

case " $* " in
  *" --fail-open "*) result=", so this call was not logged" status=0 ;;
  " hook "*) result=", so this call is blocked" status=2 ;;
  *) result= status=2 ;;
esac
echo "stagefence is missing or did not start$result. It needs Node 20. Run the project's install command with" \\
  "nothing added, such as npm ci or npm install; or install its tarball or git URL with npm install -g." >&2
exit $status
`;
}

/** Writes the script at `path`, or without `facts` removes it. A file of the user's by that name is never touched. */
export function scriptEdits(path: string, facts: ScriptFacts | undefined, site: Site): FileEdit[] {
  const present = site.read(path);
  const isOurs = present.includes(HEADER);
  const purpose = "the script that starts the hook";
  if (!facts) return isOurs ? [{ path, purpose }] : [];
  if (present.trim() !== "" && !isOurs) {
    throw new SetupError(`${site.show(path)} was not written by stagefence.`, "Rename it, then run init again.");
  }
  const text = startScript(facts);
  return [{ path, purpose, text: present.replaceAll("\r\n", "\n") === text ? present : text }];
}
