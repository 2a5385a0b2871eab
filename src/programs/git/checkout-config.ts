// A checkout cannot hold a `.git`, but it can hold a bare repository, whose settings and hooks git then obeys.
import { parseGitConfig } from "../../git/config-file";
import { LIMITS } from "../../model/limits";
import type { Parsed } from "../spec/argv";
import type { RunContext } from "../spec/invocation";
import { repositoryOf } from "./repository";

/** What `git init --bare` and `git clone --mirror` write. */
const USUAL_KEY =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|ignorecase|precomposeunicode|symlinks|logallrefupdates)|remote\..*\.(?:url|fetch|mirror|tagopt)|branch\..*\.(?:remote|merge)|user\.(?:name|email)|extensions\.(?:objectformat|refstorage))$/;

/** Whether git would use a repository that may have come with the checkout, and that can make it run something. */
export function obeysCheckout(parsed: Parsed, runContext: RunContext): boolean {
  const { files } = runContext;
  const repository = repositoryOf(parsed, runContext);
  if (typeof repository !== "object") return false;
  const isMadeByGit = (folder: string): boolean => /\/\.git(?:\/|$)/.test(folder);
  if (!isMadeByGit(repository.own) && files.kind(`${repository.own}/config.worktree`)) return true;
  if (isMadeByGit(repository.common)) return false;
  const file = `${repository.common}/config`;
  const text = files.kind(file) ? files.text(file, LIMITS.scriptBytes) : "";
  const entries = text === undefined ? undefined : parseGitConfig(text);
  const hasHook = files.list(`${repository.common}/hooks`).some((name) => READERS_HOOK.test(name));
  return hasHook || !entries?.every(({ key }) => USUAL_KEY.test(key));
}

/** Those that a query or a fetch can start. */
const READERS_HOOK = /^(?:post-index-change|reference-transaction|pre-auto-gc)$/i;
