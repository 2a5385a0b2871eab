import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { invoked } from "../outline";

const project = scratchProject();
const lines = (table) => table.trim().split(/\n */);

function stance(command, options) {
  const { publishes, rehearses } = invoked(command, project, options);
  return [publishes && "publishes", rehearses && "rehearses"].filter(Boolean).join();
}

test.each(
  lines(`
  npm publish --provenance --tag next
  npm publish --dry-run=false
  npm publish --dry-run --no-dry-run
  npm publish --tag --dry-run
  npm unpublish a@1
  npm deprecate a@1 old --dry-run
  npm dist-tag add a@1 latest
  npm dist-tags rm a next
  npm owner add me a
  npm access set status=public a
  NPM.cmd publish
  pnpm -r publish
  pnpm stage publish
  pnpm deprecate a old
  pnpm dist-tag add a@1
  yarn publish --dry-run
  yarn npm tag add a@1 next
  yarn tag add a@1 next
  yarn workspace a npm publish
  bun publish
  deno publish
  jsr publish
  lerna publish from-git
  lerna version patch --yes
  changeset publish --dry-run
  yarn changeset publish
  nx release
  nx release publish
  rush publish --apply --publish
  release-it --ci
  np patch
  vsce publish
  twine upload a
  python3 -m twine upload a
  python setup.py sdist upload
  uv publish
  poetry publish --build
  maturin upload a
  cargo +nightly publish
  cargo yank --version 1.0.0
  cargo owner --add me
  cargo release patch -x
  cargo ws publish
  gem push a.gem
  gem yank a -v 1
  rake release
  rake build 'release[origin]'
  ./gradlew :lib:publish
  gradle clean pub
  gradlew.bat publishAllPublicationsToGitHubRepository
  gradle publishToMavenLocal publishPlugins
  gradle closeAndReleaseSonatypeStagingRepository
  mvn -B -pl core clean deploy
  ./mvnw release:prepare release:perform
  mvn -DdryRun=true deploy
  mvn deploy:deploy-file -Dfile=a
  mvn org.apache.maven.plugins:maven-deploy-plugin:3.1.1:deploy
  mvn compile jib:build
  sbt 'clean; +publishSigned'
  lein deploy clojars
  mix hex.publish --yes
  dotnet nuget push a.nupkg
  pod trunk push
  skopeo copy dir:a docker://example.com/a
  crane push a.tar example.com/a
  flutter pub publish -f
  goreleaser
  goreleaser release --clean --skip=sign
  goreleaser release --snapshot=false
  mkdocs gh-deploy --force
  mike deploy -p 1.0`),
)("%s publishes", (command) => expect(stance(command)).toBe("publishes"));

test.each(
  lines(`
  npm publish --provenance --dry-run
  npm publish --help
  npm --dry-run publish
  cargo build --help
  npm unpublish a --force --dry-run
  npm deprecate --help
  pnpm publish --no-git-checks --dry-run
  yarn npm publish --dry-run
  bun publish --dry-run
  deno publish --allow-dirty --dry-run
  lerna publish --help
  nx release --first-release -d
  semantic-release --no-ci -d
  np --preview
  twine upload --help
  uv publish --dry-run
  poetry publish --build --dry-run
  cargo publish --allow-dirty -n
  cargo yank --help
  gem push --help
  rake -n release
  rake -T release
  ./gradlew publish -m
  mvn release:prepare -DdryRun=true
  mix hex.publish --dry-run
  dart pub publish --dry-run
  goreleaser release --snapshot --clean
  goreleaser --skip=validate,publish
  mkdocs gh-deploy --help`),
)("%s only rehearses", (command) => expect(stance(command)).toBe("rehearses"));

test.each(
  lines(`
  npm pack
  npm dist-tag ls
  npm owner ls a
  npm run publish
  npm install release-it
  lerna version --no-push
  nx release version
  rush publish
  twine check a
  python3 -m twine upload --help
  python setup.py sdist
  cargo release patch
  cargo run a --help
  pnpm test --help
  npm run a --dry-run
  cargo owner --list
  gem owner a
  rake build
  gradle publishToMavenLocal
  gradle publishLibPublicationToMavenLocal
  gradle assembleRelease
  gradle build -x publish
  gradle help --task publish
  mvn -P deploy install
  mvn -pl deploy test
  mvn release:clean
  mvn jib:dockerBuild
  sbt publishLocal
  dotnet publish -c Release
  goreleaser build
  goreleaser check
  mkdocs build
  skopeo copy docker://example.com/a dir:a
  mike deploy 1.0`),
)("%s does not publish", (command) => expect(stance(command)).toBe(""));

test("a policy keeps its own spec of a program that has a built-in one too, which still says what publishes", () => {
  const specs = { gradle: { subcommands: { tasks: { is: "reader" } } }, npm: { is: "plumbing" } };
  expect(invoked("gradle tasks", project, { specs }).role).toBe("reader");
  expect(stance("gradle publish", { specs })).toBe("publishes");
  expect(invoked("npm install", project, { specs }).role).toBe("foreign");
});
