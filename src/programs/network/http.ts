// What the HTTP clients share: the hosts of a request, whether it is a plain fetch, and what it does on a forge.
import { flatten, hole, holesOf, literal, prefixOf, textOf, type Word } from "../../model/word";
import { withForgeRequest } from "../gh/requests";
import { extended } from "../spec/actions";
import type { Parsed } from "../spec/argv";
import type { Invocation } from "../spec/invocation";
import { lastName } from "../spec/paths";
import { hostOfUrl, reach } from "./address";

export interface Request {
  readonly urls: readonly Word[];
  /** Proxies and other hosts that the connection goes to instead. */
  readonly detours: readonly Word[];
  /** Absent when a hole hides it. */
  readonly method: string | undefined;
  readonly headers: readonly Word[];
  readonly bodies: readonly Word[];
  /** Every option is one that adds nothing to the request. */
  readonly hasPlainOptions: boolean;
}

/** Headers that say what answer is wanted, and not who asks. */
const PLAIN_HEADER =
  /^(?:accept(?:-\w+)?|user-agent|content-type|cache-control|pragma|range|if-[\w-]+|referer|x-github-api-version)\s*:/i;

/** A value that the call spells out is the agent's own. A variable or a command's output may be the user's secret. */
function isSpelledOut(word: Word): boolean {
  return holesOf(word).every(({ shape }) => shape === "number");
}

export function withRequest(base: Invocation, request: Request, { argv }: Parsed): Invocation {
  const { urls, detours, method, headers, bodies } = request;
  const isWebPage = (url: Word): boolean => /^(?:https?:\/\/|(?![a-z\d+.-]+:\/))[^/@]*(?:\/|$)/i.test(flatten(url));
  const plain =
    request.hasPlainOptions &&
    (method === "GET" || method === "HEAD") &&
    argv.every(isSpelledOut) &&
    urls.every(isWebPage) &&
    headers.every((header) => PLAIN_HEADER.test(prefixOf(header)));
  const hosts = [...urls.flatMap((url) => [hostOfUrl(url)].filter((host) => host !== undefined)), ...detours];
  const reached: Invocation = { ...extended(base, reach(hosts, plain)), onlyActs: plain && hosts.length > 0 };
  return urls.reduce((invocation, url) => withForgeRequest(invocation, method, url, bodies), reached);
}

/** Whether all of a command's options are in a list of them, as a spec writes it. */
export function hasOnly(list: string, { options }: Parsed): boolean {
  const listed = list.split(/[\s|=?]+/);
  return options.every(({ names }) => listed.includes(names[0] ?? ""));
}

export function remoteName(url: Word, serverChooses: boolean): Word {
  const isPlain = /^\w+:\/\/[^/]+\/[^?#{[\0]*[^/?#{[\0]$/.test(flatten(url));
  return isPlain && !serverChooses ? lastName(url) : hole("…", "name");
}

export function isFile(path: Word): boolean {
  return textOf(path) !== "-";
}

export function methodOf(given: Word | undefined, implied: string): string | undefined {
  return textOf(given ?? literal(implied))?.toUpperCase();
}
