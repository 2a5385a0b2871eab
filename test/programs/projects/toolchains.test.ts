import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "./outline";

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
    go test $X → foreign
    go mod tidy → foreign
    go fmt ./... → foreign; write ./…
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

describe("containers", () =>
  cases(
    project,
    `
    docker -H tcp://h ps -a → reader
    docker logs -f $X → reader
    docker network ls → reader
    docker --config x info → foreign
    docker compose -f a.yml ps → reader
    docker compose config -o a.yml → reader; write a.yml
    docker compose up → foreign
    docker exec -it -u root app git push -f → foreign; remote-command git push -f
    docker run --rm -v a:b image rm -rf x → foreign; remote-command rm -rf x
    docker run --entrypoint git image push → foreign; remote-command git push
    docker-compose exec -T app git push → foreign; remote-command git push
    docker image push a → foreign; = docker push a
    docker container rm -f a → foreign; = docker rm -f a
    docker buildx build --push . → foreign; = docker push
    kubectl -n delete get pods -o wide → reader
    kubectl --context get delete pod a → foreign
    kubectl get pods --kubeconfig x → foreign
    kubectl cluster-info dump --output-directory=x → foreign
    kubectl get secrets → reader
    kubectl get cm,secret -oyaml → foreign
    kubectl config use-context a → foreign
    kubectl exec -it pod -c app -- git push -f → foreign; remote-command git push -f
    helm -n a get values b → reader
    helm upgrade a b → foreign`,
  ));
