import { does } from "../releases/recognisers";
import { distrustsDashes, inTurn } from "../spec/amend";
import { CHANGE, publisher } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { heedsOwnOptions, runsPackage, skipsWord } from "./runners";
import {
  bumpsVersion,
  installs,
  installsAndTests,
  packs,
  publishes,
  runsConcurrently,
  runsInEveryWorkspace,
  runsInWorkspace,
  runsMatchingScripts,
  runsOwnScript,
  runsScript,
  runsScriptByName,
  setsScripts,
} from "./scripts";
import { BUN_FILES, NPM_FILES, PNPM_FILES, YARN_FILES } from "./settings";

/** Closed: nearly every setting is also an option, and some name a program or a folder to write in. */
const QUERY_OPTIONS = `--json -l|--long -p|--parseable -a|--all --depth= --omit= --include= -P|--prod|--production
  -D|--dev --no-optional --audit-level= --package-lock-only --link --unicode --no-color --color=? --searchlimit=
  --no-unicode --install-links --before= --no-package-lock --package-lock --no-description --description --searchopts=
  --searchexclude= --prefer-online --include-attestations --only-projects --exclude-peers`;

const QUERY: BuiltInSpec = { is: "reader", ignore: QUERY_OPTIONS, operands: "text..." };
const LOCATION: BuiltInSpec = { is: "reader", prints: "path" };
const AUDIT: BuiltInSpec = { is: "reader", ignore: QUERY_OPTIONS };
const CONFIG: BuiltInSpec = { subcommands: { get: QUERY, "list|ls": { ...QUERY, ignore: "--json -l|--long" } } };
const LISTS: BuiltInSpec = { subcommands: { "ls|list": QUERY } };
const DRY_RUN = { "--dry-run": "dry-run" } as const;

/** What changes a package in the registry, short of a new version. npm ignores --dry-run for most of these. */
const AMENDS: BuiltInSpec = { ...CHANGE, publishes: true };
const TAGS: BuiltInSpec = { subcommands: { "ls|list|l|sl": QUERY, "add|a|set|s|rm|r|del|d|remove": AMENDS } };
const REGISTRY_COMMANDS: BuiltInSpecs = {
  "deprecate|dep|depr|depre|deprec|depreca|deprecat|undeprecate": AMENDS,
  "dist-tag|dist-tags": TAGS,
  "owner|author": TAGS,
  access: { subcommands: { "list|get": QUERY, "set|grant|revoke|public|restricted": AMENDS } },
  "stage|stag": {
    subcommands: {
      publish: { ...AMENDS, options: DRY_RUN, recognise: inTurn(publishes, does("npm publish")) },
      approve: { ...AMENDS, recognise: does("npm publish") },
    },
  },
};
const VERSION = { "0 --version|--help": { is: "reader" } } as const;

const PUBLISH_OPTIONS = `--tag= --access= --otp= --dry-run --provenance --no-provenance --no-git-checks --publish-branch=
  --report-summary --tolerate-republish`;
const PUBLISH: BuiltInSpec = { ...AMENDS, ignore: PUBLISH_OPTIONS, options: DRY_RUN, recognise: publishes };
const INSTALL_OPTIONS = "-D|--save-dev -E|--save-exact -f|--force --omit= --include=";

const NPM_OPTIONS = `-w|--workspace= -ws|--workspaces --include-workspace-root -g|--global -s|--silent -q|--quiet
  --loglevel= --registry= --if-present --ignore-scripts --offline --prefer-offline --no-fund --no-audit --json
  -L|--location= --verbose -v|--version -h|--help`;

/** The verbs that package managers share, and one's own. */
function verbs(own: string): string[] {
  return `install add uninstall remove update link unlink patch ${own}`.split(" ");
}

const NPX: BuiltInSpec = {
  ignore: `${NPM_OPTIONS} -y|--yes --no --no-install -p|--package= --ignore-existing --cache= --prefix= --bun`,
  options: { "-c|--call=": "shell" },
  operands: "command",
  recognise: runsPackage,
};

/** The subcommands of pnpm, yarn and bun, each of which takes its program's options again. */
function managerCommands(shared: Pick<BuiltInSpec, "ignore" | "options">): BuiltInSpecs {
  const command = (spec: BuiltInSpec): BuiltInSpec => ({
    ...spec,
    ignore: `${shared.ignore} ${spec.ignore ?? ""}`,
    options: { ...shared.options, ...spec.options },
  });
  const query = command(QUERY);
  const runner = command({ ...NPX, ignore: "-p|--package= -q|--quiet -c|--shell-mode --allow-build=", options: {} });
  return {
    "run|run-script": command({ ...CHANGE, optionsFirst: true, when: { 0: { is: "reader" } }, recognise: runsScript }),
    "install|i|ci": command({ ...CHANGE, ignore: INSTALL_OPTIONS, recognise: installs }),
    add: command({ ...CHANGE, ignore: INSTALL_OPTIONS }),
    "remove|rm|uninstall": command(CHANGE),
    // Where `publish` is a script's name, --help goes to that script.
    publish: command({ ...PUBLISH, options: { "--dry-run -h|--help": "dry-run" } }),
    pack: command({ ...CHANGE, recognise: packs }),
    version: command({ ...CHANGE, recognise: bumpsVersion }),
    exec: runner,
    "dlx|x": runner,
    "info|view": query,
    outdated: command({ ...QUERY, ignore: `${QUERY_OPTIONS} --format= --compatible` }),
    why: query,
    help: query,
    audit: command(AUDIT),
  };
}

