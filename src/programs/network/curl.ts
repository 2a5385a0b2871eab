// Checked against `--help all` of curl 7.88 and 8.23.
import { dropPrefix, flatten, literal, prefixOf, unflatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { contentOf, from } from "../spec/paths";
import { hostOfUrl, UNKNOWN_HOST } from "./address";
import { hasOnly, isFile, methodOf, type Request, remoteName, withRequest } from "./http";

/** These add nothing of the user's to a request. Where they write a file, that is judged by itself. */
const PLAIN = `-s|--silent -S|--show-error -f|--fail --fail-with-body --fail-early -L|--location -I|--head
  -i|--include|--show-headers -v|--verbose -k|--insecure -g|--globoff -G|--get -q|--disable -N|--no-buffer
  -#|--progress-bar --no-progress-meter --compressed --raw --path-as-is -4|--ipv4 -6|--ipv6 -0|--http1.0 --http1.1
  --http2 --http3 --tlsv1.2 --tlsv1.3 --proto= --proto-redir= -m|--max-time= --connect-timeout= --retry= --retry-delay=
  --retry-max-time= --retry-all-errors --retry-connrefused --max-redirs= --max-filesize= --limit-rate= -r|--range=
  -A|--user-agent= -e|--referer= -H|--header= -X|--request= -w|--write-out= --url= -o|--output= --output-dir=
  -O|--remote-name|--remote-name-all -D|--dump-header= --noproxy=`;

const DATA = "-d|--data|--data-ascii|--data-binary|--json= --data-raw= --data-urlencode= --url-query=";
const PROXIES =
  "-x|--proxy|--preproxy|--proxy1.0|--socks4|--socks4a|--socks5|--socks5-hostname|--doh-url|--ipfs-gateway=";

/** The rest of those that take a value, so that no value is taken for a URL. */
const OTHERS = `-J|--remote-header-name -c|--cookie-jar= --trace|--trace-ascii= --stderr= -F|--form= --form-string=
  -u|--user= -U|--proxy-user= -C|--continue-at= -E|--cert= --key= --cacert= --capath= --resolve= --connect-to=
  --unix-socket|--abstract-unix-socket= -z|--time-cond= -Q|--quote= -P|--ftp-port= -t|--telnet-option= -y|--speed-time=
  -Y|--speed-limit= -n|--netrc --aws-sigv4= --cert-type= --ciphers= --create-file-mode= --crlfile= --curves= --engine=
  --delegation= --dns-interface= --dns-servers= --expect100-timeout= --ftp-account= --ftp-method= --hostpubmd5=
  --hostpubsha256= --happy-eyeballs-timeout-ms= --interface= --keepalive-time= --key-type= --krb= --local-port=
  --login-options= --mail-auth= --mail-from= --mail-rcpt= --oauth2-bearer= --parallel-max= --pass= --pinnedpubkey=
  --proto-default= --proxy-cacert= --proxy-cert= --proxy-key= --proxy-header= --pubkey= --rate= --request-target=
  --service-name= --tls-max= --tls13-ciphers= --tlsuser= --tlspassword= --variable= --expand-url= --expand-data=
  --expand-header= --dns-ipv4-addr= --dns-ipv6-addr= --ech= --egd-file= --ftp-alternative-to-user= --ftp-ssl-ccc-mode=
  --haproxy-clientip= --ip-tos= --keepalive-cnt= --knownhosts= --parallel-max-host= --proxy-capath= --proxy-cert-type=
  --proxy-ciphers= --proxy-crlfile= --proxy-key-type= --proxy-pass= --proxy-pinnedpubkey= --proxy-service-name=
  --proxy-tls13-ciphers= --proxy-tlsauthtype= --proxy-tlspassword= --proxy-tlsuser= --random-file= --sasl-authzid=
  --sigalgs= --socks5-gssapi-service= --tftp-blksize= --tlsauthtype= --trace-config= --upload-flags= --vlan-priority=
  -V|--version -h|--help -M|--manual`;

const recogniseCurl: Recogniser = (base, parsed, runContext) => {
  const urls = [...parsed.operands, ...valuesOf(parsed, "--url")];
  return withRequest(extended(base, localFiles(urls, parsed)), requestOf(urls, parsed, runContext), parsed);
};

export const CURL: BuiltInSpec = {
  ignore: `* ${PLAIN} ${DATA} ${PROXIES} ${OTHERS}`,
  options: {
    "--etag-save= --libcurl= --alt-svc= --hsts= --ssl-sessions= --expand-output=": "write",
    "-T|--upload-file= -K|--config= --netrc-file= --etag-compare=": "read",
    "-b|--cookie=": "may-read",
  },
  operands: "text...",
  when: { "0 --version|--help|--manual": { is: "reader" } },
  recognise: recogniseCurl,
};

function requestOf(urls: readonly Word[], parsed: Parsed, runContext: RunContext): Request {
  const data = valuesOf(parsed, "-d", "--data-raw", "--data-urlencode");
  const isQuery = hasOption(parsed, "--get");
  const posts = (data.length > 0 && !isQuery) || hasOption(parsed, "-F", "--form-string");
  const implied = hasOption(parsed, "-T") ? "PUT" : posts ? "POST" : "GET";
  const rerouted = valuesOf(parsed, "--resolve", "--connect-to").map((route) =>
    unflatten(flatten(route).replace(/^[^:]*:[^:]*:/, "")),
  );
  const detours = [...valuesOf(parsed, "-x"), ...rerouted]
    .filter((address) => address.length > 0)
    .map((address) => hostOfUrl(address) ?? UNKNOWN_HOST);
  // A configuration file or a variable may hold further URLs.
  const isOpen = hasOption(parsed, "-K", "--expand-url", "--unix-socket") || parsed.doubtful.length > 0;
  return {
    urls,
    detours: isOpen ? [...detours, UNKNOWN_HOST] : detours,
    method: methodOf(valuesOf(parsed, "-X").at(-1), implied),
    headers: valuesOf(parsed, "-H"),
    bodies: data.map((value) => after(value, /^@/).map((file) => contentOf(file, runContext))[0] ?? value),
    hasPlainOptions:
      hasOnly(isQuery ? `${PLAIN} ${DATA}` : PLAIN, parsed) &&
      sentFiles(parsed).length === 0 &&
      // `%output{name}` sends the rest of the report to a file.
      valuesOf(parsed, "-w").every((format) => !flatten(format).includes("%output{")),
  };
}

function sentFiles(parsed: Parsed): Word[] {
  return [
    ...valuesOf(parsed, "-d", "-H", "--proxy-header", "-w", "--url").flatMap((value) => after(value, /^@/)),
    ...valuesOf(parsed, "--data-urlencode", "--url-query", "--variable").flatMap((value) => after(value, /^[^=@]*@/)),
    ...valuesOf(parsed, "-F")
      .flatMap((value) => after(value, /^[^=]*=[@<]/))
      .map(withoutParameters),
  ];
}

function localFiles(urls: readonly Word[], parsed: Parsed): Action[] {
  const folder = valuesOf(parsed, "--output-dir").at(-1);
  const named = hasOption(parsed, "-O") ? urls.map((url) => remoteName(url, hasOption(parsed, "-J"))) : [];
  const saved = [...valuesOf(parsed, "-o").filter(isFile), ...named].map((path) => from(folder, path));
  const logged = valuesOf(parsed, "-D", "-c", "--trace", "--stderr").filter(isFile);
  const reported = valuesOf(parsed, "-w").flatMap((format) =>
    [...flatten(format).matchAll(/%output\{(?:>>)?([^}]*)\}/g)].map(([, name = ""]) => unflatten(name)),
  );
  const local = urls.flatMap((url) => after(url, /^file:(\/\/(localhost)?)?/i));
  const uploads = hasOption(parsed, "-T");
  return [
    ...[...saved, ...logged, ...reported, ...(uploads ? local : [])].map((path): Action => ({ kind: "write", path })),
    ...[...sentFiles(parsed).filter(isFile), ...(uploads ? [] : local)].map((path): Action => ({ kind: "read", path })),
  ];
}

function after(value: Word, start: RegExp): Word[] {
  const match = start.exec(prefixOf(value));
  return match ? [dropPrefix(value, match[0].length)] : [];
}

/** `-F 'f=@a.png;type=image/png'` */
function withoutParameters(path: Word): Word {
  return prefixOf(path).includes(";") ? literal(prefixOf(path).split(";")[0] ?? "") : path;
}
