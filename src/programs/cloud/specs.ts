import { formats, unless } from "../formatters/rewrites";
import { distrustsDashes } from "../spec/amend";
import { CHANGE, query } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { recogniseDocker, runsEntrypoint } from "./docker";
import { showsSecrets } from "./kubectl";

const QUERY: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };
const REMOVE: BuiltInSpec = { ignore: "-f|--force -v|--volumes", operands: "text..." };
const INSPECTS: BuiltInSpecs = { "ls|list": QUERY, inspect: QUERY };

const EXEC_OPTIONS = `-i|--interactive -t|--tty -T|--no-TTY|--no-tty -d|--detach -e|--env= --env-file= -u|--user=
  -w|--workdir= --privileged --detach-keys= --index=`;

const EXEC: BuiltInSpec = { optionsFirst: true, ignore: EXEC_OPTIONS, operands: "text remote-command" };

const RUN: BuiltInSpec = {
  ...EXEC,
  ignore: `${EXEC_OPTIONS} --rm --init --read-only --no-deps --service-ports --build --remove-orphans -q|--quiet
    -P|--publish-all --name= -v|--volume= --mount= --tmpfs= --volumes-from= -p|--publish= --expose= --network|--net=
    --network-alias= --link= --add-host= --dns= -h|--hostname= -l|--label= --platform= --pull= --entrypoint= --restart=
    -m|--memory= --memory-swap= --cpus= --cpuset-cpus= --gpus= --shm-size= --ulimit= --device= --cap-add= --cap-drop=
    --security-opt= --group-add= --userns= --pid= --ipc= --runtime= --sysctl= --log-driver= --log-opt= --stop-timeout=
    --stop-signal= --health-cmd= --health-interval= --health-timeout= --health-retries= --pids-limit= -a|--attach=
    --health-start-period= --health-start-interval= --no-healthcheck -c|--cpu-shares= --cpu-period= --cpu-quota=
    --memory-reservation= --oom-kill-disable --oom-score-adj= --cgroupns= --cgroup-parent= --uts= --ip= --ip6=
    --mac-address= --dns-search= --dns-option= --domainname= --annotation= --label-file= --storage-opt= --cidfile=
    --sig-proxy --use-aliases --quiet-pull --quiet-build --env-from-file=`,
  recognise: runsEntrypoint,
};

const BUILD: BuiltInSpec = { ...CHANGE, ignore: "-t|--tag= -f|--file= --build-arg= --push -o|--output= --set=" };

const COMPOSE: BuiltInSpec = {
  optionsFirst: true,
  ignore: `-f|--file= -p|--project-name= --project-directory= --env-file= --profile= --progress= --ansi= --parallel=
    --compatibility --all-resources --dry-run`,
  subcommands: {
    exec: EXEC,
    run: RUN,
    ps: QUERY,
    logs: QUERY,
    ls: QUERY,
    images: QUERY,
    top: QUERY,
    port: QUERY,
    events: QUERY,
    stats: QUERY,
    volumes: QUERY,
    version: QUERY,
    config: { ...QUERY, options: { "-o|--output=": "write", "--lock-image-digests": "foreign" } },
    down: { ignore: "-v|--volumes --remove-orphans --rmi= -t|--timeout=", operands: "text..." },
    push: CHANGE,
    build: BUILD,
    alpha: { subcommands: { publish: CHANGE } },
  },
};

const CONTAINER_COMMANDS: BuiltInSpecs = {
  exec: EXEC,
  run: RUN,
  "rm|remove": REMOVE,
  inspect: QUERY,
  logs: QUERY,
  top: QUERY,
  port: QUERY,
  stats: QUERY,
  diff: QUERY,
};

/** A kubeconfig may name a program to run for credentials, and a kuberc may add any option. */
const KUBE_EFFECTS = {
  "--kubeconfig= --kuberc= --cache-dir= --profile= --profile-output= --log-file= --log-dir= --output-directory=":
    "foreign",
} as const;

const KUBE_QUERY: BuiltInSpec = {
  ...QUERY,
  ignore: "* -A|--all-namespaces -o|--output= -l|--selector= -c|--container=",
  options: KUBE_EFFECTS,
};

const KUBE_EXEC = "-i|--stdin -t|--tty -q|--quiet -c|--container= --pod-running-timeout=";

const HELM_QUERY: BuiltInSpec = {
  is: "reader",
  ignore: "-A|--all-namespaces -a|--all -o|--output= --revision= --max= --filter= --short --versions --version=",
  operands: "text...",
};

