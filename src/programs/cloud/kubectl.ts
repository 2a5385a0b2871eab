// Checked against kubectl 1.34.
import { dropPrefix, flatten, HOLE_MARK, prefixOf, textOf, unflatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { asForeign, distrustsDashes, inTurn } from "../spec/amend";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, BuiltInSpec, BuiltInSpecs, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { contentOf } from "../spec/paths";
import { readTree } from "../spec/sweeps";
import { type Access, accessing, UNKNOWN_TARGET, verbOf } from "./access";
import { choosesContext, choosesNamespace, clusterTargets } from "./kubeconfig";

/** Like `gh auth token`, printing a cluster's secrets is more than reading the project. */
function showsSecrets(verb: string, parsed: Parsed): boolean {
  if (verb === "config view") return hasOption(parsed, "--raw", "--flatten");
  if (verb === "create") return textOf(parsed.operands[0]) === "token";
  const words = verb === "get" ? [...parsed.operands, ...valuesOf(parsed, "--raw")] : [];
  const namesSecrets = words.some((word) => /(?:^|,)secrets?(?![\w-])|\/secrets(?![\w-])/i.test(flatten(word)));
  const showsData = valuesOf(parsed, "--output").some((format) => !/^(?:name|wide)$/.test(flatten(format)));
  return namesSecrets && (showsData || hasOption(parsed, "--template", "--raw"));
}

const CHANGES_NOTHING = /^(?:config|port-forward|proxy|kustomize|completion|plugin|convert|help|options|$)/;

function accessOf({ role }: Invocation, parsed: Parsed): Access | undefined {
  const verb = verbOf(parsed);
  if (verb.includes(HOLE_MARK) || parsed.hidesSubcommand) return undefined;
  if (showsSecrets(verb, parsed)) return "secret";
  const isUnderstood = parsed.options.every(({ meaning }) => meaning !== "foreign") && parsed.doubtful.length === 0;
  if (role === "reader" || (verb === "diff" && isUnderstood)) return "read";
  const isQuery = parsed.specs.at(-1)?.is === "reader" && !parsed.strangeSubcommand;
  return isQuery || verb === "diff" || CHANGES_NOTHING.test(verb) ? "local" : "change";
}

/** Namespaces that the command names itself: `delete ns/prod`, `-A`, or in a manifest. */
function namedNamespaces(parsed: Parsed, runContext: RunContext): Word[] {
  const [kind = [], ...names] = parsed.operands;
  const manifests = valuesOf(parsed, "--filename").map((file) => flatten(contentOf(file, runContext) ?? []));
  return [
    ...(/^(?:ns|namespaces?)$/.test(flatten(kind)) ? names : []),
    ...parsed.operands.flatMap(
      (word) => /^(?:ns|namespaces?)\/(.*)/.exec(flatten(word))?.slice(1).map(unflatten) ?? [],
    ),
    ...manifests.flatMap((text) =>
      [...text.matchAll(/^ {1,4}namespace: *["']?([\w\0-]+)/gm)].map(([, name = ""]) => unflatten(name)),
    ),
    ...(hasOption(parsed, "--all-namespaces") ? [UNKNOWN_TARGET] : []),
  ];
}

/** `-o jsonpath-file=F` prints F as its template, and `--from-file=key=F` uploads it. */
function namedFiles(parsed: Parsed, runContext: RunContext): Action[] {
  const after = (start: RegExp) => (word: Word) =>
    start.exec(prefixOf(word))?.map((text) => dropPrefix(word, text.length)) ?? [];
  const formats = valuesOf(parsed, "--output");
  const isFromFile = formats.some((format) => /file$/.test(flatten(format)));
  const copied =
    verbOf(parsed) === "cp" ? parsed.operands.slice(0, 1).filter((path) => !prefixOf(path).includes(":")) : [];
  return [
    ...formats.flatMap(after(/^[\w-]+file=/)),
    ...(isFromFile ? valuesOf(parsed, "--template") : []),
    ...valuesOf(parsed, "--from-file").flatMap(after(/^(?:[^=/]*=)?/)),
    ...copied,
  ].map((path) => readTree(path, runContext));
}

const recogniseKubectl: Recogniser = (base, parsed, runContext) => {
  const verb = verbOf(parsed);
  const [file, context, namespace, cluster, server] = [
    "--kubeconfig",
    "--context",
    "--namespace",
    "--cluster",
    "--server",
  ].map((name) => valuesOf(parsed, name).at(-1));
  const targets = [...clusterTargets({ file, context, namespace }, runContext), cluster, server];
  const access = accessOf(base, parsed);
  const copiesHere = verb === "cp" && parsed.operands.slice(1).filter((path) => !prefixOf(path).includes(":"));
  const invocation = extended(access === "secret" ? asForeign(base) : base, [
    ...namedFiles(parsed, runContext),
    ...(copiesHere || []).map((path): Action => ({ kind: "write", path, tree: true })),
    ...(verb === "config use-context" ? choosesContext(parsed.operands[0], runContext) : []),
    ...(verb === "config set-context" ? choosesNamespace(namespace, runContext) : []),
  ]);
  return accessing(invocation, access, [...targets, ...namedNamespaces(parsed, runContext)]);
};

/** A kubeconfig may name a program to run for credentials, and a kuberc may add any option. */
const EFFECTS = {
  "--kubeconfig= --kuberc= --cache-dir= --profile= --profile-output= --log-file= --log-dir= --output-directory=":
    "foreign",
} as const;

const SELECTION = "-A|--all-namespaces -o|--output= -l|--selector= -c|--container= --template= --field-selector=";

const QUERY: BuiltInSpec = { is: "reader", ignore: `* ${SELECTION}`, options: EFFECTS, operands: "text..." };

const CHANGE: BuiltInSpec = {
  ignore: `${SELECTION} -k|--kustomize= -R|--recursive --all --force --server-side --prune --overwrite --replicas=
    -p|--patch= --type= --grace-period= --timeout= --wait --from-literal= --from-file= --image= --ignore-not-found`,
  options: { "-f|--filename= --patch-file= --from-env-file= --cert= --key=": "read", "--dry-run=?": "dry-run" },
  operands: "text...",
};

const EXEC = "-i|--stdin -t|--tty -q|--quiet -c|--container= --pod-running-timeout=";
const CHANGES =
  "apply create delete replace patch edit scale autoscale label annotate expose set taint drain cordon uncordon diff cp";

/** With no name given, or `-` for the last one, the choice is not known. */
function choosing(note: typeof choosesContext): BuiltInSpec {
  const recognise: Recogniser = (base, { operands: [name], options }, runContext) =>
    options.length > 0 ? base : extended(base, note(!name || textOf(name) === "-" ? UNKNOWN_TARGET : name, runContext));
  return { operands: "text...", recognise };
}

export const KUBERNETES: BuiltInSpecs = {
  "kubectl|oc": {
    is: "reader",
    grammar: "pflag",
    // Only global options belong here: before the subcommand, any other takes the next word, even -A.
    ignore: `-n|--namespace= --context= --cluster= --user= -s|--server= --as= --as-group= --request-timeout= -v|--v=
      --as-uid= --token= --insecure-skip-tls-verify --tls-server-name= --disable-compression --warnings-as-errors`,
    options: { ...EFFECTS, "-h|--help": "help" },
    subcommands: {
      ...Object.fromEntries(CHANGES.split(" ").map((verb) => [verb, CHANGE])),
      get: { ...QUERY, options: { ...EFFECTS, "-f|--filename=": "read" }, ignore: `${QUERY.ignore} --raw=` },
      describe: { ...QUERY, options: { ...EFFECTS, "-f|--filename=": "read" } },
      logs: QUERY,
      top: QUERY,
      events: QUERY,
      explain: QUERY,
      version: QUERY,
      wait: QUERY,
      "cluster-info": QUERY,
      "api-resources": QUERY,
      "api-versions": QUERY,
      options: QUERY,
      plugin: { subcommands: { list: QUERY } },
      auth: { subcommands: { "can-i": QUERY, whoami: QUERY } },
      rollout: { subcommands: { status: QUERY, history: QUERY, restart: CHANGE, undo: CHANGE } },
      config: {
        subcommands: {
          view: { is: "reader", ignore: "--minify -o|--output= --template=" },
          "current-context": QUERY,
          "get-contexts": QUERY,
          "get-clusters": QUERY,
          "get-users": QUERY,
          "use-context|use": { operands: "text" },
          "set-context": { ignore: "--current", operands: "text" },
        },
      },
      exec: { ignore: EXEC, operands: "text remote-command" },
      run: {
        ignore: `${EXEC} --image= --rm --restart= --env= --command -l|--labels= --port= --overrides= -o|--output=
          --attach --privileged --image-pull-policy= --annotations=`,
        options: { "--dry-run=?": "dry-run" },
        operands: "text remote-command",
      },
      debug: {
        ignore: `${EXEC} --image= --target= --copy-to= --profile= --env= --share-processes`,
        operands: "text remote-command",
      },
    },
    recognise: inTurn(distrustsDashes, recogniseKubectl),
  },
  kubectx: choosing(choosesContext),
  kubens: choosing(choosesNamespace),
};
