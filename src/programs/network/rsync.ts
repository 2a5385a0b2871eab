import { flatten, hole, join, prefixOf, unflatten, type Word } from "../../model/word";
import { copy, targetsOf } from "../files/transfer";
import { extended, inside } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { Action, Invocation, Surroundings } from "../spec/invocation";
import { beneath, from, kindOf, lastName } from "../spec/paths";

/** Also scp. A `host:` before a path puts it on another machine, which makes the command foreign. */
export function recogniseRsync(base: Invocation, parsed: Parsed, surroundings: Surroundings): Invocation {
  const isRemote = (path: Word): boolean => /^[^/]*:/.test(prefixOf(path));
  const role = parsed.operands.some(isRemote) ? "foreign" : base.role;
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
    if (isRemote(destination)) return local === source ? [{ kind: "read", path: source }, ...removal] : [];
    const isContents = /\/\.?$/.test(flatten(source));
    const named = beneath(destination, hasOption(parsed, "--relative") ? local : lastName(local));
    const isFolder = kindOf(source, surroundings) === "folder";
    const targets = isContents
      ? [destination]
      : isFolder
        ? [named]
        : targetsOf(named, destination, sources, surroundings);
    const pruned: Action[] = hasOption(parsed, "--delete")
      ? targets.map((path) => ({ kind: "write", path, tree: true }))
      : [];
    return [
      ...targets.flatMap((target) => copy({ source: local, target }, isRecursive, surroundings)),
      ...pruned,
      ...removal,
    ];
  });
  // These folders count from the destination, or from the folder that holds it if it is a file.
  const isIntoFolder =
    sources.length > 1 || flatten(destination).endsWith("/") || kindOf(destination, surroundings) === "folder";
  const starts = isIntoFolder ? [destination] : [destination, unflatten(flatten(destination).replace(/[^/]*$/, "."))];
  const asides = (isRemote(destination) ? [] : valuesOf(parsed, "--backup-dir", "--partial-dir", "--temp-dir")).flatMap(
    (folder) => starts.map((start): Action => ({ kind: "write", path: inside(from(start, folder)) })),
  );
  return extended(base, [...actions, ...batches, ...asides], role);
}
