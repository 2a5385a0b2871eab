// The programs that can switch the hook off. Self-protection reads them by these specs whatever a policy says of them,
// so a policy's own description cannot hide an option from it.
import { query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseApplyPatch } from "./patch";

/** Checked against `claude --help` of Claude Code 2.1.358. Of a list (`--add-dir a b`), the first word is the value. */
const CLAUDE: BuiltInSpec = {
  ignore: `-h|--help -v|--version -p|--print -c|--continue --bare --safe-mode --restricted --bg|--background
    --add-dir= --agent= --agents= --allowedTools|--allowed-tools= --append-system-prompt= --autocompact= --betas=
    --debug-file= --disallowedTools|--disallowed-tools= --effort= --environment= --fallback-model= --file=
    --input-format= --json-schema= --max-budget-usd= --mcp-config= --model= -n|--name= --output-format=
    --permission-mode= --permission-prompts= --plugin-dir= --plugin-url= --remote-control-session-name-prefix=
    --session-id= --setting-sources= --settings= --system-prompt= --system-prompt-snapshot= --tools=
    --cloud=? -d|--debug=? --from-pr=? --prompt-suggestions=? --remote-control=? -r|--resume=? --teleport=?
    -w|--worktree=?`,
  // `--help` does not list these.
  options: { "--append-system-prompt-file= --system-prompt-file= --managed-settings=": "text" },
  operands: "text...",
  subcommands: {
    "plugin|plugins": { subcommands: { "install|i": {}, "uninstall|remove": {}, enable: {}, disable: {} } },
    // Only older versions have it.
    config: { subcommands: { set: {}, add: {}, "remove|rm": {} } },
  },
};

/** Checked against `codex --help` and `codex exec --help` of Codex CLI 0.177.3. Its subcommands are read as operands. */
const CODEX: BuiltInSpec = {
  ignore: `-h|--help -V|--version -c|--config= --enable= --disable= --remote= --remote-auth-token-env= --strict-config
    --cloud --env= -i|--image= -m|--model= --oss --local-provider= -p|--profile= -s|--sandbox= --approve-for-me
    --dangerously-bypass-approvals-and-sandbox|--yolo --dangerously-bypass-hook-trust -C|--cd= --worktree --add-dir=
    -a|--ask-for-approval= --search --no-alt-screen --no-daemon --thread-source= --cyber-access-program=
    --skip-git-repo-check --trust --ephemeral --ignore-user-config --ignore-rules --output-schema= --color= --json
    -o|--output-last-message=`,
  operands: "text...",
};

/** Checked against `gemini --help` of Gemini CLI 0.72.0. */
const GEMINI: BuiltInSpec = {
  ignore: `-h|--help -v|--version -d|--debug -m|--model= -p|--prompt= -i|--prompt-interactive= --skip-trust|--skipTrust
    -w|--worktree=? -s|--sandbox -y|--yolo --approval-mode= --policy= --admin-policy= --acp --allowed-mcp-server-names=
    --allowed-tools= -e|--extensions= -r|--resume=? --session-file= --session-id= --include-directories=
    -o|--output-format=`,
  operands: "text...",
};

/** Checked against `opencode --help` and `opencode run --help` of OpenCode 1.19.5. */
const OPENCODE: BuiltInSpec = {
  ignore: `-h|--help -v|--version --print-logs --log-level= --pure --port= --hostname= -m|--model= -c|--continue
    -s|--session= --fork --prompt= --agent= --auto --command= --format= -f|--file= --title= --attach= -p|--password=
    -u|--username= --dir= --variant= --thinking -i|--interactive --tool= --params=`,
  operands: "text...",
};

const FILTERS = "--stage= --agent= --tool= --since= --until= --user=";
const REPORT = { "--html=": "write" } as const;

function command(ignore: string): BuiltInSpec {
  return { ignore, operands: "text..." };
}

const STAGEFENCE: BuiltInSpec = {
  is: "reader",
  ignore: "-V|--version --json --host= --session= --policy-ref= --enforce --sandbox",
  options: { "-h|--help": "help", "--policy=": "read" },
  subcommands: {
    init: command(
      "--stage= --audit --pack= -y|--yes --managed --resident --no-resident --status-line --user --local --dry-run",
    ),
    uninstall: command("--managed --user --local --dry-run"),
    check: query("--stage= --agent= --tool="),
    stage: { ...command("--clear"), when: { 0: { is: "reader" }, "--clear": { is: "foreign" } } },
    status: query(),
    allow: command(""),
    diff: query(FILTERS),
    flags: query("--stage="),
    run: { ...command("--stage= --verify"), optionsFirst: true },
    // It judges the command that it is given by itself.
    sandbox: { ignore: "--stage= --caller= --script=", optionsFirst: true },
    serve: command(""),
    doctor: { ...query("--all"), options: { "--client": "foreign" } },
    test: query("--stage="),
    log: query(`${FILTERS} --verdict= -n|--last= -f|--follow`),
    report: { ...query(`${FILTERS} --fail-on-deny`), options: REPORT },
    replay: { ...query(`${FILTERS} --fail-on-deny --log`), options: REPORT },
    suggest: query(`${FILTERS} --min=`),
    hook: command("--stage= --audit --fail-open"),
    help: query(),
  },
};

export const AGENT_TOOLS: BuiltInSpecs = {
  stagefence: STAGEFENCE,
  "apply_patch|applypatch": { is: "writer", operands: "text", recognise: recogniseApplyPatch },
};
export const GUARDED_PROGRAMS = {
  claude: CLAUDE,
  codex: CODEX,
  gemini: GEMINI,
  opencode: OPENCODE,
  stagefence: STAGEFENCE,
} as const;
