import {
  dropPrefix,
  flatten,
  holesOf,
  literal,
  maySpill,
  prefixOf,
  showWord,
  textOf,
  type Word,
} from "../../model/word";
import { unknown } from "../spec/actions";
import { amountsTo } from "../spec/amend";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser, Surroundings } from "../spec/invocation";
import { contentOf, isStdin } from "../spec/paths";
import { disguiseOf, type Endpoint, readEndpoint, routeOf } from "./endpoint";
import { readGraphql } from "./graphql";

interface Field {
  /** Absent when a hole hides it. */
  readonly key: string | undefined;
  readonly value: Word;
  /** The file that holds the value: `-F body=@notes.md`. */
  readonly file?: Word;
}

const READING_METHOD = /^(?:GET|HEAD)$/;
const VERB = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|QUERY|MUTATION)$/;

/** Requests that do what another command does, by `METHOD /route`. */
const REST_EQUIVALENTS: readonly (readonly [RegExp, string])[] = [
  [/^(?:PUT|POST) .*\/(?:pulls\/[^/]+\/merge|merges)$/, "gh pr merge"],
  [/^POST .*\/releases$/, "gh release create"],
  [/^(?:PATCH|POST) .*\/releases\/(?:\d+|\0)$/, "gh release edit"],
  [/^DELETE .*\/releases\/(?:\d+|\0)$/, "gh release delete"],
  [/^DELETE \/repos\/[^/]+\/[^/]+$/, "gh repo delete"],
  [/^(?:PATCH|POST) .*\/git\/refs(?:\/|$)/, "git push"],
  [/^(?:PUT|DELETE) .*\/contents\/./, "git push"],
  [/^DELETE .*\/git\/refs\/./, "git push --delete"],
];

const GRAPHQL_EQUIVALENTS: Readonly<Record<string, string>> = {
  mergePullRequest: "gh pr merge",
  enablePullRequestAutoMerge: "gh pr merge",
  enqueuePullRequest: "gh pr merge",
  mergeBranch: "gh pr merge",
  createRelease: "gh release create",
  updateRef: "git push",
  updateRefs: "git push",
  createRef: "git push",
  createCommitOnBranch: "git push",
  deleteRef: "git push --delete",
};

/** Reduces `gh api` to `gh api METHOD endpoint`, so that no appended option can ride on a grant. */
export const recogniseApi: Recogniser = (base, given, surroundings) => {
  const parsed = withoutEqualsSigns(given);
  const fields = fieldsOf(parsed);
  const files = [...fields.flatMap(({ file }) => (file ? [file] : [])), ...valuesOf(parsed, "--input")];
  const reads = files.filter((path) => textOf(path) !== "-").map((path): Action => ({ kind: "read", path }));
  const request: Invocation = { role: "foreign", reading: base.reading, actions: reads };
  const [operand, extra] = parsed.operands;
  const method = methodOf(parsed, fields);
  const doubt = doubtOf(parsed, method);
  const lost = (invocation: Invocation, reason: string | undefined): Invocation =>
    reason ? { ...invocation, role: "foreign", actions: [...reads, unknown(reason)] } : invocation;
  // gh takes one endpoint. Anything else is a rule's text: `gh api`, `gh api *` or `gh api POST repos/*`.
  const isOpenRule = (!operand || textOf(operand) === "*") && !hasOption(parsed, "--method");
  if (extra || isOpenRule || !method || VERB.test(textOf(operand) ?? "")) return lost(request, doubt);
  const endpoint = readEndpoint(operand ?? []);
  const isGraphql = /^\/(?:api\/)?graphql$/.test(routeOf(endpoint));
  const { verb, commands } = isGraphql
    ? readOperation(endpoint, fields, parsed, surroundings)
    : { verb: method, commands: restEquivalents(method, endpoint, fields) };
  const canonical = [...["gh", "api", verb].map(literal), ...(operand ? [endpoint.path] : [])];
  const onlyReads = isGraphql ? verb === "QUERY" : READING_METHOD.test(method);
  const role = onlyReads && !endpoint.isElsewhere ? "reader" : "foreign";
  const known = commands.reduce<Invocation>((invocation, command) => amountsTo(invocation, command), {
    ...request,
    role,
    canonical,
    equivalents: [canonical],
  });
  return lost(known, doubt ?? (onlyReads ? undefined : redirectionOf(endpoint, fields, parsed)));
};

/** gh reads `-X=PUT` as `-X PUT`. */
function withoutEqualsSigns(parsed: Parsed): Parsed {
  const options = parsed.options.map((option) =>
    option.value && prefixOf(option.value).startsWith("=") ? { ...option, value: dropPrefix(option.value, 1) } : option,
  );
  return { ...parsed, options };
}

function fieldsOf(parsed: Parsed): Field[] {
  return optionsNamed(parsed, "-f", "-F").map(({ names, value: word = [] }) => {
    const equals = prefixOf(word).indexOf("=");
    if (equals < 0) return { key: textOf(word), value: [] };
    const value = dropPrefix(word, equals + 1);
    const isFile = names.includes("-F") && prefixOf(value).startsWith("@");
    return { key: prefixOf(word).slice(0, equals), value, file: isFile ? dropPrefix(value, 1) : undefined };
  });
}

