import { Fault } from "../../src/model/fault";
import { loadPolicy } from "../../src/policy/file/load";
import { thisMachine } from "../../src/system/disk";
import { scratchProject } from "../support/scratch";

export const POLICY = ".claude/stagefence.json";

/** A scratch project whose policy can be loaded in this process. */
export function policyProject(files = {}) {
  const project = scratchProject(files);
  const load = (start = project.root, file = undefined) => loadPolicy(start, thisMachine(project.env), file);
  /** The fault that loading gives, with the project's folder left out of its text. */
  const fault = () => {
    try {
      load();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const text = `${error.message} ${error.fix}`.replaceAll(`${project.root}/`, "");
      return { kind: error.kind, files: error.files, text };
    }
    throw new Error("The policy loaded.");
  };
  return { ...project, load, fault };
}

export const loaded = (policy, files = {}) => policyProject({ [POLICY]: policy, ...files }).load();

export const faultOf = (policy, files = {}) => policyProject({ [POLICY]: policy, ...files }).fault();

export const texts = (rules) => rules.map(({ text }) => text);
