// Build tools that take a list of tasks. Their build files are programs, so a task is known by its name alone.
import { publishesBy, rehearsesMavenRelease } from "../releases/recognisers";
import { inTurn } from "../spec/amend";
import { publisher } from "../spec/common";
import type { BuiltInSpecs } from "../spec/invocation";

const MAVEN_GOALS = `deploy site-deploy deploy:deploy deploy:deploy-file site:deploy site:stage-deploy release:perform
  release:prepare release:prepare-with-pom release:stage release:branch nexus-staging:deploy nexus-staging:deploy-staged
  nexus-staging:release nexus-staging:promote nexus-staging:rc-release central-publishing:publish scm-publish:publish-scm
  jreleaser:full-release jreleaser:release jreleaser:deploy jreleaser:publish jreleaser:upload docker:push
  dockerfile:push k8s:push jib:build scm:checkin scm:tag scm:branch gpg:sign-and-deploy-file`;

/** `GROUP:maven-deploy-plugin:VERSION:deploy@ID` is `deploy:deploy`. */
function isMavenUpload(task: string): boolean {
  const parts = task.replace(/@.*$/, "").split(":");
  const plugin = parts.length > 2 ? parts[1]?.replace(/^maven-|(?:-maven)?-plugin$/g, "") : parts.at(-2);
  return MAVEN_GOALS.split(/\s+/).includes(plugin ? `${plugin}:${parts.at(-1)}` : task);
}

const GRADLE_TASKS: readonly RegExp[] = [
  // Gradle takes the start of a name for it too.
  /^(?:pub|publ|publi|publis|publish(?!.*(?:MavenLocal|ToLocal))\w*|uploadArchives)$/,
  /^(?:release|(?:closeAndRelease|release)\w*Repositor\w+|githubRelease|gitPublishPush|jib|dockerPush\w*)$/,
  /^(?:artifactory|bintray|jreleaser)(?:FullRelease|Release|Deploy|Publish|Upload)$/,
];

/** A project's path may stand before the name: `:lib:publish`. */
function isGradleUpload(task: string): boolean {
  return GRADLE_TASKS.some((pattern) => pattern.test(task.slice(task.lastIndexOf(":") + 1)));
}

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
    recognise: inTurn(publishesBy({ test: isMavenUpload }), rehearsesMavenRelease),
  },
  "gradle|gradlew": {
    ignore: `-x|--exclude-task= --task= --tests= -p|--project-dir= -P|--project-prop= -D|--system-prop= -I|--init-script=
      --console= --max-workers= -q|--quiet -i|--info -d|--debug -s|--stacktrace --no-daemon --offline --parallel --scan
      --continue --rerun-tasks --build-cache --no-build-cache --no-configuration-cache`,
    // Even these start a daemon that reads the project's settings.
    options: { "-m|--dry-run -h|--help": "dry-run" },
    recognise: publishesBy({ test: isGradleUpload }),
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
