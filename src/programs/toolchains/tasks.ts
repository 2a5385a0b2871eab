// Build tools that take a list of tasks. Their build files are programs, so a task is known by its name alone.
import { publishesBy, rehearsesMavenRelease } from "../releases/recognisers";
import { inTurn } from "../spec/amend";
import { publisher } from "../spec/common";
import type { BuiltInSpecs } from "../spec/invocation";

/** A phase, `prefix:goal`, or a plugin's full coordinates and then its goal. */
const MAVEN_GOAL = new RegExp(
  `^(?:deploy|site-deploy)$|(?:^|[:-])(?:${[
    "(?:deploy|site)~(?:deploy|deploy-file|stage-deploy)",
    "release~(?:perform|prepare|prepare-with-pom|stage|branch)",
    "nexus-staging~(?:deploy|deploy-staged|release|promote|rc-release)",
    "(?:central-publishing|scm-publish)~publish(?:-scm)?",
    "jreleaser~(?:full-release|release|deploy|publish|upload)",
    "(?:docker|dockerfile|k8s)~push|jib~build|scm~(?:checkin|tag|branch)|gpg~sign-and-deploy-file",
  ]
    .join("|")
    .replaceAll("~", String.raw`(?:(?:-maven)?-plugin)?:(?:\d[^:]*:)?`)})(?:@.*)?$`,
);

/** Gradle takes the start of a name for it too, and a project's path before it. */
const GRADLE_TASK = new RegExp(
  `(?:^|:)(?:${[
    "pub|publ|publi|publis|publish(?!.*(?:MavenLocal|ToLocal))\\w*|uploadArchives|release|(?:closeAnd)?[rR]elease\\w*Repositor\\w+",
    "artifactory(?:Publish|Deploy)|bintray(?:Upload|Publish)|jib|dockerPush\\w*|gitPublishPush|githubRelease",
    "jreleaser(?:FullRelease|Release|Deploy|Publish|Upload)",
  ].join("|")})$`,
);

export const TASK_BUILDERS: BuiltInSpecs = {
  "mvn|mvnw|mvnd": {
    ignore: `-v|--version -B|--batch-mode -q|--quiet -X|--debug -e|--errors -o|--offline -U|--update-snapshots -N -am -amd
      -ntp|--no-transfer-progress -fae -ff -fn -D|--define= -P|--activate-profiles= -pl|--projects= -rf|--resume-from=
      -T|--threads= -s|--settings= -gs|--global-settings= -l|--log-file=`,
    options: { "-f|--file=": "project", "-h|--help": "help" },
    loads: ["jvm.config", "extensions.xml", "maven.config", "maven.properties", "maven-user.properties"].map(
      (name) => `.mvn/${name}`,
    ),
    when: { "0 --version": { is: "reader" }, "-l|-s|-gs|-D": { is: "foreign" } },
    recognise: inTurn(publishesBy(MAVEN_GOAL), rehearsesMavenRelease),
  },
  "gradle|gradlew": {
    ignore: `-x|--exclude-task= --task= --tests= -p|--project-dir= -P|--project-prop= -D|--system-prop= -I|--init-script=
      --console= --max-workers= -q|--quiet -i|--info -d|--debug -s|--stacktrace --no-daemon --offline --parallel --scan
      --continue --rerun-tasks --build-cache --no-build-cache --no-configuration-cache`,
    // Even these start a daemon that reads the project's settings.
    options: { "-m|--dry-run -h|--help": "dry-run" },
    recognise: publishesBy(GRADLE_TASK),
  },
  "sbt|sbtn": {
    recognise: publishesBy(/(?:^|[\s;+/])(?:publish|publishSigned|release|ci-release|sona\w*Release)(?:$|[\s;])/),
  },
  lein: { recognise: publishesBy(/^(?:deploy|release),?$/) },
  rake: {
    ignore: "-t|--trace=? -f|--rakefile= -C|--directory= -q|--quiet -v|--verbose",
    options: { "-n|--dry-run -T|--tasks -D|--describe -P|--prereqs -W|--where -h|--help": "dry-run" },
    recognise: publishesBy(/^(?:(?:gem:)?release(?::(?:rubygem_push|source_control_push))?|gem:push)(?:\[.*\])?$/),
  },
  mix: {
    ignore: "--version",
    loads: ["mix.exs"],
    when: { "0 --version": { is: "reader" } },
    subcommands: { "hex.publish": publisher("--yes --replace", "--dry-run"), "hex.retire": publisher() },
  },
};