/** The method that the server may act on. Nothing if a hole hides it. */
function methodOf(parsed: Parsed, fields: readonly Field[]): string | undefined {
  const implied = fields.length > 0 || hasOption(parsed, "--input") ? "POST" : "GET";
  let method = textOf(valuesOf(parsed, "--method").at(-1) ?? literal(implied))?.toUpperCase();
  for (const header of valuesOf(parsed, "--header")) {
    const [, name, value] = /^([^:]*):(.*)/s.exec(prefixOf(header)) ?? [];
    if (name === undefined && textOf(header) === undefined) return undefined;
    if (!/method/i.test(name ?? "")) continue;
    if (textOf(header) === undefined) return undefined;
    // An override is believed only where it makes things worse.
    const override = value?.trim().toUpperCase() ?? "";
    if (method && !READING_METHOD.test(override)) method = override;
  }
  return method;
}

function doubtOf({ unlisted, doubtful, operands, options }: Parsed, method: string | undefined): string | undefined {
  if (method === undefined) return "the method of `gh api` is only known at run time";
  if (unlisted[0]) return `the option ${unlisted[0]} hides what \`gh api\` asks for`;
  // Were the only operand an option, no endpoint would be left and gh would send nothing.
  const isOnlyOperand = (word: Word): boolean =>
    operands.length === 1 &&
    word === operands[0] &&
    !maySpill(word) &&
    !options.some(({ value }) => value && prefixOf(value).startsWith("-") && textOf(value) !== "-");
  const word = doubtful.find((candidate) => !isOnlyOperand(candidate));
  return word && `\`${showWord(word)}\` may be an option that changes the method`;
}

/** Why a changing request may not go where its canonical form says. */
function redirectionOf(endpoint: Endpoint, fields: readonly Field[], parsed: Parsed): string | undefined {
  const hasOtherHost =
    valuesOf(parsed, "--hostname").some((host) => textOf(host)?.toLowerCase() !== "github.com") ||
    valuesOf(parsed, "--header").some((header) => /^\s*(?:host|x-(?:original|rewrite)-url)\s*:/i.test(flatten(header)));
  const disguise = hasOtherHost ? "is on another host" : disguiseOf(endpoint);
  if (disguise) return `the endpoint \`${showWord(endpoint.path)}\` ${disguise}`;
  const hasMethodField = endpoint.query.includes("_method") || fields.some(({ key }) => key === "_method");
  return hasMethodField ? "`_method` may change the method" : undefined;
}

function restEquivalents(method: string, endpoint: Endpoint, fields: readonly Field[]): string[] {
  const request = `${method} ${routeOf(endpoint)}`;
  const forces = fields.some(({ key, value }) => key === "force" && textOf(value) !== "false");
  return REST_EQUIVALENTS.filter(([pattern]) => pattern.test(request)).map(([, command]) =>
    command === "git push" && forces ? "git push --force" : command,
  );
}

/** A GraphQL request is a query only when all of its text is in the call. A file's text serves deny rules alone. */
function readOperation(
  endpoint: Endpoint,
  fields: readonly Field[],
  parsed: Parsed,
  surroundings: Surroundings,
): { verb: string; commands: string[] } {
  let isKnown = endpoint.query === "" && fields.every(({ key }) => key !== undefined && !key.startsWith("query["));
  const fromWord = (word: Word): string => {
    if (holesOf(word).some(({ shape }) => shape !== "number")) isKnown = false;
    return flatten(word).replaceAll("\0", "0");
  };
  const fromFile = (name: Word): string => {
    if (!isStdin(name) || !surroundings.input || "file" in surroundings.input) isKnown = false;
    return fromWord(contentOf(name, surroundings) ?? []);
  };
  const fromBody = (name: Word): string => {
    const body = fromFile(name);
    const query = queryIn(body);
    if (query === undefined) isKnown = false;
    return query ?? body.replaceAll('"', " ");
  };
  const documents = [
    ...fields.filter(({ key }) => key === "query").map(({ value, file }) => (file ? fromFile(file) : fromWord(value))),
    ...valuesOf(parsed, "--input").map(fromBody),
  ].map(readGraphql);
  if (isKnown && documents.every(({ onlyQueries }) => onlyQueries)) return { verb: "QUERY", commands: [] };
  const commands = Object.entries(GRAPHQL_EQUIVALENTS)
    .filter(([mutation]) => documents.some(({ names }) => names.has(mutation)))
    .map(([, command]) => command);
  return { verb: "MUTATION", commands: [...new Set(commands)] };
}

function queryIn(body: string): string | undefined {
  try {
    const { query } = JSON.parse(body) as { query?: unknown };
    return typeof query === "string" ? query : undefined;
  } catch {
    return undefined;
  }
}
