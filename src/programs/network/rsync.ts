import type { Sweep } from "../../model/effect";
import { flatten, HOLE_MARK, hole, join, prefixOf, unflatten, type Word } from "../../model/word";
import { copy, targetsOf } from "../files/transfer";
import { extended, inside } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { beneath, from, kindOf, lastName } from "../spec/paths";
import { readTree } from "../spec/sweeps";
import { hostOfUrl, isUrl, reach, remotePathHost } from "./address";
import { connectsTo } from "./ssh";
import { sshHosts } from "./ssh-config";

export const recogniseRsync: Recogniser = (base, parsed, runContext) => {
  // `host::module` and `rsync://` speak to a daemon, and the rest go through ssh.
  const hosts = parsed.operands.flatMap((path) => {
    const host = hostOf(path);
    if (!host) return [];
    return /^[^/]*::|^rsync:/.test(prefixOf(path)) ? [host] : sshHosts(host, runContext);
  });
  return extended(transferring(base, parsed, filtersOf(parsed), runContext), reach(hosts, false));
};

export const recogniseScp: Recogniser = (base, parsed, runContext) => {
  const hosts = parsed.operands.map(hostOf).filter((host) => host !== undefined);
  return extended(
    transferring(base, parsed, { followsLinks: true }, runContext),
    connectsTo(hosts, parsed, runContext),
  );
};

function hostOf(path: Word): Word | undefined {
  return isUrl(path) ? hostOfUrl(path) : remotePathHost(path);
}

function isRemote(path: Word): boolean {
  return /^[^/]*:/.test(flatten(path));
}

/** The first filter that fits a file decides, so an exclusion after an inclusion is only sure as the final `*`. */
function filtersOf(parsed: Parsed): Partial<Sweep> {
  const filters = optionsNamed(parsed, "--exclude", "--include", "--filter", "--exclude-from", "--include-from").map(
    ({ names, value = [] }) => {
      const text = flatten(value);
      if (names.includes("--exclude-from")) return `.- ${text}`;
      if (names.includes("--include-from")) return `.+ ${text}`;
      return names.includes("--filter") ? text : `${names.includes("--exclude") ? "-" : "+"} ${text}`;
    },
  );
  const firstOpening = filters.findIndex((filter) => !/^[.:]?-[ _]/.test(filter));
  const sure = firstOpening < 0 ? filters : filters.slice(0, firstOpening);
  const patterns = (list: readonly string[], sign: string): string[] =>
    list.filter((filter) => filter.startsWith(sign) && !filter.includes(HOLE_MARK)).map((filter) => filter.slice(2));
  const isClosed = filters.at(-1) === "- *" && filters.every((filter) => /^[+-] [^\0]*$/.test(filter));
  return {
    include: isClosed ? patterns(filters, "+").filter((pattern) => !pattern.endsWith("/")) : [],
    exclude: patterns(sure, "-"),
    skipsIgnored: sure.some((filter) => /^[.:]-[ _](?:\.\/)?\.gitignore$/.test(filter)),
    followsLinks: hasOption(parsed, "--copy-links"),
    narrowing: "--exclude={}",
  };
}

/** A `host:` before a path puts it on another machine, which makes the command foreign. */
function transferring(base: Invocation, parsed: Parsed, sweep: Partial<Sweep>, runContext: RunContext): Invocation {
  const role = parsed.operands.some(isRemote) || hasOption(parsed, "--files-from") ? "foreign" : base.role;
  const sources = parsed.operands.slice(0, -1);
  const destination = parsed.operands.at(-1);
  const batches = valuesOf(parsed, "--write-batch", "--only-write-batch").map(
    (batch): Action => ({ kind: "write", path: join(batch, ".sh") }),
  );
  if (!destination || sources.length === 0 || hasOption(parsed, "--dry-run", "--list-only")) {
    return extended(base, batches, role === "foreign" ? role : "reader");
  }
  const isRecursive = hasOption(parsed, "-r", "-a");
  const actions = sources.flatMap((source): Action[] => {
    const local = isRemote(source)
      ? join(hole("…", "operand"), "/", flatten(source).replace(/^[^/]*:|\0/g, ""))
      : source;
    const removal: Action[] =
      hasOption(parsed, "--remove-source-files") && local === source
        ? [{ kind: "write", path: source, tree: true, entry: true }]
        : [];
    const read: Action = isRecursive ? readTree(source, runContext, sweep) : { kind: "read", path: source };
    const reads = local === source ? [read] : [];
    if (isRemote(destination)) return [...reads, ...removal];
    const isContents = /\/\.?$/.test(flatten(source));
    const named = beneath(destination, hasOption(parsed, "--relative") ? local : lastName(local));
    const isFolder = kindOf(source, runContext) === "folder";
    const targets = isContents
      ? [destination]
      : isFolder
        ? [named]
        : targetsOf(named, destination, sources, runContext);
    const pruned: Action[] = hasOption(parsed, "--delete")
      ? targets.map((path) => ({ kind: "write", path, tree: true }))
      : [];
    const copies = targets.flatMap((target) => copy({ source: local, target }, isRecursive, runContext));
    return [...reads, ...copies.filter(({ kind }) => kind !== "read"), ...pruned, ...removal];
  });
  // These folders count from the destination, or from the folder that holds it if it is a file.
  const isIntoFolder =
    sources.length > 1 || flatten(destination).endsWith("/") || kindOf(destination, runContext) === "folder";
  const starts = isIntoFolder ? [destination] : [destination, unflatten(flatten(destination).replace(/[^/]*$/, "."))];
  const asides = (isRemote(destination) ? [] : valuesOf(parsed, "--backup-dir", "--partial-dir", "--temp-dir")).flatMap(
    (folder) => starts.map((start): Action => ({ kind: "write", path: inside(from(start, folder)) })),
  );
  return extended(base, [...actions, ...batches, ...asides], role);
}
