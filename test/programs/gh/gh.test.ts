import { describe, expect, test } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases, outline } from "../outline";

const project = scratchProject({ "q.graphql": "{ a }", "m.graphql": "mutation { mergePullRequest { a } }" });

describe("subcommands", () =>
  cases(
    project,
    `
    gh pr view $X --json title → reader
    gh -R o/r pr ls --search 'merge --web' → reader
    gh pr -R o/r diff 1 → reader
    gh -R $MANY pr view → reader; unknown
    gh pr view -w → foreign
    gh run list -w ci.yml → reader
    gh search code x → reader
    gh auth status → reader
    gh auth status -t → foreign
    gh auth token → foreign
    gh config get -h github.com oauth_token → foreign
    gh pr merge --help → reader; rehearses
    gh pr merge -b --help → foreign; publishes
    gh extension exec --help → foreign
    gh pr create -t x -F body.md → foreign; read body.md
    gh pr review $X --body-file - → foreign
    gh pr comment 1 --delete-last → foreign; as gh pr delete-comment 1
    gh issue develop --list 1 → reader
    gh issue develop --list=false 1 → foreign
    gh pr comment $X -b x → foreign
    gh pr comment 1 $X → foreign; unknown
    gh co 1 → foreign; switch; = gh pr checkout 1
    gh run download 1 → foreign; write ./…
    gh release download -D out → foreign; write out/…
    gh release download -O a.zip → foreign; write a.zip
    gh repo create x --source . --push → foreign; push <branch>; = git push
    gh pr view --json number -q .number → reader; prints number
    gh pr list --json number --jq '.[].number' → reader; prints number
    gh pr view --json headRefOid -q .headRefOid → reader; prints revision
    gh pr view --json title -q .title → reader
    gh pr view --json title -q '.number, .title' → reader`,
  ));

describe("the method and endpoint of gh api", () =>
  cases(
    project,
    `
    gh api '/repos/o/r/pulls?state=all' --paginate → reader; as gh api GET repos/o/r/pulls
    gh api 'https://api.github.com/user#x' → reader; as gh api GET user
    gh api https://example.com/user → foreign; network example.com; as gh api GET https://example.com/user
    gh api repos/$X/pulls → reader; as gh api GET repos/$X/pulls
    gh api $X --jq .a → reader; as gh api GET $X
    gh api repos/$MANY → foreign; unknown; as gh api GET repos/$MANY
    gh api user $X → foreign; unknown
    gh api -X GET search/issues -f q=a → reader; as gh api GET search/issues
    gh api x -f a=b → foreign; as gh api POST x
    gh api x -iFa=@.env → foreign; read .env; as gh api POST x
    gh api x -f a=@.env → foreign; as gh api POST x
    gh api x --input body.json → foreign; read body.json; as gh api POST x
    gh api -XGET x --method=delete → foreign; as gh api DELETE x
    gh api -X=PATCH x → foreign; as gh api PATCH x
    gh api -X $X x → foreign; unknown
    gh api x -H 'X-HTTP-Method-Override: DELETE' → foreign; as gh api DELETE x
    gh api x -f a=b -H 'X-HTTP-Method-Override: GET' → foreign; as gh api POST x
    gh api x -H $X → foreign; unknown
    gh api x -H "Accept: $X" → reader; as gh api GET x
    gh api x --new-option → foreign; unknown; as gh api GET x`,
  ));

describe("rules", () =>
  cases(
    project,
    `
    gh api repos/* → reader; as gh api GET repos/*
    gh api -X DELETE → foreign; as gh api DELETE
    gh api graphql → reader; as gh api QUERY graphql
    gh api → foreign
    gh api * → foreign
    gh api POST → foreign
    gh api POST repos/*/pulls → foreign`,
  ));

