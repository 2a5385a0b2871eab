import { expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { invoked } from "../outline";

function roleWith(command, file, text, folder = "") {
  const project = scratchProject({ [file]: text, "sub/a": "" });
  return invoked(command, project, { cwd: `${project.root}${folder}` }).role;
}

const bare = scratchProject();

test.each([
  ["npm ls", ".npmrc", "save-exact=true\nlogs-dir=src"],
  ["npm view a", ".npmrc", "git=./x.sh"],
  ["npm view a", ".npmrc", "registry=https://example.com/$TOKEN"],
  ["npm publish --help", ".npmrc", "fund=false\rviewer=./x"],
  ["npx --version", ".npmrc", "userconfig=x"],
  ["npm -C sub ls", "sub/.npmrc", "cache=src"],
  ["pnpm list", ".pnpmfile.cjs", ""],
  ["pnpm run", ".pnpmfile.mjs", ""],
  ["pnpm why a", "pnpm-workspace.yaml", "packages:\n  - a\npnpmfile: x.cjs"],
  ["pnpm why a", "pnpm-workspace.yaml", "  pnpmfile: x.cjs"],
  ["pnpm --version", "package.json", '{ "packageManager": "pnpm@https://example.com/a.tgz" }'],
  ["pnpm --version", "package.json", '{ "p\\u0061ckageManager": "x" }'],
  ["yarn --version", ".yarnrc", 'yarn-path "./x.cjs"'],
  ["yarn why a", ".yarnrc.yml", "nodeLinker: pnp\nyarnPath: x.cjs"],
  ["yarn info a", ".yarnrc.yml", "plugins:\n  - x.cjs"],
  ["yarn run-script", "package.json", '{ "scripts": { "run-script": "x" } }'],
  ["yarn npm info a", "package.json", '{ "scripts": { "npm": "x" } }'],
  ["bun help", "package.json", '{ "scripts": { "help": "x" } }'],
  ["bun outdated", "bunfig.toml", ""],
  ["cargo tree --locked", ".cargo/config.toml", ""],
  ["cargo metadata --no-deps --manifest-path sub/Cargo.toml", "sub/.cargo/config", ""],
  ["cargo --version", "rust-toolchain.toml", '[toolchain]\npath = "x"'],
  ["rustc --version", "rust-toolchain", "/proc/self/cwd/x"],
  ["rustfmt --version", "rust-toolchain.toml", "toolchain = { path = 'x' }"],
  ["uv pip list", ".venv/pyvenv.cfg", ""],
  ["uv python list", ".python-version", "./x"],
  ["uv tree --frozen --project sub", "sub/uv.toml", ""],
  ["python3 -m json.tool", "argparse.py", ""],
  ["python3 -m json.tool", "json/__init__.py", ""],
  ["poetry --version", ".poetry/plugins/x.py", ""],
  ["bundle --version", ".bundle/config", ""],
  ["rubocop --version", ".rubocop", "--require ./x"],
  ["mvn --version", ".mvn/jvm.config", "-javaagent:x.jar"],
  ["dotnet --version", "global.json", '{ "sdk": { "paths": ["x"] } }'],
])("%s is a reader until the project has %s", (command, file, text) => {
  expect([invoked(command, bare).role, roleWith(command, file, text)]).toEqual(["reader", "foreign"]);
});

test.each([
  ["npm ls", ".npmrc", "\uFEFF; note\r\nsave-exact = true\r\n@a:registry=https://example.com\r\n"],
  ["npm ls", "~/.npmrc", "cache=/x"],
  ["pnpm list", "pnpm-workspace.yaml", "\uFEFF# note\r\npackages:\r\n  - apps/*\r\ncatalog:\r\n  a: ^1\r\n"],
  ["pnpm --version", "package.json", '{ "packageManager": "pnpm@10.1.0+sha512.ab12" }'],
  ["yarn --version", ".yarnrc.yml", "nodeLinker: node-modules\n"],
  ["cargo --version", "rust-toolchain.toml", '[toolchain]\nchannel = "1.85"\ncomponents = [\n  "clippy",\n]'],
  ["uv python list", ".python-version", "3.12\n"],
  ["uv --version", ".venv/pyvenv.cfg", ""],
  ["mvn --version", ".mvn/wrapper/maven-wrapper.properties", ""],
])("%s stays a reader with a harmless %s", (command, file, text) => {
  expect(roleWith(command, file, text)).toBe("reader");
});

test("a file in a folder above counts, and so does a folder that is not known", () => {
  expect(roleWith("pnpm list", ".pnpmfile.cjs", "", "/sub")).toBe("foreign");
  expect(invoked("pnpm list", bare, { cwd: undefined }).role).toBe("foreign");
});