export const CLOUD: BuiltInSpecs = {
  "docker|podman|nerdctl": {
    is: "reader",
    optionsFirst: true,
    ignore: `-H|--host= -c|--context= -l|--log-level= -D|--debug --tls --tlsverify --tlscacert= --tlscert= --tlskey=
      -v|--version -h|--help`,
    // Its folder holds the plugins that docker runs.
    options: { "--config=": "foreign" },
    subcommands: {
      ...CONTAINER_COMMANDS,
      ps: QUERY,
      images: QUERY,
      history: QUERY,
      events: QUERY,
      info: QUERY,
      version: QUERY,
      search: QUERY,
      push: CHANGE,
      rmi: REMOVE,
      build: BUILD,
      bake: BUILD,
      compose: COMPOSE,
      container: { subcommands: { ...CONTAINER_COMMANDS, "ls|list|ps": QUERY } },
      image: { subcommands: { ...INSPECTS, history: QUERY, push: CHANGE, build: BUILD, "rm|remove": REMOVE } },
      "buildx|builder": {
        ignore: "--builder=",
        subcommands: {
          "build|b": BUILD,
          "bake|f": BUILD,
          ls: QUERY,
          version: QUERY,
          imagetools: { subcommands: { inspect: QUERY } },
        },
      },
      system: { subcommands: { df: QUERY, info: QUERY, events: QUERY } },
      context: { subcommands: { ...INSPECTS, show: QUERY } },
      service: { subcommands: { ...INSPECTS, ps: QUERY, logs: QUERY } },
      stack: { subcommands: { "ls|list": QUERY, ps: QUERY, services: QUERY } },
      node: { subcommands: INSPECTS },
      network: { subcommands: INSPECTS },
      volume: { subcommands: INSPECTS },
      plugin: { subcommands: INSPECTS },
      manifest: { subcommands: { inspect: QUERY } },
    },
    recognise: recogniseDocker,
  },
  "docker-compose|podman-compose": { ...COMPOSE, recognise: recogniseDocker },
  "kubectl|oc": {
    is: "reader",
    // Only global options belong here: before the subcommand, any other takes the next word, even -A.
    ignore: `-n|--namespace= --context= --cluster= --user= -s|--server= --as= --as-group= --request-timeout= -v|--v=
      --as-uid= --token= --insecure-skip-tls-verify -h|--help`,
    options: KUBE_EFFECTS,
    subcommands: {
      get: { ...KUBE_QUERY, recognise: showsSecrets },
      describe: KUBE_QUERY,
      logs: KUBE_QUERY,
      top: KUBE_QUERY,
      events: KUBE_QUERY,
      explain: KUBE_QUERY,
      version: KUBE_QUERY,
      wait: KUBE_QUERY,
      "cluster-info": KUBE_QUERY,
      "api-resources": KUBE_QUERY,
      "api-versions": KUBE_QUERY,
      auth: { subcommands: { "can-i": KUBE_QUERY, whoami: KUBE_QUERY } },
      rollout: { subcommands: { status: KUBE_QUERY, history: KUBE_QUERY } },
      config: {
        subcommands: {
          view: { is: "reader", ignore: "--minify -o|--output=" },
          "current-context": KUBE_QUERY,
          "get-contexts": KUBE_QUERY,
          "get-clusters": KUBE_QUERY,
          "get-users": KUBE_QUERY,
        },
      },
      exec: { ignore: KUBE_EXEC, operands: "text remote-command" },
      run: {
        ignore: `${KUBE_EXEC} --image= --rm --restart= --env= --command -l|--labels= --port= --overrides=
          -o|--output= --dry-run=? --attach --privileged --image-pull-policy= --annotations=`,
        operands: "text remote-command",
      },
      debug: {
        ignore: `${KUBE_EXEC} --image= --target= --copy-to= --profile= --env= --share-processes`,
        operands: "text remote-command",
      },
    },
    recognise: distrustsDashes,
  },
  helm: {
    ignore: "-n|--namespace= --kube-context= --debug",
    subcommands: {
      "list|ls": HELM_QUERY,
      status: HELM_QUERY,
      history: HELM_QUERY,
      get: HELM_QUERY,
      search: HELM_QUERY,
      version: HELM_QUERY,
      repo: { subcommands: { "list|ls": HELM_QUERY } },
    },
  },
  "terraform|tofu": {
    is: "reader",
    optionsFirst: true,
    ignore: "-version|--version|-v -help|--help",
    options: { "-chdir=": "chdir" },
    subcommands: {
      version: query("-json"),
      output: query("-json -raw -no-color"),
      state: { subcommands: { list: query() } },
      workspace: { subcommands: { list: query(), show: query() } },
      fmt: { ...CHANGE, ignore: "-check -diff -recursive -write=?", recognise: formats(unless("-check")) },
    },
  },
  aws: { ignore: "--version", when: { "0 --version": { is: "reader" } } },
};
