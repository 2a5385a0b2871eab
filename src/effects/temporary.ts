// What mktemp has just made belongs to nobody else, so using it needs no grant, as writing to /dev/null needs none.
import { parentOf, resolvePath } from "../model/path";
import { flatten, holesStayBeneath, prefixOf, textOf, type Word } from "../model/word";
import type { Analysis } from "../shell/frame";

/** These write nothing but plain files and folders. An archive or a patch may hold a link that leads anywhere. */
const MAKES_NO_LINKS = /^(mktemp|mkdir|touch|tee|g?sed|sort|uniq|truncate|chmod|rm|rmdir|unlink|dd|curl|wget|yq)$/;

/** Whether a path is a fresh name in the system's temp folder, or lies in one. */
export function isTemporary(path: Word, { env, files, mayBeStarved }: Analysis): boolean {
  const [, name, ...rest] = path;
  if (typeof name !== "object" || !name.fresh || mayBeStarved) return false;
  const folders = ["/tmp", resolvePath("/", env.TMPDIR || "/tmp")];
  if (!folders.includes(parentOf(prefixOf(path)))) return false;
  if (rest.length === 0) return true;
  // If mktemp fails its output is empty, and `"$dir/etc/x"` is /etc/x.
  const top = (textOf(rest) === undefined ? /^\/([^/]+)\// : /^\/([^/]+)/).exec(prefixOf(rest))?.[1];
  return (
    top !== undefined && holesStayBeneath(rest) && !flatten(rest).includes("..") && files.kind(`/${top}`) === undefined
  );
}

/** `program` is absent for a redirection. */
export function makesNoLinks(program: string | undefined): boolean {
  return program === undefined || MAKES_NO_LINKS.test(program);
}
