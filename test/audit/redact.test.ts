import { describe, expect, test } from "vitest";
import { sanitise } from "../../src/audit/redact/redact";

const clean = (text) => sanitise(text, 4000).text;
const TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";

// Each § is a secret: it goes in as one and must come out as the marker, with the rest untouched.
test.each([
  "GITHUB_TOKEN=§ gh pr list",
  "export AWS_SECRET_ACCESS_KEY='§'; aws s3 ls",
  'DB_PASSWORD="§" npm test',
  "PGPASSWORD=§ psql",
  "MYSQL_PWD=§ mysql",
  "DB_PASS=§ STRIPE_KEY=§ SECRET_KEY_BASE=§ rails s",
  "APIKEY=§ ./deploy",
  "deploy --token § --region eu",
  "deploy --api-key=§",
  "deploy --client-secret '§'",
  "deploy -password §",
  "curl -H 'Authorization: Bearer §' https://example.com",
  'curl -H "authorization: Basic §" https://example.com',
  'curl -H "Authorization: §" https://example.com',
  "curl -H 'Proxy-Authorization: token §' example.com",
  "curl -H 'X-Api-Key: §' example.com",
  "curl -H PRIVATE-TOKEN:§ example.com",
  "curl -H 'Cookie: §' example.com",
  "curl --cookie § example.com",
  "curl --oauth2-bearer § example.com",
  `curl -d '{"user":"a","password":"§"}' example.com`,
  String.raw`curl -d "{\"token\": \"§\"}" example.com`,
  "curl -d 'user=a&password=§&next=b' example.com",
  "curl 'https://example.com/a?access_token=§&page=2'",
  "https://example.com/a?page=2&key=§",
  "https://example.com/a?X-Amz-Signature=§",
  "git clone https://§@example.com/a.git",
  "curl -X POST https://hooks.slack.com/services/§",
  "mysql -u root -p§ shop",
  "sshpass -p § ssh host",
  "docker login -u a -p § example.com",
  "redis-cli -h db -a § ping",
  "echo § | docker login --password-stdin",
  "gh auth login --with-token <<< §",
  "gh secret set DEPLOY --body '§'",
  "aws configure set aws_secret_access_key §",
  "npm config set //example.com/:_authToken §",
  "echo '//example.com/:_authToken=§' > .npmrc",
  "openssl enc -aes256 -pass §",
  `python -c "connect(password='§')"`,
  "bash -c 'API_TOKEN=§ ./deploy'",
  "deploy --token \\\n  § --region eu",
  "deploy --token\t§",
  'deploy "--token" §',
  ": ${API_TOKEN:=§}",
  'echo "${DB_PASSWORD:-§}"',
  'deploy --token "${GIVEN:-§}"',
  "P=§; mysql -p$P",
  'curl -H "Authorization: Basic $(echo -n § | base64)" example.com',
  "curl -b § example.com",
  "curl -sSLb '§' example.com",
  "curl -U § example.com",
  "curl example.com/?a=1&key=§",
  "twine upload -u me -p § dist/*",
  "python -m twine upload -p§ dist/*",
  "sqlcmd -S db -U sa -P §",
  "docker exec db /opt/mssql-tools/bin/sqlcmd -P '§'",
  "unzip -P § a.zip",
  "zip -rP § a.zip src",
  "7z a -p§ a.7z src",
  "sshpass -p § ssh -p 22 host",
  "ldapsearch -x -w § -b dc=a",
  "ssh-keygen -f id -N §",
  "keytool -list -storepass §",
  "openssl rsa -passin § -in a.pem",
  "security add-generic-password -a me -w §",
  "mosquitto_pub -u me -P § -t a",
  "GH_PAT=§ ./release",
  "API_TOKEN_STAGING=§ DB_PW=§ SSHPASS=§ ./release",
  "TOKEN+=§",
  "docker run -e DB_PASSWORD=§ --env=API_KEY=§ app",
  "mvn -Dsonar.token=§ -DapiKey=§ verify",
  "terraform apply -var 'db_password=§'",
  "vault login §",
  "vault login -method=userpass username=me password=§",
  "vault operator unseal §",
  "vault kv put kv/app dsn=§",
  "cargo login §",
  "wandb login §",
  "snyk auth §",
  "./gradlew sonar -Dsonar.login=§",
  "export STRIPE_SK=§",
  "htpasswd -bc users me §",
  "redis-cli AUTH §",
  "rabbitmqctl add_user me §",
  "sqlplus me/§@db",
  "poetry config pypi-token.pypi §",
  "ngrok config add-authtoken §",
  "nmcli dev wifi connect home password §",
  "kubectl create secret generic a --from-literal=§",
  "fly secrets set DSN=§",
  "aws secretsmanager put-secret-value --secret-string §",
  "aws ssm put-parameter --name a --value §",
  "printf '%s' § | base64 | wrangler secret put A",
  "echo § | sudo -S ls",
  "echo § > ~/.vault-token",
  `psql -c "CREATE ROLE me LOGIN PASSWORD '§'"`,
  `mysql -e "ALTER USER me IDENTIFIED WITH mysql_native_password BY '§'"`,
  `mysql -e 'CREATE USER me IDENTIFIED BY "§"'`,
  `run 'Server=db;Pwd=§;Database=shop'`,
  `node -e "process.env['API_KEY'] = '§'"`,
  String.raw`ssh host "bash -c 'twine upload -p \"§\"'"`,
  "bash <<EOF\nunzip -P § a.zip\nEOF",
  "for a in b; do x=$(vault login §); done",
  "echo `echo \\`unzip -P § a\\``",
  "ls # was: twine upload -p §",
  "fi; unzip -P § a.zip (",
])("redacts %s", (template) => {
  expect(clean(template.replaceAll("§", "hunter2Xyz99"))).toBe(template.replaceAll("§", "[REDACTED]"));
});

