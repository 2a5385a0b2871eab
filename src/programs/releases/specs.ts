import { publisher } from "../spec/common";
import type { BuiltInSpec, BuiltInSpecs } from "../spec/invocation";
import { copiesToRegistry, does, skipsPublishing } from "./recognisers";

const PUBLISHES = publisher();

/** A program of which only the subcommands that publish are described. */
function publishingBy(verbs: string, spec = PUBLISHES): BuiltInSpec {
  return { subcommands: { [verbs]: spec } };
}

/** It publishes only with one of these options, and is a dry run or a local step without. */
function publishingWith(options: string, ignore = ""): BuiltInSpec {
  return {
    ...publisher(`${options} ${ignore}`),
    publishes: false,
    when: { [options]: { publishes: true } },
  };
}

function nodeRelease(ignore: string, dryRun: string): BuiltInSpec {
  return { ...publisher(ignore, dryRun), recognise: does("npm publish", "git push") };
}

const GORELEASER: BuiltInSpec = {
  ...publisher(
    "--clean --rm-dist --verbose --debug --auto-snapshot --draft --fail-fast -f|--config= --skip= -p|--parallelism=",
    "--snapshot --skip-publish -v|--version -h",
  ),
  grammar: "pflag",
  recognise: skipsPublishing,
};

const DART_PUB = publishingBy(
  "publish|lish",
  publisher("-f|--force --skip-validation -C|--directory=", "-n|--dry-run"),
);

/** Tools that exist to release, and package managers of which nothing else is described. */
export const RELEASE_TOOLS: BuiltInSpecs = {
  "semantic-release": {
    ...nodeRelease(
      "--ci --no-ci --debug -b|--branches= -e|--extends= -p|--plugins=",
      "-d|--dry-run --noop -v|--version -h",
    ),
    // The Python program of the same name.
    subcommands: { "changelog|generate-config": {} },
  },
  "release-it": nodeRelease(
    "--ci -V|--verbose -i|--increment= -c|--config= --preRelease=? --only-version --no-npm --no-git --no-increment",
    "-d|--dry-run --release-version --changelog -v|--version -h",
  ),
  np: nodeRelease(
    "--yolo --any-branch --no-cleanup --no-tests --no-2fa --tag= --branch=",
    "--preview|--dry-run --version",
  ),
  "gh-pages": {
    ...publisher("-d|--dist= -b|--branch= -m|--message= -t|--dotfiles -a|--add", "-n|--no-push -V|--version -h"),
    recognise: does("git push"),
  },
  changeset: publishingBy("publish", { ...PUBLISHES, recognise: does("npm publish") }),
  bumpp: publisher("-y|--yes -a|--all -r|--recursive --no-commit --no-tag", "--no-push -v|--version -h"),
  "release-please": publishingBy("github-release|release-pr|manifest-release|manifest-pr", publisher("", "--dry-run")),
  "release-plz": publishingBy("release|release-pr", publisher("--allow-dirty --no-verify", "--dry-run")),
  auto: publishingBy("shipit|release|canary|next|latest", publisher("", "-d|--dry-run")),
  nx: {
    subcommands: {
      release: {
        ...publisher("--first-release -y|--yes --verbose -p|--projects= -g|--groups=", "-d|--dry-run --skip-publish"),
        subcommands: { "version|v|changelog|c|plan|pl|plan:check": {} },
      },
    },
  },
  rush: publishingBy("publish", publishingWith("-p|--publish")),
  jsr: publishingBy("publish", publisher("--allow-dirty --allow-slow-types --token=", "--dry-run")),
  "vsce|ovsx": publishingBy("publish|unpublish"),
  "pkg-pr-new|wasm-pack|electron-forge|quarto": publishingBy("publish"),
  goreleaser: {
    ...GORELEASER,
    operands: undefined,
    subcommands: {
      "release|r|publish|continue": GORELEASER,
      "build|b|check|c|init|i|healthcheck|hc|jsonschema|schema|completion|help|changelog": {},
    },
  },
  jreleaser: publishingBy("full-release|release|deploy|publish|upload|announce", publisher("", "--dry-run")),

  twine: publishingBy("upload|register"),
  "anaconda|conan|luarocks|cabal|stack": publishingBy("upload"),
  maturin: publishingBy("publish|upload"),
  nuget: publishingBy("push|delete"),
  pod: { subcommands: { trunk: publishingBy("push|delete|deprecate"), repo: publishingBy("push") } },
  "dart|flutter": { subcommands: { pub: DART_PUB } },
  "ansible-galaxy": { subcommands: { collection: publishingBy("publish") } },
  buf: publishingBy("push"),
  skopeo: {
    subcommands: { "copy|sync": { ...publisher("", "--dry-run"), recognise: copiesToRegistry }, delete: PUBLISHES },
  },
  "crane|oras": publishingBy("push|copy|cp|tag|attach|delete"),
  buildah: publishingBy("push"),

  mkdocs: publishingBy("gh-deploy", { ...PUBLISHES, recognise: does("git push") }),
  mike: publishingBy("deploy|delete|alias|retitle|set-default", {
    ...publishingWith("-p|--push"),
    recognise: does("git push"),
  }),
  "ghp-import": { ...publishingWith("-p|--push", "-n -f -o -m= -b= -r= -c="), recognise: does("git push") },
  docusaurus: publishingBy("deploy", { ...PUBLISHES, recognise: does("git push") }),
};
