import type { Fields } from "../../../model/json";
import type { Project } from "../../../model/project";
import { textIn } from "../../common/other-hooks";
import { readAgentFiles } from "../native/agent-files";
import { frontmatterOf, readFrontmatter, textField } from "../native/frontmatter";

/**
 * The project's agents, as `--agents` takes them. A client that loads nothing of the work tree's would otherwise not
 * have those of the given policy. Their hooks, servers and permission modes are left behind.
 */
export function agentDefinitions({ machine, root }: Pick<Project, "machine" | "root">): Fields {
  const files = readAgentFiles(machine, root).filter(
    ({ scope, name, skipped }) => scope === "project" && name && !skipped,
  );
  // The nearest file comes last, so that it wins.
  const definitions = files.toReversed().map(({ path, name, tools, disallowedTools }) => {
    const text = textIn(path, machine);
    const head = frontmatterOf(text) ?? "";
    const [description, model] = ["description", "model"].map((key) => textField(readFrontmatter(head), key));
    const body = text.slice(text.indexOf(head) + head.length).replace(/^\s*-+/, "");
    return [name, { description, prompt: body.trim() || description, tools, disallowedTools, model }];
  });
  return Object.fromEntries(definitions);
}
