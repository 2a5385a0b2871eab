import { describe, expect, test } from "vitest";
import { showWord } from "../../../src/model/word";
import { invoke } from "../../../src/programs/invoke";
import { scratchProject } from "../../support/scratch";
import { cases, runContextIn, wordsOf } from "../outline";

const project = scratchProject({
  ".env": "",
  "site/index.html": "",
  "app.yaml": "kind: Pod\nmetadata:\n  namespace: shop\n",
  "compose.yaml": "services:\n  web:\n    image: $IMAGE\n    env_file:\n      - path: web.env\n",
  "infra/.terraform/environment": "blue",
  "other.json": '{\n  "contexts": [{"name": "json", "context": {"cluster": "far"}}],\n  "current-context": "json"\n}',
  "~/.kube/config": `contexts:
- context:
    cluster: "arn:aws:eks:eu-west-1:1:cluster/main"
    namespace: web
  name: usual
- context: {cluster: small}
  name: test
current-context: usual
`.replaceAll("\n", "\r\n"),
  "~/.docker/config.json": { currentContext: "desktop" },
  "~/.config/gcloud/active_config": "work",
  "~/.config/gcloud/configurations/config_work": "[core]\nproject = shop\n",
  "~/.azure/azureProfile.json": `\uFEFF${JSON.stringify({
    subscriptions: [
      { id: "1", name: "Shop Test", isDefault: false },
      { id: "2", name: "Shop", isDefault: true },
    ],
  })}`,
});

/** `NAME=value COMMAND → ACCESS: TARGETS`. Without the colon, only the access is compared. */
function accesses(table: string): void {
  const rows = table.trim().split("\n");
  test.each(rows.map((row) => row.trim().split(" → ")))("%s", (line, expected) => {
    const [start = "", name = "", value] = /^(\w+)=(\S+) /.exec(line) ?? [];
    const { access, targets } = invoke(
      wordsOf(line.slice(start.length)),
      runContextIn(project, { env: { [name]: value } }),
    );
    expect(showWord(access) + (expected.includes(":") ? `: ${targets.map(showWord).join(", ")}` : "")).toBe(expected);
  });
}

describe("what a verb does", () =>
  accesses(`
    kubectl get secrets -o name → read
    kubectl get pods,secret -ojson → secret
    kubectl config view --raw → secret
    kubectl create token default → secret
    kubectl --kubeconfig other.json get pods → local
    kubectl apply -f app.yaml --dry-run=client → local
    kubectl apply -f app.yaml --dry-run=none → change
    kubectl port-forward web 80 → local
    kubectl exec web -- ls → change
    kubectl rollout undo deploy/web → change
    kubectl $X pods → <verb>
    helm template web chart -f values.yaml → read
    helm template web chart --post-renderer ./x → local
    helm get manifest web → secret
    helm get notes web → read
    helm del web → change
    terraform plan -var a=1 → read
    terraform output vpc_id → read
    terraform output -raw db_password → secret
    terraform show -json → secret
    terraform init → local
    terraform state rm a.b → change
    terraform import a.b id → change
    aws --region eu-west-1 ec2 describe-instances --instance-ids a b → read
    aws ec2 --unknown describe-instances terminate-instances → change
    aws ssm get-parameter --name a → read
    aws ssm get-parameters-by-path --path / --with-decryption → secret
    aws ecr get-login-password → secret
    aws lightsail get-bucket-access-keys --bucket-name b → secret
    aws lightsail get-relational-database-master-user-password → secret
    aws iam get-login-profile → read
    aws sts get-session-token → secret
    aws sts get-caller-identity → read
    aws iam get-account-password-policy → read
    aws configure get aws_secret_access_key → secret
    aws s3 ls --endpoint-url https://a.example → local
    aws s3 cp s3://b/k - → read
    aws s3 sync site s3://b → change
    aws s3 sync site s3://b --dryrun → local
    aws lambda invoke --function-name f out → change
    gcloud kms import-jobs list → read
    aws sso login → local
    gcloud beta run services describe web --region x → read
    gcloud run deploy list → change
    gcloud scheduler jobs run describe → change
    gcloud auth print-access-token → secret
    gcloud config set project a → local
    gcloud container clusters get-credentials a → local
    gsutil -m ls gs://b → read
    gsutil rb gs://b → change
    az webapp show -n list → read
    az vm delete --ids a list → change
    az keyvault secret list --vault-name v → read
    az account get-access-token → secret
    az webapp config appsettings list -n a → secret
    az aks get-credentials -n a → local
    az rest -m put -u https://a.example → change
    docker ps → read
    docker compose down → change`));

describe("what it does it to", () =>
  accesses(`
    kubectl delete pod a → change: usual, arn:aws:eks:eu-west-1:1:cluster/main, web
    kubectl delete pod a --context=test -nshop → change: test, small, shop
    kubectl --context test apply -f app.yaml → change: test, small, shop
    kubectl --context test delete ns/a → change: test, small, a
    kubectl --context test delete pods --all -A → change: test, small, <target>
    kubectl --context $X delete pod a → change: $X
    KUBECONFIG=other.json kubectl delete pod a → change: json, far, other.json
    HELM_KUBECONTEXT=test helm uninstall a → change: test, small
    terraform -chdir=infra apply -var-file=eu.tfvars → change: blue, eu.tfvars, infra
    TF_WORKSPACE=green terraform apply -var env=live → change: green, live
    AWS_PROFILE=a aws s3 rb s3://b --prof b → change: b
    AWS_DEFAULT_PROFILE=a aws s3 rb s3://b → change: a
    gcloud app deploy → change: work, shop
    CLOUDSDK_CORE_PROJECT=a gcloud app deploy → change: a
    az group delete -n web → change: Shop, web
    az vm start --subscription 1 -g web → change: 1, Shop Test, web
    docker rm a → change: desktop
    DOCKER_HOST=ssh://far docker rm a → change: ssh://far`));

describe("local files", () =>
  cases(
    project,
    `
    aws s3 cp .env s3://b/k → foreign; read .env
    aws s3 cp s3://b/a.txt site → foreign; write site/a.txt
    aws s3 sync . s3://b --exclude .env --exclude '*.log' → foreign; sweep . -/.env -*.log
    aws s3 cp --recursive . s3://b --exclude '*' --include '*.html' → foreign; sweep . +*.html
    aws s3api get-object --bucket b --key k out → foreign; write out
    aws ssm put-parameter --value file://.env → foreign; read .env
    aws-vault exec prod -- aws s3 ls → foreign; env AWS_VAULT prod; command aws s3 ls
    gcloud storage cp -r site gs://b → foreign; sweep site
    az storage blob upload -f .env → foreign; read .env
    kubectl config view -o jsonpath-file=.env → reader; read .env
    kubectl create secret generic a --from-file=key=.env → foreign; read .env
    kubectl cp site web:/srv → foreign; sweep site
    helm template a --set-file key=.env → foreign; read .env
    terraform fmt -write=false → reader
    terraform fmt -check -check=false a.tf → foreign; may-read a.tf; write a.tf
    terraform fmt -check → reader
    docker cp .env web:/srv → foreign; read .env
    docker compose config → reader; read ROOT/web.env; read ROOT/.env
    docker compose config --services → reader`,
  ));
