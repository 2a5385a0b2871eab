// The context, cluster and namespace that kubectl and helm act on.
import { flatten, literal, textOf, unflatten, type Word } from "../../model/word";
import type { Action, RunContext } from "../spec/invocation";
import { at, listOf, parseYaml } from "../tasks/yaml";
import { currentChoices, noteChoice, settingsText, UNKNOWN_TARGET } from "./access";

const CONTEXT = "kubernetes context";
const NAMESPACE = "kubernetes namespace";

export interface Selection {
  readonly file?: Word;
  readonly context?: Word;
  readonly namespace?: Word;
}

export function choosesContext(name: Word | undefined, runContext: RunContext): Action[] {
  return noteChoice(CONTEXT, name, runContext);
}

export function choosesNamespace(name: Word | undefined, runContext: RunContext): Action[] {
  return noteChoice(NAMESPACE, name, runContext);
}

/** Where KUBECONFIG lists several files, the first that has a value gives it. */
export function clusterTargets({ file, context, namespace }: Selection, runContext: RunContext): (Word | undefined)[] {
  const listed = flatten(runContext.variable("KUBECONFIG") ?? [])
    .split(":")
    .filter(Boolean)
    .map(unflatten);
  const named = file ? [file] : listed;
  const paths = named.length > 0 ? named : [literal(`${runContext.home}/.kube/config`)];
  const texts = paths.map((path) => settingsText(path, runContext));
  const configs = texts.map((text) => parseYaml(text ?? ""));
  const current = (): Word | undefined =>
    texts.includes(undefined)
      ? UNKNOWN_TARGET
      : literal(configs.map((config) => at(config, "current-context")?.text).find(Boolean) ?? "");
  const contexts = context ? [context] : currentChoices(CONTEXT, runContext, current);
  const described = contexts.flatMap((name) => {
    const entry = configs
      .flatMap((config) => listOf(at(config, "contexts")))
      .find((each) => at(each, "name")?.text === textOf(name));
    const own = (key: string): Word => literal(at(entry, "context", key)?.text ?? "");
    return [name, own("cluster"), ...(namespace ? [] : currentChoices(NAMESPACE, runContext, () => own("namespace")))];
  });
  // With one file to a cluster, the contexts are often all called `default`.
  const fileName = named.length === 1 ? textOf(named[0])?.replace(/.*\//, "") : undefined;
  return [...described, namespace, literal(fileName ?? "")];
}
