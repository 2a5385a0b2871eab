// Checked against helm 4.2.
import { flatten, HOLE_MARK, unflatten } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import { CHANGE } from "../spec/common";
import type { Action, BuiltInSpec, Invocation, Recogniser } from "../spec/invocation";
import { type Access, accessing, chosen, UNKNOWN_TARGET, verbOf } from "./access";
import { clusterTargets } from "./kubeconfig";

const RENDERS = /^(?:template|lint|show)$/;
const CHANGES_NOTHING = /^(?:repo|registry|dependency|package|pull|create|plugin|completion|verify|diff|push|help|$)/;

function accessOf({ role }: Invocation, parsed: Parsed): Access | undefined {
  const verb = verbOf(parsed);
  if (verb.includes(HOLE_MARK) || parsed.hidesSubcommand) return undefined;
  // A release's values and its rendered Secrets hold its passwords.
  if (verb === "get" && !/^(?:notes|metadata)$/.test(flatten(parsed.operands[0] ?? []))) return "secret";
  const isUnderstood = parsed.unlisted.length + parsed.doubtful.length === 0 && !hasOption(parsed, "--kubeconfig");
  if (role === "reader" || (RENDERS.test(verb) && isUnderstood)) return "read";
  return parsed.specs.at(-1)?.is === "reader" || RENDERS.test(verb) || CHANGES_NOTHING.test(verb) ? "local" : "change";
}

const recogniseHelm: Recogniser = (base, parsed, runContext) => {
  const selection = {
    file: valuesOf(parsed, "--kubeconfig").at(-1),
    context: chosen(parsed, "--kube-context", runContext, "HELM_KUBECONTEXT"),
    namespace: chosen(parsed, "--namespace", runContext, "HELM_NAMESPACE"),
  };
  const files = valuesOf(parsed, "--set-file")
    .flatMap((pairs) => flatten(pairs).split(","))
    .map((pair): Action => ({ kind: "read", path: unflatten(pair.replace(/^[^=]*=/, "")) }));
  const everywhere = hasOption(parsed, "--all-namespaces") ? [UNKNOWN_TARGET] : [];
  const targets = [...clusterTargets(selection, runContext), ...everywhere];
  return accessing(extended(base, files), accessOf(base, parsed), targets);
};

const QUERY: BuiltInSpec = {
  is: "reader",
  ignore: `-A|--all-namespaces -a|--all -o|--output= --revision= -m|--max= -f|--filter= -q|--short --versions --version=
    -d|--date -r|--reverse -l|--selector= --deployed --failed --pending --superseded --uninstalled --uninstalling
    --no-headers --offset= --time-format= --devel --show-resources --show-desc --template= --max-col-width=`,
  operands: "text...",
};

const RELEASE: BuiltInSpec = {
  ignore: `--set= --set-string= --set-json= --set-literal= --set-file= --version= --repo= --devel -s|--show-only=
    -a|--api-versions= --kube-version= --include-crds --skip-crds --skip-tests --no-hooks -i|--install --strict --quiet
    --create-namespace --atomic --rollback-on-failure --wait=? --timeout= --reuse-values --reset-values --force`,
  options: { "-f|--values=": "read", "--output-dir=": "write-inside", "--dry-run=?": "dry-run" },
  operands: "text...",
};

export const HELM: BuiltInSpec = {
  grammar: "pflag",
  ignore: "-n|--namespace= --kube-context= --debug --color|--colour=",
  options: { "--kubeconfig=": "foreign", "-h|--help": "help" },
  subcommands: {
    "list|ls": QUERY,
    status: QUERY,
    "history|hist": QUERY,
    get: QUERY,
    search: QUERY,
    version: QUERY,
    repo: { subcommands: { "list|ls": QUERY } },
    "dependency|dep|dependencies": { subcommands: { "list|ls": QUERY } },
    "show|inspect": RELEASE,
    env: QUERY,
    plugin: { subcommands: { "list|ls": QUERY } },
    template: RELEASE,
    lint: RELEASE,
    install: RELEASE,
    upgrade: RELEASE,
    rollback: RELEASE,
    "uninstall|un|delete|del": RELEASE,
    "push|cm-push": { ...CHANGE, publishes: true },
  },
  recognise: recogniseHelm,
};
