// The local side of a copy to or from a bucket: `aws s3 cp`, `gcloud storage cp`, `gsutil rsync`.
import type { Sweep } from "../../model/effect";
import { flatten, textOf, type Word } from "../../model/word";
import { isUrl } from "../network/address";
import { inside } from "../spec/actions";
import type { Action, RunContext } from "../spec/invocation";
import { beneath, kindOf, lastName } from "../spec/paths";
import { readTree } from "../spec/sweeps";

export interface Copy {
  readonly verb: string;
  readonly paths: readonly Word[];
  readonly isRecursive: boolean;
  readonly sweep?: Partial<Sweep>;
}

/** Whether it leaves every bucket as it is. */
export function onlyDownloads({ verb, paths }: Copy): boolean {
  const destination = paths.at(-1) ?? [];
  return verb !== "mv" && textOf(destination) !== undefined && !isUrl(destination);
}

export function copyActions({ verb, paths, isRecursive, sweep }: Copy, runContext: RunContext): Action[] {
  const isLocal = (path: Word): boolean => !isUrl(path) && textOf(path) !== "-";
  const isTree = isRecursive || verb.endsWith("sync");
  const sources = paths.slice(0, -1);
  const arrivals = paths
    .slice(-1)
    .filter(isLocal)
    .flatMap((destination) => {
      if (isTree) return [inside(destination)];
      const isFolder = kindOf(destination, runContext) === "folder" || flatten(destination).endsWith("/");
      return isFolder ? sources.map((source) => beneath(destination, lastName(source))) : [destination];
    });
  return [
    ...sources
      .filter(isLocal)
      .flatMap((path): Action[] => [
        isTree ? readTree(path, runContext, sweep) : { kind: "read", path },
        ...(verb === "mv" ? [{ kind: "write", path, tree: isTree, entry: true } as const] : []),
      ]),
    ...arrivals.map((path): Action => ({ kind: "write", path })),
  ];
}