test.each([
  ["git clone https://dev:hunter2@example.com/a.git", "git clone https://[REDACTED]@example.com/a.git"],
  ["psql postgres://dev:p@ss#1@db/shop", "psql postgres://[REDACTED]@db/shop"],
  ["git clone https://dev:a/b+c@example.com/a.git", "git clone https://[REDACTED]@example.com/a.git"],
  ["docker run -e 'DB_PASSWORD=two words' app", "docker run -e 'DB_PASSWORD=[REDACTED]' app"],
  [`deploy --token one'two'"$X"`, `deploy --token [REDACTED]'[REDACTED]'"$X"`],
  ["TOKEN=hunter22; ./open hunter22", "TOKEN=[REDACTED]; ./open [REDACTED]"],
  ["PASSWORD=test npm test", "PASSWORD=[REDACTED] npm test"],
  ["echo Cookie: a; git push", "echo Cookie: a; git push"],
  ["curl -su dev:hunter2 example.com", "curl -su [REDACTED] example.com"],
  ["curl --user 'dev:two words' example.com", "curl --user '[REDACTED]' example.com"],
  ["PASSWORD='two words' run", "PASSWORD='[REDACTED]' run"],
  ["PASSWORD='$ecret' run", "PASSWORD='[REDACTED]' run"],
  ["PASSWORD=two\\ words run", "PASSWORD=[REDACTED] run"],
  ["curl a -H Authorization:Bearer\\ hunter2", "curl a -H Authorization:Bearer\\ [REDACTED]"],
  ["PASSWORD='left open", "PASSWORD='[REDACTED]"],
  [
    `echo '-----BEGIN RSA PRIVATE KEY-----\n${TAIL}\n-----END RSA PRIVATE KEY-----'`,
    "echo '-----BEGIN RSA PRIVATE KEY-----[REDACTED]-----END RSA PRIVATE KEY-----'",
  ],
  ...["ghp_", "github_pat_", "glpat-", "sk-ant-", "sk_live_", "xoxb-", "npm_", "hf_", "AIza"].map((start) => [
    `use ${start}${TAIL} now`,
    "use [REDACTED] now",
  ]),
  [`use AKIA${"ABCDEFGH".repeat(2)} now`, "use [REDACTED] now"],
  [`use eyJ${TAIL}.eyJ${TAIL}.${TAIL} now`, "use [REDACTED] now"],
])("redacts %j", (text, expected) => expect(clean(text)).toBe(expected));

