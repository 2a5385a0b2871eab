import {
  dropPrefix,
  flatten,
  holesOf,
  isToken,
  join,
  literal,
  maySpill,
  prefixOf,
  showWord,
  textOf,
  type Word,
} from "../../model/word";
import { hostOfUrl, reach, UNKNOWN_HOST } from "../network/address";
import { extended, unknown } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { contentOf, isStdin } from "../spec/paths";
import { disguiseOf, type Endpoint, readEndpoint, routeOf } from "./endpoint";
import { type Document, readGraphql } from "./graphql";
import { UNSEEN_BODY, withMutations, withRestRequest } from "./requests";

interface Field {
  /** Absent when a hole hides it. */
  readonly key: string | undefined;
  readonly value: Word;
  /** The file that holds the value: `-F body=@notes.md`. */
  readonly file?: Word;
}

const READING_METHOD = /^(?:GET|HEAD)$/;
const VERB = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|QUERY|MUTATION)$/;

/** Reduces `gh api` to `gh api METHOD endpoint`, so that no appended option can ride on a grant. */
export const recogniseApi: Recogniser = (base, parsed, runContext) => {
  const fields = fieldsOf(parsed);
  const files = [...fields.flatMap(({ file }) => (file ? [file] : [])), ...valuesOf(parsed, "--input")];
  const reads = files.filter((path) => textOf(path) !== "-").map((path): Action => ({ kind: "read", path }));
  const request: Invocation = { role: "foreign", reading: base.reading, actions: reads };
  const [operand, extra] = parsed.operands;
  const method = methodOf(parsed, fields);
  const doubt = doubtOf(parsed, method);
  const lost = (invocation: Invocation, reason: string | undefined): Invocation =>
    reason ? { ...invocation, role: "foreign", actions: [...invocation.actions, unknown(reason)] } : invocation;
  // gh takes one endpoint. Anything else is a rule's text: `gh api`, `gh api *` or `gh api POST repos/*`.
  const isOpenRule = (!operand || textOf(operand) === "*") && !hasOption(parsed, "--method");
  if (extra || isOpenRule || !method || VERB.test(textOf(operand) ?? "")) return lost(request, doubt);
  const endpoint = readEndpoint(operand ?? []);
  const operation = /^\/(?:api\/)?graphql$/i.test(routeOf(endpoint))
    ? readOperation(endpoint, fields, parsed, runContext)
    : undefined;
  const canonical = [...["gh", "api", operation?.verb ?? method].map(literal), ...(operand ? [endpoint.path] : [])];
  const onlyReads = operation ? operation.verb === "QUERY" : READING_METHOD.test(method);
  const role = onlyReads && !endpoint.isElsewhere ? "reader" : "foreign";
  const addresses = endpoint.isElsewhere ? [operand ?? []] : valuesOf(parsed, "--hostname").slice(-1);
  const elsewhere = reach(
    addresses.map((address) => hostOfUrl(address) ?? UNKNOWN_HOST),
    false,
  );
  const sent: Invocation = { ...extended(request, elsewhere), role, canonical, equivalents: [canonical] };
  const known = operation
    ? withMutations(sent, operation.documents)
    : withRestRequest(sent, method, routeOf(endpoint), bodiesOf(fields, parsed, runContext));
  return lost(known, doubt ?? (onlyReads ? undefined : redirectionOf(endpoint, fields, parsed)));
};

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

/** The fields, and the JSON that `--input` holds. */
function bodiesOf(fields: readonly Field[], parsed: Parsed, runContext: RunContext): Word[] {
  return [
    ...fields.map(({ key, value }) => (key === undefined ? UNSEEN_BODY : join(key, "=", value))),
    ...valuesOf(parsed, "--input").map((file) => contentOf(file, runContext) ?? UNSEEN_BODY),
  ];
}

/** A GraphQL request is a query only when all of its text is in the call. A file's text serves deny rules alone. */
function readOperation(
  endpoint: Endpoint,
  fields: readonly Field[],
  parsed: Parsed,
  runContext: RunContext,
): { verb: string; documents: Document[] } {
  let isKnown = endpoint.query === "" && fields.every(({ key }) => key !== undefined && !key.startsWith("query["));
  const fromWord = (word: Word): string => {
    if (!holesOf(word).every(isToken)) isKnown = false;
    return flatten(word).replaceAll("\0", "0");
  };
  const fromFile = (name: Word): string => {
    if (!isStdin(name) || !runContext.input || "file" in runContext.input) isKnown = false;
    return fromWord(contentOf(name, runContext) ?? []);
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
  if (isKnown && documents.every(({ onlyQueries }) => onlyQueries)) return { verb: "QUERY", documents: [] };
  return { verb: "MUTATION", documents };
}

function queryIn(body: string): string | undefined {
  try {
    const { query } = JSON.parse(body) as { query?: unknown };
    return typeof query === "string" ? query : undefined;
  } catch {
    return undefined;
  }
}