test.each([
  ["repos/o/r/pulls/1/reviews", true],
  ["repos/{owner}/{repo}/pulls/$N/reviews", true],
  ["repos/o/r/pulls/1/comments/2/replies", true],
  ["repos/o/r/pulls/1/reviews/2/events", true],
  ["repos/o/r/issues/1/comments --hostname github.com", true],
  ["repos/o/r/pulls/1/../../forks/pulls/1/reviews", false],
  ["repos/o/r/pulls/1%2f/reviews", false],
  ["repos/o/r/pulls/$X/reviews", false],
  ["repos/o/r/pulls/$SHA/reviews", false],
  ["repos/o/r/pulls/{branch}/reviews", false],
  ["repos/o/r/statuses/pulls/1/reviews", false],
  ["repos/o/r/pulls/1/x/reviews", false],
  ["https://example.com/repos/o/r/pulls/1/reviews", false],
  ["repos/o/r/pulls/1/reviews --hostname example.com", false],
  ["repos/o/r/pulls/1/reviews -H Host:example.com", false],
  ["repos/o/r/pulls/1/reviews -f _method=DELETE", false],
])("a POST to %s may be granted by its endpoint: %s", (rest, isGrantable) => {
  expect(outline(`gh api -X POST ${rest}`, project).includes("unknown")).toBe(!isGrantable);
});

describe("what a request amounts to", () =>
  cases(
    project,
    `
    gh api -X PUT repos/o/r/pulls/1/merge → foreign; = gh pr merge; as gh api PUT repos/o/r/pulls/1/merge; publishes
    gh api -X PUT repos/$X/pulls/$X/%6derge/ → foreign; unknown; = gh pr merge; as gh api PUT repos/$X/pulls/$X/%6derge/; publishes
    gh api repos/o/r/pulls/1/merge → reader; as gh api GET repos/o/r/pulls/1/merge
    gh api repos/o/r/releases -f tag_name=v1 → foreign; = gh release create; as gh api POST repos/o/r/releases; publishes
    gh api -X POST repos/o/r/releases/generate-notes → foreign; as gh api POST repos/o/r/releases/generate-notes
    gh api -X PATCH repos/o/r/git/refs/heads/a -F force=true → foreign; push a; = git push --force; as gh api PATCH repos/o/r/git/refs/heads/a`,
  ));

describe("GraphQL", () => {
  cases(
    project,
    `
    gh api graphql -f 'query={ viewer { login } }' → reader; as gh api QUERY graphql
    gh api /graphql -f 'query=query Q { mutation(a: "} mutation {") }' -F n=$X → reader; as gh api QUERY graphql
    gh api graphql -f "query={ pr(number: $N) { a } }" → reader; as gh api QUERY graphql
    gh api graphql -f 'query={ a } mutation M { b }' → foreign; as gh api MUTATION graphql
    gh api graphql -f 'query={ a }' -f 'query=mutation { b }' → foreign; as gh api MUTATION graphql
    gh api graphql -f 'query={ a }' -f $X → foreign; as gh api MUTATION graphql
    gh api graphql -f "query={ $X }" → foreign; as gh api MUTATION graphql
    gh api graphql -F query=@q.graphql → foreign; read q.graphql; as gh api MUTATION graphql
    gh api graphql -F query=@m.graphql → foreign; read m.graphql; = gh pr merge; as gh api MUTATION graphql; publishes
    gh api graphql '-f=query=mutation { b }' → foreign; as gh api MUTATION graphql
    gh api graphql --input - → foreign; as gh api MUTATION graphql`,
  );

  test.each([
    ["-F query=@-", "# mutation\n{ a }", "reader"],
    ["-F query=@-", "# {\nmutation { a }", "foreign"],
    ["--input -", '{"query": "{ a }"}', "reader"],
    ["--input -", '{"query": "\\u006dutation { a }"}', "foreign"],
    ["--input -", "not JSON", "foreign"],
  ])("%s given %j is %s", (option, input, role) => {
    expect(outline(`gh api graphql ${option}`, project, { input }).split(";")[0]).toBe(role);
  });
});
