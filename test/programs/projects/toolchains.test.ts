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
    docker build --push=false . → foreign
    docker builder build -o type=registry . → foreign; = docker push
    docker buildx --builder b f --set '*.output=type=registry' → foreign; = docker push
    docker bake --set app.push=true → foreign; = docker push
    docker buildx imagetools create -t a b → foreign; = docker push
    docker buildx imagetools inspect a → reader
    docker manifest push a → foreign; = docker push
    docker plugin push a → foreign; = docker push
    docker compose publish a → foreign; = docker push
    docker compose alpha publish a → foreign; = docker push
    docker-compose -f a.yml push → foreign; = docker push
    docker-compose build --push → foreign; = docker push
    docker compose build --push → foreign; = docker push
    docker-compose run push → foreign
    docker push a → foreign
    nerdctl push a → foreign; = docker push
    podman manifest push a → foreign; = podman push; = docker push
    podman info --runtime ./evil → foreign
    docker --tlscacert ca.pem stack list → reader
    docker compose --parallel 2 stats → reader
    docker compose exec --no-tty app git push → foreign; remote-command git push
    docker run -c 2 --ip 10.0.0.2 image git push → foreign; remote-command git push
    kubectl get pods -A -n $X → reader
    kubectl logs a --tail -1 → reader
    kubectl --all-namespaces events delete --all → foreign
    kubectl get pods --kuberc x → foreign
    kubectl get pods -L -o --kubeconfig=x → foreign
    kubectl get pods -L -- --kubeconfig=x → foreign
    kubectl get pod/a secret/b -o yaml → foreign
    kubectl get pod secret-store -o yaml → reader
    kubectl get --raw=/api/v1/secrets → foreign
    kubectl debug a -it --image b -- git push → foreign; remote-command git push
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
