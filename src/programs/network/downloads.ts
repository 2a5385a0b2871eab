// The local files of curl and wget. Both stay foreign: what they send is their own affair.
import { dropPrefix, flatten, hole, literal, prefixOf, textOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation } from "../spec/invocation";
import { from, lastName } from "../spec/paths";

export function recogniseCurl(base: Invocation, parsed: Parsed): Invocation {
  const urls = [...parsed.operands, ...valuesOf(parsed, "--url")];
  const folder = valuesOf(parsed, "--output-dir").at(-1);
  const named = hasOption(parsed, "-O") ? urls.map((url) => remoteName(url, hasOption(parsed, "-J"))) : [];
  const saved = [...valuesOf(parsed, "-o").filter(isFile), ...named].map((path) => from(folder, path));
  const logged = valuesOf(parsed, "-D", "-c", "--trace", "--stderr").filter(isFile);
  const local = urls.flatMap((url) => after(url, /^file:(\/\/(localhost)?)?/i));
  const sent = [
    ...valuesOf(parsed, "-d", "-H", "-w").flatMap((value) => after(value, /^@/)),
    ...valuesOf(parsed, "--data-urlencode").flatMap((value) => after(value, /^[^=@]*@/)),
    ...valuesOf(parsed, "-F")
      .flatMap((value) => after(value, /^[^=]*=[@<]/))
      .map(withoutParameters),
  ];
  const uploads = hasOption(parsed, "-T");
  return extended(base, [
    ...actionsOn("write", [...saved, ...logged, ...(uploads ? local : [])]),
    ...actionsOn("read", [...sent.filter(isFile), ...(uploads ? [] : local)]),
  ]);
}

export function recogniseWget(base: Invocation, parsed: Parsed): Invocation {
  const documents = valuesOf(parsed, "-O");
  if (documents.length > 0) return extended(base, actionsOn("write", documents.filter(isFile)));
  if (hasOption(parsed, "--spider")) return base;
  const isChosen = hasOption(parsed, "-r", "-m", "-p", "-x", "-i", "--content-disposition", "--trust-server-names");
  const names = isChosen ? [hole("…", "name")] : parsed.operands.map((url) => remoteName(url, false));
  const folder = valuesOf(parsed, "-P").at(-1);
  return extended(
    base,
    actionsOn(
      "write",
      names.map((name) => from(folder, name)),
    ),
  );
}

function remoteName(url: Word, serverChooses: boolean): Word {
  const isPlain = /^\w+:\/\/[^/]+\/[^?#{[\0]*[^/?#{[\0]$/.test(flatten(url));
  return isPlain && !serverChooses ? lastName(url) : hole("…", "name");
}

function after(value: Word, start: RegExp): Word[] {
  const match = start.exec(prefixOf(value));
  return match ? [dropPrefix(value, match[0].length)] : [];
}

/** `-F 'f=@a.png;type=image/png'` */
function withoutParameters(path: Word): Word {
  return prefixOf(path).includes(";") ? literal(prefixOf(path).split(";")[0] ?? "") : path;
}

function isFile(path: Word): boolean {
  return textOf(path) !== "-";
}

function actionsOn(kind: "read" | "write", paths: readonly Word[]): Action[] {
  return paths.map((path) => ({ kind, path }));
}
