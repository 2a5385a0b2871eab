// Checked against GNU Wget 1.21's `--help`.
import { flatten, hole, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, BuiltInSpec, Recogniser } from "../spec/invocation";
import { from } from "../spec/paths";
import { UNKNOWN_HOST } from "./address";
import { hasOnly, isFile, methodOf, remoteName, withRequest } from "./http";

/** `-n` stands for `-nv`, `-nc` and their like. */
const PLAIN = `-q|--quiet -v|--verbose --no-verbose -n=? -O|--output-document= -P|--directory-prefix= --spider
  -S|--server-response -t|--tries= -T|--timeout= --connect-timeout= --read-timeout= --dns-timeout= --max-redirect=
  -U|--user-agent= --header= --referer= --method= --no-check-certificate --https-only --no-hsts --no-cache --progress=
  --show-progress --limit-rate= --compression= --content-on-error --save-headers -4|--inet4-only -6|--inet6-only`;

const OTHERS = `-r|--recursive -m|--mirror -p|--page-requisites -x|--force-directories -H|--span-hosts -w|--wait=
  --post-data= --body-data= --user= --password= --http-user= --http-password= --proxy-user= --proxy-password= --ftp-user=
  --ftp-password= -l|--level= -A|--accept= -R|--reject= --accept-regex= --reject-regex= -D|--domains= --exclude-domains=
  -I|--include-directories= -X|--exclude-directories= -Q|--quota= -B|--base= --waitretry= --cut-dirs= --bind-address=
  --retry-on-http-error= --restrict-file-names= --secure-protocol= --certificate= --private-key= --ca-certificate=
  --report-speed= --start-pos= --prefer-family= --local-encoding= --remote-encoding= --certificate-type= --ciphers=
  --private-key-type= --crl-file= --pinnedpubkey= --warc-header= --warc-max-size= --warc-dedup= --warc-tempdir= --backups=
  --regex-type= --follow-tags= --ignore-tags=
  --ca-directory= --default-page= --content-disposition --trust-server-names -V|--version -h|--help`;

const recogniseWget: Recogniser = (base, parsed) => {
  const bodies = valuesOf(parsed, "--post-data", "--body-data");
  const posts = hasOption(parsed, "--post-data", "--post-file");
  const isOpen = hasOption(parsed, "-i", "-H", "-e", "--config") || parsed.doubtful.length > 0;
  const request = {
    urls: parsed.operands,
    detours: isOpen ? [UNKNOWN_HOST] : [],
    method: methodOf(valuesOf(parsed, "--method").at(-1), posts ? "POST" : "GET"),
    headers: valuesOf(parsed, "--header"),
    bodies,
    hasPlainOptions: hasOnly(PLAIN, parsed) && valuesOf(parsed, "-n").every((rest) => /^[vc]$/.test(flatten(rest))),
  };
  const writes = savedFiles(parsed).map((path): Action => ({ kind: "write", path }));
  return withRequest(extended(base, writes), request, parsed);
};

export const WGET: BuiltInSpec = {
  ignore: `* ${PLAIN} ${OTHERS}`,
  options: {
    "-o|--output-file= -a|--append-output= --save-cookies= --rejected-log= --hsts-file= --warc-file=": "write",
    "-i|--input-file= --post-file= --body-file= --load-cookies= --config=": "read",
    "--use-askpass=": "command",
    "-e|--execute=": "unknown",
  },
  operands: "text...",
  when: { "0 --version|--help": { is: "reader" } },
  recognise: recogniseWget,
};

function savedFiles(parsed: Parsed): Word[] {
  const documents = valuesOf(parsed, "-O");
  if (documents.length > 0) return documents.filter(isFile);
  if (hasOption(parsed, "--spider")) return [];
  const isChosen = hasOption(parsed, "-r", "-m", "-p", "-x", "-i", "--content-disposition", "--trust-server-names");
  const names = isChosen ? [hole("…", "name")] : parsed.operands.map((url) => remoteName(url, false));
  return names.map((name) => from(valuesOf(parsed, "-P").at(-1), name));
}
