// The host in a URL or in a `user@host:path`, spelled one way.
import { flatten, HOLE_MARK, hole, holesOf, literal, prefixOf, textOf, type Word } from "../../model/word";
import type { Action } from "../spec/invocation";

export const UNKNOWN_HOST: Word = hole("<host>", "operand");

/** No host name may hold it. */
const NUMBER_MARK = "^";

const SCHEME = /^[a-z][a-z\d+.-]*:\/+/i;

export function isUrl(address: Word): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(prefixOf(address));
}

/** One action for each host. */
export function reach(hosts: readonly Word[], plain: boolean): Action[] {
  const distinct = new Map(hosts.map((host) => [flatten(host), host]));
  return [...distinct.values()].map((host) => ({ kind: "network", host, plain }));
}

/** Flattened, with its own mark for a number, which cannot end a host's name or start another. */
function withNumbers(word: Word): string {
  return word
    .map((piece) => (typeof piece === "string" ? piece : piece.shape === "number" ? NUMBER_MARK : HOLE_MARK))
    .join("");
}

/** The host of a URL, whose scheme may be left out. Nothing for a local file. */
export function hostOfUrl(url: Word): Word | undefined {
  const text = withNumbers(url);
  if (/^file:/i.test(text)) return undefined;
  const authority = text.replace(SCHEME, "").split(/[/?#]/, 1)[0] ?? "";
  // A hole before the `@` may hold a slash, and then the text before it is the host. A token's user name is none.
  const named = authority.replace(/^[\w-]+:\0@/, "");
  return named.includes(HOLE_MARK) ? UNKNOWN_HOST : hostNamed(named.slice(named.lastIndexOf("@") + 1));
}

/** The host of `host:path`, as git, scp and rsync read it. Nothing for a local path. */
export function remotePathHost(path: Word): Word | undefined {
  const start = withNumbers(path).split("/", 1)[0] ?? "";
  const host = /^(?:[^:[]*@)?(\[[^\]]*\]|[^:]+):/.exec(start)?.[1];
  if (host !== undefined) return hostNamed(host);
  return start.includes(HOLE_MARK) && holesOf(path)[0]?.shape === "any" ? UNKNOWN_HOST : undefined;
}

/** The host of ssh's `user@host:port` or of its URL. */
export function hostOfLogin(login: Word): Word {
  const text = textOf(login);
  const isBareIpv6 = text !== undefined && /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text);
  // ssh splits at the last `@`, so a hole before it is only a user's name.
  const host = isUrl(login) ? login : literal(withNumbers(login).replace(/.*@/s, ""));
  return isBareIpv6 ? hostNamed(`[${text}]`) : (hostOfUrl(host) ?? UNKNOWN_HOST);
}

/** In lower case, with no port or final dot, and `0x7f.1` as `127.0.0.1`. curl expands `{a,b}`, so that is unknown. */
function hostNamed(text: string): Word {
  const name = text.replace(/:[\d^]*$/, "");
  const url = `http://${name}/`;
  const isOneName = /^(?:[^\s{}[\]\\:,]+|\[[\da-f:.]+\])$/i.test(name) && URL.canParse(url);
  return isOneName ? literal(new URL(url).hostname.replace(/\.$/, "")) : UNKNOWN_HOST;
}
