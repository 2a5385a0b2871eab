// Requests to GitHub or GitLab that do what a command does, whichever client sends them.
import { UNKNOWN_BRANCH } from "../../git/refs";
import { flatten, HOLE_MARK, hole, literal, unflatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo } from "../spec/amend";
import type { Invocation } from "../spec/invocation";
import { readEndpoint, routeOf } from "./endpoint";
import { type Document, readGraphql } from "./graphql";

export const UNSEEN_BODY: Word = hole("…");

interface Route {
  /** Of `METHOD /route`. Its one group, if it has one, is the branch that changes. */
  readonly pattern: RegExp;
  readonly command: string;
  /** The field that names the branch that changes. */
  readonly field?: string;
}

const ROUTES: readonly Route[] = [
  { pattern: /^(?:PUT|POST) .*\/pulls\/[^/]+\/merge$/i, command: "gh pr merge" },
  { pattern: /^(?:PUT|POST) .*\/merges$/i, command: "gh pr merge", field: "base" },
  { pattern: /^PUT .*\/merge_requests\/[^/]+\/merge$/i, command: "glab mr merge" },
  { pattern: /^POST .*\/releases$/i, command: "gh release create" },
  { pattern: /^(?:PATCH|POST) .*\/releases\/(?:assets\/)?(?:\d+|\0)$/i, command: "gh release edit" },
  { pattern: /^POST .*\/releases\/[^/]+\/assets$/i, command: "gh release upload" },
  { pattern: /^DELETE .*\/releases\/assets\/[^/]+$/i, command: "gh release delete-asset" },
  { pattern: /^DELETE .*\/releases\/(?:\d+|\0)$/i, command: "gh release delete" },
  { pattern: /^DELETE \/repos\/[^/]+\/[^/]+$/i, command: "gh repo delete" },
  { pattern: /^(?:PATCH|POST) .*\/git\/refs\/(.+)$/i, command: "git push" },
  { pattern: /^(?:PATCH|POST) .*\/git\/refs$/i, command: "git push", field: "ref" },
  { pattern: /^(?:PUT|DELETE) .*\/contents\/./i, command: "git push", field: "branch" },
  { pattern: /^POST .*\/merge-upstream$/i, command: "git push", field: "branch" },
  { pattern: /^POST .*\/branches\/(.+)\/rename$/i, command: "git push --delete" },
  { pattern: /^DELETE .*\/git\/refs\/(.+)$/i, command: "git push --delete" },
];

const MUTATIONS: Readonly<Record<string, string>> = {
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

/** `ref` is a branch's short or full name. Another kind of ref is no branch. */
function doing(base: Invocation, command: string, ref: string | undefined): Invocation {
  const done = amountsTo(/ (?:merge|release)\b/.test(command) ? { ...base, publishes: true } : base, command);
  if (ref === undefined || /^(?:refs\/)?tags\//.test(ref)) return done;
  const name = ref.replace(/^(?:refs\/)?heads\//, "");
  const branch = name.includes(HOLE_MARK) || /[{:]branch\b/.test(name) ? UNKNOWN_BRANCH : literal(name);
  return extended(done, [{ kind: "push", branch, deletes: command.endsWith("--delete") }]);
}

/** A field's text, from `name=value` or from JSON. The last one counts. */
function fieldIn(name: string, bodies: readonly Word[]): string | undefined {
  const pattern = new RegExp(`^${name}=(.*)|"${name}"\\s*:\\s*"?([^",}]*)`, "gs");
  const found = bodies.flatMap((body) => [...flatten(body).matchAll(pattern)]).at(-1);
  return (found?.[1] ?? found?.[2])?.trim();
}

export function withRestRequest(base: Invocation, method: string, route: string, bodies: readonly Word[]): Invocation {
  return ROUTES.reduce((invocation, { pattern, command, field }) => {
    const match = pattern.exec(`${method} ${route}`);
    if (!match) return invocation;
    const forces = command === "git push" && (fieldIn("force", bodies) ?? "false") !== "false";
    // With no such field it is the default branch, which only the server knows.
    const ref = field === undefined ? match[1] : (fieldIn(field, bodies) ?? HOLE_MARK);
    return doing(invocation, forces ? "git push --force" : command, ref);
  }, base);
}

export function withMutations(base: Invocation, documents: readonly Document[]): Invocation {
  const commands = Object.entries(MUTATIONS)
    .filter(([mutation]) => documents.some(({ names }) => names.has(mutation)))
    .map(([, command]) => command);
  return [...new Set(commands)].reduce(
    (invocation, command) => doing(invocation, command, command.startsWith("git push") ? HOLE_MARK : undefined),
    base,
  );
}

/** A forge may be on any host, so it is known by the start of its routes. A hole may hold that start. */
const FORGE_URL = /^(?:\0|(?:\w+:\/\/)?[^/]+(?:\/api(?:\/v\d)?)?\/+(?:repos|repositories|graphql)\b|[^?]*\/api\/v4\/)/i;

/** For curl and its kin. A method that is not known may be any that changes something. */
export function withForgeRequest(
  base: Invocation,
  method: string | undefined,
  url: Word,
  bodies: readonly Word[],
): Invocation {
  if (method === "GET" || !FORGE_URL.test(flatten(url))) return base;
  const route = routeOf(readEndpoint(unflatten(flatten(url).replace(/^\w+:\/\/[^/]+/, ""))));
  if (route.endsWith("/graphql")) {
    return withMutations(base, [readGraphql(bodies.map(flatten).join(" ").replaceAll('"', " "))]);
  }
  const methods = method === undefined ? ["PUT", "POST", "DELETE"] : [method];
  return methods.reduce((invocation, each) => withRestRequest(invocation, each, route, bodies), base);
}
