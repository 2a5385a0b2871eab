import { flatten, join, prefixOf, unflatten, type Word } from "../../model/word";
import { inputAsScript } from "../interpreters/shells";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Recogniser, RunContext } from "../spec/invocation";
import { startsCommand } from "../wrappers/launchers";
import { hostOfLogin, isUrl, reach, remotePathHost, UNKNOWN_HOST } from "./address";
import { sshHosts, sshSetting } from "./ssh-config";

/** What ssh, scp and sftp do to reach these hosts, given `-o`, `-J` and `-F`. */
export function connectsTo(hosts: readonly Word[], parsed: Parsed, runContext: RunContext): Action[] {
  const jumps = valuesOf(parsed, "-J").map((jump) => join("ProxyJump=", jump));
  const lines = [...jumps, ...valuesOf(parsed, "-o")];
  const commands = lines.flatMap((word): Action[] => {
    const { name, value } = sshSetting(word);
    if (!/^(?:proxy|local|knownhosts|remote)command$/.test(name)) return [];
    return [{ kind: "shell", text: value, word, remote: name === "remotecommand", keepsInput: false }];
  });
  const file = valuesOf(parsed, "-F").at(-1);
  const reached = hosts.flatMap((host) => sshHosts(host, runContext, lines.map(sshSetting), file));
  return [...commands, ...reach(reached, false)];
}

export const recogniseSsh: Recogniser = (base, parsed, runContext) => {
  // These only print a version, a configuration or a list.
  const logins = hasOption(parsed, "-V", "-G", "-Q") ? [] : parsed.operands.slice(0, 1);
  const runsInput = !startsCommand(base) && runContext.input && "text" in runContext.input;
  return extended(base, [
    ...connectsTo(logins.map(hostOfLogin), parsed, runContext),
    ...reach(forwardedHosts(parsed), false),
    ...(runsInput ? inputAsScript(runContext, [], true) : []),
  ]);
};

/** `-L 5432:db:5432` and `-W db:5432` reach db through the host. Its own `localhost` is the host itself. */
function forwardedHosts(parsed: Parsed): Word[] {
  return valuesOf(parsed, "-L", "-W")
    .flatMap((route) => /([^:/]+):[^:/]+$/.exec(flatten(route))?.[1] ?? [])
    .filter((host) => !/^(?:localhost|127\.0\.0\.1|%h)$/.test(host))
    .map((host) => hostOfLogin(unflatten(host)));
}

export const recogniseSftp: Recogniser = (base, parsed, runContext) => {
  const hosts = parsed.operands
    .slice(0, 1)
    .map((login) => (!isUrl(login) && remotePathHost(login)) || hostOfLogin(login));
  return extended(base, connectsTo(hosts, parsed, runContext));
};

/** nc, telnet and their kin take the host first. One that listens talks to whoever calls. */
export const opensConnection: Recogniser = (base, parsed) => {
  const named = [...parsed.operands.slice(0, 1), ...valuesOf(parsed, "--proxy")].map(hostOfLogin);
  const isOpen = hasOption(parsed, "--listen", "--unixsock") || parsed.unlisted.length > 0;
  return extended(base, reach(isOpen ? [UNKNOWN_HOST] : named, false));
};

/** socat names each end as `TYPE:host:port,options`. */
export const recogniseSocat: Recogniser = (base, { operands }) => {
  const hosts = operands.flatMap((end) => {
    if (prefixOf(end) === "" || /^(?:[\w-]*listen|socks|proxy)/i.test(prefixOf(end))) return [UNKNOWN_HOST];
    const host = /^(?:tcp|udp|sctp|openssl|ssl|dtls)[\w-]*:([^,]*)/i.exec(flatten(end))?.[1];
    return host === undefined ? [] : [hostOfLogin(unflatten(host))];
  });
  return extended(base, reach(hosts, false));
};
