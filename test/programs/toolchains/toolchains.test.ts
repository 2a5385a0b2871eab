import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

const project = scratchProject({
  "src/a.ts": "",
  "locked/Cargo.toml": "",
  "locked/Cargo.lock": "",
  "new/Cargo.toml": "",
});

describe("compilers", () =>
  cases(
    project,
    `
    go version → reader
    go env GOMODCACHE → reader; prints path
    go env -w A=b → foreign
    go list -m -json all → reader
    go list -mod=mod ./... → foreign
    go list -export ./... → foreign
    go list -toolexec evil → foreign; shell evil "$@" <…>
    go doc -all fmt → reader
    go vet ./... → foreign
    go vet -vettool=evil ./... → foreign; shell evil "$@" <…>
    go vet -fix ./... → foreign; write ./…
    go fix ./... → foreign; write ./…
    go fix -diff ./... → foreign
    go install -toolexec evil → foreign; shell evil "$@" <…>
    go list -C src ./... → reader; chdir src
    cargo --explain E0308 → reader
    cargo tree --locked --charset ascii --workspace --exclude a → reader
    go test $X → foreign
    go mod tidy → foreign
    go fmt ./... → foreign; write ./…
    gcc -E -I include .env -o out → foreign; may-read .env
    gcc --version → reader
    cargo --version → reader
    cargo -C locked tree -d → reader; chdir locked
    cargo -C new tree → foreign; chdir new
    cargo -C new metadata --no-deps → reader; chdir new
    cargo +nightly version → reader
    cargo +/tmp/evil version → foreign
    cargo --config a=b tree → foreign
    cargo fmt → foreign; write ./…
    cargo fmt -- --check → foreign
    tsc --version → reader
    tsc --noEmit → foreign
    java -version → reader
    terraform -chdir=infra state list → reader; chdir infra
    terraform apply → foreign`,
  ));

describe("formatters", () =>
  cases(
    project,
    `
    gofmt -l -s src → reader; read src
    gofmt -l -w src → foreign; read src; write src/…
    prettier --check . → foreign
    prettier --write 'src/**/*.ts' src/a.ts → foreign; write src/…; write src/a.ts
    eslint --ext .ts --fix → foreign; write ./…
    eslint --fix-dry-run src → foreign
    biome check --write src → foreign; write src/…
    black -l 100 a.py → foreign; write a.py
    black --check . → foreign
    black - → foreign
    black --version → reader
    ruff check --fix src → foreign; write src/…
    ruff format --diff → foreign`,
  ));
