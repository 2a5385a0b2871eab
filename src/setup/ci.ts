import { WORKFLOW_PATH, workflowText } from "../ci/workflow";
import type { HostChange, Site } from "../hosts/setup/setup";
import { fieldsOf, parseJson } from "../model/json";
import { resolvePath } from "../model/path";

const SOURCE_VARIABLE = "STAGEFENCE_SOURCE";

/** The workflow is the team's to edit, so one that is there stays. */
export function workflowChange(site: Site): HostChange {
  const path = resolvePath(site.root, WORKFLOW_PATH);
  const { dependencies, devDependencies } = fieldsOf(parseJson(site.read(resolvePath(site.root, "package.json"))));
  const source = fieldsOf(devDependencies).stagefence ?? fieldsOf(dependencies).stagefence;
  const text = workflowText(typeof source === "string" ? source : undefined);
  const present = site.read(path);
  const edit = { path, text: present || text, purpose: "the review of pull requests" };
  if (present !== "") {
    const differs = present.replaceAll("\r\n", "\n") !== text;
    const warning = `${site.show(path)} differs from what init writes, and was kept. Delete it to get a new one.`;
    return { edits: [edit], warnings: differs ? [warning] : [] };
  }
  const variable = `Set its variable ${SOURCE_VARIABLE} to stagefence's tarball or git URL.`;
  const nextSteps = [
    "Give the GitHub repository the secret ANTHROPIC_API_KEY.",
    ...(text.includes(`vars.${SOURCE_VARIABLE}`) ? [variable] : []),
  ];
  return { edits: [edit], warnings: [], nextSteps };
}
