// Checked against the help of Docker 28.2 and of Compose. buildx, podman and nerdctl are not checked against the programs.
import { CHANGE } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { copiesFiles, printsComposeFiles, recogniseDocker, runsEntrypoint } from "./docker";

const QUERY: BuiltInSpec = { is: "reader", ignore: "*", operands: "text..." };
const REMOVE: BuiltInSpec = { ignore: "-f|--force -v|--volumes", operands: "text..." };
const INSPECTS: BuiltInSpecs = { "ls|list": QUERY, inspect: QUERY };

const EXEC_OPTIONS = `-i|--interactive -t|--tty -T|--no-TTY|--no-tty -d|--detach -e|--env= -u|--user=
  -w|--workdir= --privileged --detach-keys= --index=`;

const EXEC: BuiltInSpec = {
  optionsFirst: true,
  ignore: EXEC_OPTIONS,
  options: { "--env-file=": "read" },
  operands: "text remote-command",
};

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
    --sig-proxy --use-aliases --quiet-pull --quiet-build --env-from-file= --blkio-weight= --blkio-weight-device=
    --cpu-count= --cpu-percent= --cpu-rt-period= --cpu-rt-runtime= --cpuset-mems= --device-cgroup-rule= --device-read-bps=
    --device-read-iops= --device-write-bps= --device-write-iops= --disable-content-trust --io-maxbandwidth= --io-maxiops=
    --isolation= --kernel-memory= --link-local-ip= --memory-swappiness= --use-api-socket --volume-driver=`,
  recognise: runsEntrypoint,
};

const BUILD: BuiltInSpec = { ...CHANGE, ignore: "-t|--tag= -f|--file= --build-arg= --push -o|--output= --set=" };

const COMPOSE: BuiltInSpec = {
  optionsFirst: true,
  ignore: `-f|--file= -p|--project-name= --project-directory= --env-file= --profile= --progress= --ansi= --parallel=
    --compatibility --all-resources`,
  options: { "--dry-run": "dry-run" },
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
    config: {
      ...QUERY,
      options: { "-o|--output=": "write", "--lock-image-digests": "foreign" },
      recognise: printsComposeFiles,
    },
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
  cp: { ...CHANGE, ignore: "-a|--archive -L|--follow-link -q|--quiet", recognise: copiesFiles },
};

export const DOCKER: BuiltInSpecs = {
  "docker|podman|nerdctl": {
    is: "reader",
    optionsFirst: true,
    grammar: "pflag",
    ignore: `-H|--host= -c|--context= -l|--log-level= -D|--debug --tls --tlsverify --tlscacert= --tlscert= --tlskey=
      -v|--version -h`,
    // Its folder holds the plugins that docker runs.
    options: { "--config=": "foreign", "--help": "help" },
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
          du: QUERY,
          version: QUERY,
          imagetools: { subcommands: { inspect: QUERY } },
        },
      },
      system: { subcommands: { df: QUERY, info: QUERY, events: QUERY } },
      context: { subcommands: { ...INSPECTS, show: QUERY, use: CHANGE } },
      service: { subcommands: { ...INSPECTS, ps: QUERY, logs: QUERY } },
      stack: { subcommands: { "ls|list": QUERY, ps: QUERY, services: QUERY } },
      node: { subcommands: INSPECTS },
      secret: { subcommands: INSPECTS },
      config: { subcommands: { "ls|list": QUERY } },
      network: { subcommands: INSPECTS },
      volume: { subcommands: INSPECTS },
      plugin: { subcommands: INSPECTS },
      manifest: { subcommands: { inspect: QUERY } },
    },
    recognise: recogniseDocker,
  },
  "docker-compose|podman-compose": { ...COMPOSE, grammar: "pflag", recognise: recogniseDocker },
};
