// The programs that can switch the hook off. Only self-protection reads them by these specs: to rules they have none,
// so a policy may describe them itself, and its description cannot hide an option from self-protection.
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

const FILTERS = "--stage= --agent= --tool= --since= --until=";

function command(ignore: string): BuiltInSpec {
  return { ignore, operands: "text..." };
}

const STAGEFENCE: BuiltInSpec = {
  ignore: "-h|--help -V|--version --json",
  subcommands: {
    init: command("--stage= --audit --enforce --user --local --dry-run"),
    uninstall: command("--user --local --dry-run"),
    check: command("--stage= --agent= --tool="),
    stage: command("--clear"),
    flags: command("--stage="),
    run: { ...command("--stage="), optionsFirst: true },
    doctor: command("--all"),
    test: command("--stage="),
    log: command(`${FILTERS} --verdict= -n|--last= -f|--follow`),
    report: command(`${FILTERS} --html= --fail-on-deny`),
    replay: command(`${FILTERS} --html= --fail-on-deny --log`),
    suggest: command(`${FILTERS} --min=`),
    hook: command("--stage= --audit --fail-open"),
    help: command(""),
  },
};

export const GUARDED_PROGRAMS = { claude: CLAUDE, stagefence: STAGEFENCE } as const;

export const AGENT_TOOLS: BuiltInSpecs = {
  "apply_patch|applypatch": { is: "writer", operands: "text", recognise: recogniseApplyPatch },
};