const PNPM = {
  ignore: `-F|--filter|--filter-prod= -r|--recursive -w|--workspace-root -g|--global -s|--silent --reporter= --loglevel=
    --if-present --parallel --stream --sequential --no-bail --ignore-scripts --workspace-concurrency= --registry=
    --package= -c|--shell-mode --aggregate-output --resume-from= --test-pattern= --changed-files-ignore-pattern=
    --fail-if-no-match -v|--version -h|--help`,
  options: { "-C|--dir|--prefix=": "chdir", "-h|--help": "help" },
} as const;

const YARN = {
  ignore: `-s|--silent --verbose --non-interactive --offline --ignore-scripts --registry= --no-progress -T|--top-level
    --require= -v|--version -h|--help`,
  options: { "--cwd=": "chdir" },
} as const;

const BUN = {
  ignore: `-F|--filter= --workspaces -b|--bun --silent --if-present --ignore-scripts --watch --hot -g|--global
    -v|--version -h|--help`,
  options: { "--cwd=": "chdir", "--env-file=": "may-read" },
} as const;

const IN_EVERY_WORKSPACE: BuiltInSpec = {
  ignore: "-F|--filter|--scope|--include=",
  operands: "text...",
  recognise: runsInEveryWorkspace,
};

/** npm's queries are checked against the `--help` of npm 11. */
export const NODE_PACKAGES: BuiltInSpecs = {
  npm: {
    is: "reader",
    ignore: `${NPM_OPTIONS} ${PUBLISH_OPTIONS}`,
    loads: NPM_FILES,
    options: {
      "-h|--help|--usage": "help",
      "-C|--prefix=": "chdir",
      "--userconfig= --globalconfig= --cache= --script-shell=": "foreign",
    },
    // npm takes any unambiguous abbreviation of a command.
    subcommands: {
      "run|run-script|rum|urn|ur|run-|run-s|run-sc|run-scr|run-scri|run-scrip|runScript": {
        ...CHANGE,
        when: { 0: { is: "reader" } },
        recognise: runsScript,
      },
      "test|t|ts|tst|tes": { ...CHANGE, recognise: runsOwnScript },
      start: { ...CHANGE, recognise: runsOwnScript },
      "stop|sto": { ...CHANGE, recognise: runsOwnScript },
      "restart|res|rest|resta|restar": { ...CHANGE, recognise: runsOwnScript },
      "install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall": {
        ...CHANGE,
        ignore: INSTALL_OPTIONS,
        options: DRY_RUN,
        recognise: installs,
      },
      "ci|clean-install|ic|install-clean": { ...CHANGE, ignore: INSTALL_OPTIONS, recognise: installs },
      "install-test|it|install-ci-test|cit|sit|clean-install-test": { ...CHANGE, recognise: installsAndTests },
      "uninstall|un|uni|unin|unins|uninst|uninsta|uninstal|remove|rem|remo|remov|rm|r|unlink|unl|unli|unlin": {
        ...CHANGE,
        options: DRY_RUN,
      },
      "update|u|up|upd|upda|updat|upgrade|upg|upgr|upgra|upgrad|udpate|ud|udp|udpa|udpat": {
        ...CHANGE,
        options: DRY_RUN,
      },
      "publish|pu|pub|publ|publi|publis": PUBLISH,
      "unpublish|unp|unpu|unpub|unpubl|unpubli|unpublis": { ...AMENDS, ignore: "-f|--force", options: DRY_RUN },
      ...REGISTRY_COMMANDS,
      "pack|pa|pac": { ...CHANGE, recognise: packs },
      "version|vers|versi|versio|veri|veris|veriso|verison": {
        ...CHANGE,
        ignore: "-m|--message= --preid=",
        when: { 0: { is: "reader" } },
        recognise: bumpsVersion,
      },
      // Only npx reads -p as --package.
      "exec|x|exe": { ...NPX, ignore: `${NPX.ignore} --package= -p|--parseable` },
      "explore|explo|explor": { operands: "text shell" },
      "ls|list|ll|la": QUERY,
      "view|v|info|show": QUERY,
      "search|s|se|find": QUERY,
      "explain|why": QUERY,
      outdated: QUERY,
      query: QUERY,
      get: QUERY,
      help: QUERY,
      "help-search": QUERY,
      whoami: QUERY,
      ping: QUERY,
      fund: AUDIT,
      sbom: { ...AUDIT, ignore: "--sbom-format= --omit=" },
      audit: AUDIT,
      root: LOCATION,
      prefix: LOCATION,
      "config|c": CONFIG,
      cache: LISTS,
      pkg: { subcommands: { get: QUERY, set: { ...CHANGE, recognise: setsScripts } } },
    },
    packageVerbs: verbs("install-test install-t install-te install-tes lin ln edit edi ed"),
    recognise: inTurn(distrustsDashes, skipsWord, heedsOwnOptions),
  },
  "npx|pnpx|bunx": { ...NPX, when: VERSION, loads: NPM_FILES },
  pnpm: {
    ...PNPM,
    loads: PNPM_FILES,
    optionsFirst: true,
    when: VERSION,
    subcommands: {
      ...managerCommands(PNPM),
      "update|up|upgrade": { ...PNPM, ...CHANGE },
      // Its options go to the script.
      "test|t|tst": { ...PNPM, ...CHANGE, options: { ...PNPM.options, "-h|--help": "text" }, recognise: runsOwnScript },
      ...REGISTRY_COMMANDS,
      "list|ls|ll|la": { ...PNPM, ...QUERY, ignore: `${PNPM.ignore} ${QUERY_OPTIONS}` },
      "config|c": CONFIG,
      licenses: LISTS,
      root: { ...LOCATION, ignore: "-g|--global" },
      "install-test|it": { ...PNPM, ...CHANGE, recognise: installsAndTests },
      unpublish: { ...AMENDS, recognise: does("npm unpublish") },
    },
    packageVerbs: verbs("install-test un uni up upgrade ln dislink patch-commit patch-remove edit"),
    recognise: inTurn(runsScriptByName, distrustsDashes, skipsWord),
  },
  "yarn|yarnpkg": {
    ...YARN,
    loads: YARN_FILES,
    optionsFirst: true,
    when: VERSION,
    subcommands: {
      ...managerCommands(YARN),
      // Yarn 1 has no dry run, and ignores the option.
      publish: {
        ...PUBLISH,
        ignore: `${YARN.ignore} ${PUBLISH_OPTIONS}`,
        options: { ...YARN.options, "-h|--help": "dry-run" },
      },
      tag: TAGS,
      owner: TAGS,
      list: { ...QUERY, ignore: `${QUERY_OPTIONS} --pattern=` },
      config: CONFIG,
      licenses: LISTS,
      npm: {
        subcommands: {
          publish: { ...PUBLISH, options: { "-n|--dry-run -h|--help": "dry-run" } },
          tag: TAGS,
          info: QUERY,
          audit: { is: "reader", ignore: "--json -A|--all -R|--recursive --severity= --environment=" },
        },
      },
      workspace: { ...CHANGE, optionsFirst: true, recognise: runsInWorkspace },
      workspaces: {
        subcommands: {
          "list|info": QUERY,
          "foreach|run": { ...IN_EVERY_WORKSPACE, ignore: "--include|--filter= --exclude= --from= -j|--jobs=" },
        },
      },
    },
    packageVerbs: verbs("up upgrade upgrade-interactive upgradeInteractive unplug patch-commit"),
    recognise: runsScriptByName,
  },
  bun: {
    ...BUN,
    loads: BUN_FILES,
    options: { ...BUN.options, "-e|--eval= -p|--print=": "code" },
    optionsFirst: true,
    when: VERSION,
    subcommands: {
      ...managerCommands(BUN),
      exec: { operands: "shell" },
      test: CHANGE,
      build: CHANGE,
      pm: LISTS,
    },
    packageVerbs: verbs("a r up patch-commit"),
    recognise: runsScriptByName,
  },
  "npm-run-all|npm-run-all2|run-s|run-p": {
    ignore: "--max-parallel=",
    operands: "text...",
    recognise: runsMatchingScripts,
  },
  "concurrently|conc": {
    ignore: `-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m|--max-processes= -t|--timestamp-format=
      --restart-tries= --restart-after= --hide= --kill-signal=`,
    operands: "text...",
    recognise: runsConcurrently,
  },
  "cross-env": { operands: "env... command" },
  "dotenv|env-cmd": {
    ignore: "-c=? -v= -o|--override --no-expand --no-override --silent -p=",
    options: { "-e|-f|--file=": "may-read" },
    operands: "command",
  },
  "cross-env-shell": { operands: "env... shell" },
  turbo: IN_EVERY_WORKSPACE,
  lerna: {
    subcommands: {
      run: IN_EVERY_WORKSPACE,
      publish: { ...publisher("-y|--yes --conventional-commits", "--dry-run"), recognise: does("npm publish") },
      version: {
        ...publisher("-y|--yes --conventional-commits --no-push --no-git-tag-version -m|--message=", "--dry-run"),
        when: { "--no-push|--no-git-tag-version": { publishes: false } },
        recognise: does("git push"),
      },
    },
  },
};
