import { runsAfterDashes, runsPackage } from "../node/runners";
import { CHANGE } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";

const RUN: BuiltInSpec = { operands: "command" };
const VERSION = "-V|--version -h|--help";

function query(ignore = ""): BuiltInSpec {
  return { is: "reader", ignore, operands: "text..." };
}

const PIP_QUERY = query(`-o|--outdated -u|--uptodate -e|--editable -l|--local --user --all --format= --exclude=
  --not-required --exclude-editable -f|--files --depth= --system`);

const PIP_QUERIES: BuiltInSpecs = { list: PIP_QUERY, show: PIP_QUERY, freeze: PIP_QUERY, check: PIP_QUERY };

const UV_RUN = `--with|-w= --with-editable= --with-requirements= --from= -p|--python= --extra= --group= --no-group=
  --only-group= --package= --env-file= --index= --index-url= --extra-index-url= --default-index= --all-extras
  --all-groups --all-packages --dev --no-dev --frozen --locked --no-sync --no-project --isolated --active --exact
  --refresh --reinstall -U|--upgrade -m|--module -s|--script`;

const UV_GLOBAL = `${VERSION} -q|--quiet -v|--verbose --offline -n|--no-cache --no-progress --no-config --native-tls
  --color= --project=`;

const UV_TOOL: BuiltInSpec = { ignore: `${UV_GLOBAL} ${UV_RUN}`, operands: "command", recognise: runsPackage };

const BREW_QUERY = query("--json=? --formula --cask --versions --installed --tree -1 -v|--verbose");

export const PACKAGE_MANAGERS: BuiltInSpecs = {
  "pip|pip3": {
    is: "reader",
    ignore: `${VERSION} -q|--quiet -v|--verbose --no-color --disable-pip-version-check`,
    subcommands: {
      ...PIP_QUERIES,
      help: query(),
      inspect: PIP_QUERY,
      index: { subcommands: { versions: query() } },
      config: { subcommands: { list: query(), get: query() } },
      cache: { subcommands: { dir: query(), info: query(), list: query() } },
      install: { ignore: "-r|--requirement= -e|--editable= -U|--upgrade -i|--index-url=", operands: "text..." },
    },
  },
  uv: {
    is: "reader",
    ignore: UV_GLOBAL,
    options: { "--directory=": "chdir" },
    subcommands: {
      run: { ...RUN, ignore: UV_RUN },
      tool: { subcommands: { run: UV_TOOL, list: query() } },
      pip: { subcommands: { ...PIP_QUERIES, tree: PIP_QUERY } },
      python: { subcommands: { list: query("--only-installed"), find: query(), dir: query() } },
      // Without one of these it may rewrite the lockfile.
      tree: {
        ignore: "--frozen --locked -d|--depth= --package= --invert",
        when: { "--frozen|--locked": { is: "reader" } },
      },
      publish: CHANGE,
    },
  },
  uvx: UV_TOOL,
  pipx: { is: "reader", ignore: VERSION, subcommands: { run: { ...UV_TOOL, ignore: "--spec= --python= --no-cache" } } },
  "poetry|pdm|hatch|pipenv|rye|flit": {
    is: "reader",
    ignore: `${VERSION} -q|--quiet -v|--verbose -n|--no-interaction --no-ansi -P|--project=`,
    options: { "-C|--directory=": "chdir" },
    subcommands: { run: RUN, publish: CHANGE },
  },
  "conda|mamba|micromamba": {
    is: "reader",
    ignore: `${VERSION} -n|--name= -p|--prefix=`,
    subcommands: {
      run: { ...RUN, ignore: "--no-capture-output --live-stream", options: { "--cwd=": "chdir" } },
      list: query("--json"),
      info: query("--json -e|--envs"),
      env: { subcommands: { list: query("--json") } },
    },
  },
  twine: { subcommands: { upload: CHANGE } },
  "bundle|bundler": {
    ignore: "-v|--version",
    when: { "--version": { is: "reader" } },
    subcommands: { "exec|e|ex|exe": { ...RUN, ignore: "--keep-file-descriptors --gemfile=" } },
  },
  gem: {
    is: "reader",
    ignore: "-v|--version",
    subcommands: { "push|pus": CHANGE, list: query("-l|--local -i|--installed"), info: query(), which: query() },
  },
  "mise|rtx": {
    ignore: `${VERSION} -q|--quiet -y|--yes -E|--env= -j|--jobs=`,
    options: { "-C|--cd=": "chdir" },
    when: { "--version": { is: "reader" } },
    subcommands: {
      "exec|x": {
        ignore: "--raw",
        options: { "-c|--command=": "shell" },
        operands: "text...",
        recognise: runsAfterDashes,
      },
      "run|r": {},
      "ls|list": query("-c|--current -i|--installed -J|--json"),
      which: query(),
      where: query(),
    },
  },
  direnv: { subcommands: { exec: { operands: "text command" }, version: query() } },
  "asdf|pyenv|rbenv|nodenv": { subcommands: { exec: RUN, which: query(), versions: query(), current: query() } },
  brew: {
    is: "reader",
    ignore: "-v|--version",
    subcommands: { "list|ls": BREW_QUERY, info: BREW_QUERY, search: BREW_QUERY, deps: BREW_QUERY, leaves: BREW_QUERY },
  },
};
