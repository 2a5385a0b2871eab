import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

const project = scratchProject();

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
    docker image push a → foreign; = docker push a; publishes
    docker container rm -f a → foreign; = docker rm -f a
    docker buildx build --push . → foreign; = docker push; publishes
    docker build --push=false . → foreign
    docker builder build -o type=registry . → foreign; = docker push; publishes
    docker buildx --builder b f --set '*.output=type=registry' → foreign; = docker push; publishes
    docker bake --set app.push=true → foreign; = docker push; publishes
    docker buildx imagetools create -t a b → foreign; = docker push; publishes
    docker buildx imagetools inspect a → reader
    docker manifest push a → foreign; = docker push; publishes
    docker plugin push a → foreign; = docker push; publishes
    docker compose publish a → foreign; = docker push; publishes
    docker compose alpha publish a → foreign; = docker push; publishes
    docker-compose -f a.yml push → foreign; = docker push; publishes
    docker-compose build --push → foreign; = docker push; publishes
    docker compose build --push → foreign; = docker push; publishes
    docker-compose run push → foreign
    docker push a → foreign; publishes
    nerdctl push a → foreign; = docker push; publishes
    podman manifest push a → foreign; = podman push; = docker push; publishes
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
    kubectl config use-context a → foreign; note kubernetes context a
    kubectl exec -it pod -c app -- git push -f → foreign; remote-command git push -f
    helm -n a get values b → reader
    helm upgrade a b → foreign`,
  ));
