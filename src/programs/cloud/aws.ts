// The AWS CLI has thousands of operations, so they are told apart by how their names start. Checked against
// the options of aws-cli 1.45 and what the operations of 31 of its services return. aws-vault is not checked.
import type { Sweep } from "../../model/effect";
import { dropPrefix, flatten, HOLE_MARK, prefixOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, BuiltInSpec, Recogniser } from "../spec/invocation";
import { type Access, accessing, chosen } from "./access";
import { type Copy, copyActions, onlyDownloads } from "./buckets";
import { choosesContext } from "./kubeconfig";

const READS =
  /^\S+ (?:(?:describe|list|get|batch-get|head|lookup|search|filter|validate|estimate|simulate)(?:-|$)|(?:ls|scan|query|tail|wait|help|start-query|stop-query)$)/;

const SECRETS =
  /^(?:secretsmanager (?:batch-)?get-secret-value|sts assume-role|kms (?:decrypt|generate-data-key)|configure export-credentials|cognito-idp describe-user-pool-client$|\S+ get-(?:login(?!-profile)|password-data|\S*(?:access-details|access-keys|user-password)$|(?:\S*-)?(?:token|credentials)(?:-|$)))|^\S+ generate-\S*token$/;

const CHANGES_NOTHING = /^(?:configure|sso|login|logout|history|help|s3 presign|eks update-kubeconfig|$)/;

function accessOf(verb: string, rest: readonly Word[], parsed: Parsed): Access | undefined {
  if (verb.includes(HOLE_MARK)) return undefined;
  if (verb === "configure get") return /secret|token|\0/.test(rest.map(flatten).join()) ? "secret" : "read";
  const reveals = hasOption(parsed, "--with-decryption", "--include-value");
  if (SECRETS.test(verb) || (reveals && READS.test(verb))) return "secret";
  // A further word after `get-…` may be the file that the answer is saved in.
  const mayHideMore = parsed.doubtful.length > 0 || (/ get-(?!object$)/.test(verb) && rest.length > 0);
  if (READS.test(verb))
    return mayHideMore || hasOption(parsed, "--endpoint-url", "--cli-input-json") ? "local" : "read";
  return CHANGES_NOTHING.test(verb) || flatten(rest.at(-1) ?? []) === "help" ? "local" : "change";
}

/** A pattern counts from the source, and its `*` crosses folders. */
function asGlob(pattern: string): string {
  if (/^\*[^/]*$/.test(pattern)) return pattern;
  return `/${pattern.replace(/^\*\//, "*/**/").replace(/\/\*$/, "/**")}`;
}

/** The last filter that fits a path decides. */
function filtersOf(parsed: Parsed): Partial<Sweep> {
  const filters = optionsNamed(parsed, "--exclude", "--include").map(({ names, value = [] }) => ({
    excludes: names.includes("--exclude"),
    glob: asGlob(flatten(value)),
  }));
  const sure = filters.slice(filters.findLastIndex(({ excludes }) => !excludes) + 1);
  const included = filters.filter(({ excludes }) => !excludes).map(({ glob }) => glob);
  const isClosed =
    filters[0]?.excludes && filters[0].glob === "*" && included.every((glob) => /^\*[^/*\0]*$/.test(glob));
  return {
    include: isClosed ? included : [],
    exclude: sure.map(({ glob }) => glob).filter((glob) => !glob.includes(HOLE_MARK)),
    followsLinks: true,
    entersExcluded: true,
    narrowing: "--exclude '*{}'",
    narrowsLast: true,
  };
}

/** Any value may be `file://PATH`. */
function filesIn({ options, positionals }: Parsed): Action[] {
  return [...options.map(({ value = [] }) => value), ...positionals.map(({ word }) => word)].flatMap(
    (word): Action[] => {
      const scheme = /^fileb?:\/\//.exec(prefixOf(word))?.[0];
      return scheme ? [{ kind: "read", path: dropPrefix(word, scheme.length) }] : [];
    },
  );
}

const recogniseAws: Recogniser = (base, parsed, runContext) => {
  const words = parsed.positionals.filter(({ place }) => place !== "option-value").map(({ word }) => word);
  const verb = words.slice(0, 2).map(flatten).join(" ");
  const rest = words.slice(2);
  const copy: Copy | undefined = /^s3 (?:cp|mv|sync)$/.test(verb)
    ? { verb: verb.slice(3), paths: rest, isRecursive: hasOption(parsed, "--recursive"), sweep: filtersOf(parsed) }
    : undefined;
  const saved = verb === "s3api get-object" ? parsed.operands.slice(2).filter((word) => rest.includes(word)) : [];
  const invocation = extended(base, [
    ...filesIn(parsed),
    ...(copy && !base.rehearses ? copyActions(copy, runContext) : []),
    ...saved.map((path): Action => ({ kind: "write", path })),
    ...(verb === "eks update-kubeconfig" ? choosesContext(valuesOf(parsed, "--name").at(-1), runContext) : []),
  ]);
  const isDownload = copy && onlyDownloads(copy) && parsed.unlisted.length === 0 && !hasOption(parsed, "--delete");
  const profile = chosen(parsed, "--profile", runContext, "AWS_VAULT", "AWS_PROFILE", "AWS_DEFAULT_PROFILE");
  return accessing(invocation, isDownload ? "read" : accessOf(verb, rest, parsed), [profile]);
};

export const AWS: BuiltInSpec = {
  ignore: `--profile= --region= --output= --query= --color= --endpoint-url= --ca-bundle= --cli-read-timeout=
    --cli-connect-timeout= --cli-binary-format= --cli-input-json|--cli-input-yaml= --debug --no-verify-ssl --no-paginate
    --no-sign-request --no-cli-pager --version --recursive --exclude= --include= --delete --quiet --only-show-errors
    --no-progress --size-only --exact-timestamps --follow-symlinks --no-follow-symlinks --with-decryption --name=
    --include-value|--include-values --no-guess-mime-type --ignore-glacier-warnings --force-glacier-transfer --acl=
    --storage-class= --content-type= --content-encoding= --cache-control= --metadata= --metadata-directive= --page-size=
    --source-region= --request-payer= --checksum-mode= --checksum-algorithm= --sse-kms-key-id=`,
  options: { "--dryrun|--dry-run": "dry-run", "--body= --template-file=": "may-read" },
  when: { "0 --version": { is: "reader" } },
  recognise: recogniseAws,
};

/** `aws-vault exec PROFILE -- COMMAND` runs the command with that profile's credentials. */
const lendsProfile: Recogniser = (base, { operands: [profile] }) =>
  profile ? { ...base, actions: [{ kind: "env", name: "AWS_VAULT", value: profile }, ...base.actions] } : base;

export const AWS_VAULT: BuiltInSpec = {
  ignore: "--backend= --prompt= --debug",
  subcommands: {
    exec: {
      ignore: "-d|--duration= -n|--no-session --region= -t|--mfa-token= -s|--server --ecs-server --ec2-server",
      operands: "text command",
      recognise: lendsProfile,
    },
  },
};
