import { isSecretName } from "../../audit/redact/secret-name";
import type { Environment } from "../../model/files";
import { matchesWildcard } from "../../model/wildcard";

/** A credential may have any name, so only what locales, terminals and toolchains need goes in. */
const KEPT = `
  PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LC_* TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CI DEBUG
  XDG_*_HOME XDG_*_DIRS SSL_CERT_* SOURCE_DATE_EPOCH GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM
  CC CXX AR LD CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CPATH *_INCLUDE_PATH *LIBRARY_PATH PKG_CONFIG_* CMAKE_*
  SDKROOT DEVELOPER_DIR NODE_ENV NODE_PATH NODE_OPTIONS NVM_* VOLTA_HOME PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR
  PLAYWRIGHT_BROWSERS_PATH PYTHON* VIRTUAL_ENV PYENV_* CONDA_PREFIX CONDA_DEFAULT_ENV MAMBA_ROOT_PREFIX
  GOROOT GOPATH GOBIN GOCACHE GOMODCACHE GOFLAGS GOTOOLCHAIN GOOS GOARCH GOWORK CGO_*
  CARGO_HOME CARGO_TARGET_DIR RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS RUST_* JAVA_HOME M2_HOME GRADLE_USER_HOME
  ANDROID_HOME DOTNET_ROOT GEM_HOME GEM_PATH RBENV_* BUNDLE_PATH BUNDLE_GEMFILE RAILS_ENV PERL5LIB ASDF_* MISE_*_DIR
`
  .trim()
  .split(/\s+/);

const URL_WITH_LOGIN = /:\/\/[^/\s]*@/;

/** The variables that a confined command gets. Those in `wanted` are kept whatever they hold. */
export function confinedEnvironment(env: Environment, wanted: readonly string[]): Environment {
  const isKept = ([name, value = ""]: [string, string | undefined]): boolean => {
    const isIn = (patterns: readonly string[]): boolean => patterns.some((pattern) => matchesWildcard(pattern, name));
    return isIn(wanted) || (isIn(KEPT) && !isSecretName(name) && !URL_WITH_LOGIN.test(value));
  };
  return Object.fromEntries(Object.entries(env).filter(isKept));
}
