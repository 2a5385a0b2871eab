import type { Machine } from "../../model/files";
import { isWithin, parentOf, repositoryRoot } from "../../model/path";
import { askGit, fieldsIn } from "../../system/git";
import { movedCaches } from "../plan/layout";
import type { Plan } from "../plan/plan";
import { isGitData } from "../plan/scratch";
import type { Change } from "./changes";

/** What toolchains keep in HOME for their own speed. No repository says that these are ignored. */
const HOME_CACHES = `.cache .npm .gradle .m2 .config/go go/pkg .cargo/registry .cargo/git .cargo/.global-cache
  .cargo/.package-cache .cargo/.package-cache-mutate`.split(/\s+/);

/** A tool that makes a cache folder often has it ignore itself, as pytest and ruff do. */
function ignoresItself({ before, children }: Change, { files }: Machine): boolean {
  const rules = before ? undefined : children.find(({ path, kind }) => kind === "file" && path.endsWith("/.gitignore"));
  return rules !== undefined && /^\*$/m.test(files.text(rules.source, 4096) ?? "");
}

/** git refuses a path beyond a link, and a repository's own data is never ignored. */
function askable(changes: readonly Change[]): Change[] {
  return changes
    .filter(({ path }) => !isGitData(path))
    .flatMap((change) => [change, ...(change.before?.isSymbolicLink() ? [] : askable(change.children))]);
}

/** The changed paths that are build output or caches. All that lies beneath one counts too. */
export function ignoredAmong(changes: readonly Change[], plan: Plan, machine: Machine): Set<string> {
  const ignored = new Set([...HOME_CACHES.map((name) => `${plan.home}/${name}`), ...movedCaches(machine)]);
  const questions = new Map<string, string[]>();
  for (const change of askable(changes)) {
    const { path, kind, before } = change;
    if (!plan.checkouts.some((checkout) => isWithin(path, checkout))) continue;
    if (ignoresItself(change, machine)) ignored.add(path);
    const root = repositoryRoot(parentOf(path), machine.files);
    if (root === undefined) continue;
    // git looks at the disk to tell a folder from a file, and a new folder is not there.
    const question = `./${path.slice(root.length + 1)}${kind === "folder" && !before ? "/" : ""}`;
    questions
      .set(root, questions.get(root) ?? [])
      .get(root)
      ?.push(question);
  }
  for (const [root, asked] of questions) {
    const answers = fieldsIn(askGit(root, ["check-ignore", "-z", "--stdin"], machine.env, `${asked.join("\0")}\0`));
    for (const answer of answers) ignored.add(`${root}/${answer.slice(2).replace(/\/$/, "")}`);
  }
  return ignored;
}