test.each([
  "git log --author=dev --grep token",
  "sort --key=2 -k 3 notes.txt",
  "git clone ssh://git@example.com/a.git",
  "git clone git@example.com:a/b.git",
  "curl http://localhost:3000/users/a@example.com",
  "npm install https://example.com/@scope/a.tgz",
  "git push -u origin main:main",
  "mkdir -p src/login && cp -p a b",
  "docker run -p 80:80 -u 1000:1000 mysql",
  'curl -H "Authorization: Bearer $TOKEN" example.com',
  'GH_TOKEN="${TOKEN}" gh pr list',
  "TOKEN=$(git push) true",
  'TOKEN="$(gh auth token)" ./deploy',
  "docker login --password-stdin example.com",
  "deploy --token-file secrets/a TOKEN_FILE=b --max-tokens 100",
  "grep -rn password src/auth/token.ts",
  "git checkout task-force-is-a-long-branch-name",
  "git commit -m 'auth: renew the token early'",
  "cat src/auth.ts:12",
  "mysql -p shop",
  "npx jest --passWithNoTests src",
  "pytest tests/test_auth.py::test_token_is_renewed",
  "kubectl get secret shop -o name",
  "gh auth login --with-token",
  "SSH_AUTH_SOCK=/tmp/a PATH=/bin git fetch",
  "bash -c 'TOKEN=$(gh auth token) ./deploy'",
  ': "${API_TOKEN:?is not set}"',
  "echo $((1 << 4))\ngit push",
  "cat <<< word\ngit push",
  "bash <<EOF\ngit push\nEOF",
])("keeps %j", (text) => expect(sanitise(text, 4000)).toMatchObject({ text, altered: [] }));

// Each § is a file's contents.
test.each([
  "cat > a.txt <<EOF\n§\nEOF\ngit push",
  "cat <<'END' | tee a.txt\n§\nEND",
  'cat <<"TWO WORDS" > a.txt\n§\nTWO WORDS\nls',
  "cat <<-EOF > a.txt\n§\n\tEOF\nls",
  "cat <<\\EOF > a.txt\n§\nEOF\nls",
  "cat <<EOF \\\n  > a.txt\n§\nEOF\nls",
  "cat <<A > a; cat <<B > b\n§\nA\n§\nB\nls",
  "bash -c 'cat > a <<EOF\n§\nEOF' && ls",
  "bash <<OUTER\ncat > a <<INNER\n§\nINNER\nOUTER",
  "cat > run.sh <<EOF\n§\nEOF",
  "cat > sh <<EOF\n§\nEOF",
  "python3 - <<PY\n§\nPY",
  "git commit -m \"$(cat <<'EOF'\n§\nEOF\n)\"",
  "cat > a.txt <<NEVER_CLOSED\n§",
])("leaves out the heredoc bodies of %j", (template) => {
  const { text, altered } = sanitise(template.replaceAll("§", "line one\nEOF is not here\nx << y"), 4000);
  expect(text).toBe(template.replaceAll("§", "[heredoc omitted]"));
  expect(altered).toEqual(["heredoc"]);
});

describe("a long command", () => {
  test("is cut and marked", () => {
    expect(sanitise("echo one two three", 10)).toMatchObject({
      text: "echo one …[cut: 9 more characters]",
      altered: ["cut"],
    });
  });

  test("reads a word that is longer than a function's arguments may be", () => {
    const command = `echo "${"a-".repeat(100_000)}" | docker login`;
    expect(sanitise(command, command.length).text).toBe('echo "[REDACTED]" | docker login');
  });

  test("keeps what follows a huge heredoc", () => {
    expect(clean(`cat > a <<EOF\n${"line\n".repeat(200_000)}EOF\ngit push`)).toMatch(/EOF\ngit push$/);
  });

  test.each([
    `use ghp_${TAIL} now`,
    `git clone https://dev:${TAIL}@example.com`,
    `https://dev:${TAIL}@example.com`,
    `PASSWORD="a1B2 ${TAIL} a1B2" run`,
    `curl -u a1B2:${TAIL} b`,
  ])("leaves no part of a secret wherever %s is cut", (text) => {
    for (let limit = 1; limit <= text.length; limit++) expect(sanitise(text, limit).text).not.toContain("a1B");
  });
});

test("a secret found in the command is taken out of a clause that lacks its context", () => {
  const { secrets } = sanitise("echo hunter2 | docker login --password-stdin", 4000);
  expect(sanitise("echo hunter2", 500, secrets).text).toBe("echo [REDACTED]");
});
