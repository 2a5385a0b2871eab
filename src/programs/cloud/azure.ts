// az's commands are groups and then a verb, and all else is an option. Not checked against the program.
import { flatten, HOLE_MARK, join, literal, prefixOf, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { hasOption, type Parsed, valuesOf } from "../spec/argv";
import type { BuiltInSpec, Recogniser, RunContext } from "../spec/invocation";
import { readTree } from "../spec/sweeps";
import { at, listOf, parseYaml } from "../tasks/yaml";
import { type Access, accessing, currentChoices, noteChoice, settingsText, UNKNOWN_TARGET } from "./access";
import { choosesContext } from "./kubeconfig";

const SUBSCRIPTION = "az subscription";

const READS = /(?:^| )(?:(?:list|show|get|check)(?:-\S+)?|exists|query|tail|version|wait|what-if|validate)$/;
const SECRETS =
  /^keyvault (?:secret|key) (?:show|download|backup|decrypt)$|(?:keys|admin-key|query-key|credential|appsettings|connection-string|secrets?) (?:list|show)(?<!keyvault secret list)$|(?:list|show|get)-\S*(?:keys?|token|secrets?|(?<!get-)credentials|connection-strings?|publishing-profiles)$|generate-sas$/;
const CHANGES_NOTHING =
  /^(?:login|logout|account|config|configure|extension|bicep|upgrade|acr login|$)|get-credentials$/;

function accessOf(command: string, parsed: Parsed): Access | undefined {
  if (command.includes(HOLE_MARK)) return undefined;
  if (SECRETS.test(command) || hasOption(parsed, "--expose-token", "--show-values")) return "secret";
  const method = flatten(valuesOf(parsed, "--method").at(-1) ?? literal("get"));
  if (CHANGES_NOTHING.test(command) && !/^account (?:show|list)/.test(command)) return "local";
  // A request may go to any address, with the user's token.
  if (command === "rest") return /^(?:get|head)$/i.test(method) ? "local" : "change";
  return READS.test(command) ? (parsed.doubtful.length === 0 ? "read" : "local") : "change";
}

/** An id stands for its subscription's name too. */
function subscriptionsOf(parsed: Parsed, runContext: RunContext): Word[] {
  const folder = runContext.variable("AZURE_CONFIG_DIR") ?? literal(`${runContext.home}/.azure`);
  const text = settingsText(join(folder, "/azureProfile.json"), runContext);
  const known = listOf(at(parseYaml(text ?? ""), "subscriptions"));
  const nameWhere = (key: string, value: string): Word =>
    literal(
      at(
        known.find((entry) => at(entry, key)?.text === value),
        "name",
      )?.text ?? "",
    );
  const stored = (): Word => (text === undefined ? UNKNOWN_TARGET : nameWhere("isDefault", "true"));
  const given = valuesOf(parsed, "--subscription").at(-1);
  const names = given ? [given] : currentChoices(SUBSCRIPTION, runContext, stored);
  return names.flatMap((name) => [name, nameWhere("id", flatten(name))]);
}

const recogniseAz: Recogniser = (base, parsed, runContext) => {
  const firstOption = parsed.argv.findIndex(
    (word, index) => index > 1 && prefixOf(word).startsWith("-") && !prefixOf(parsed.argv[1] ?? []).startsWith("-"),
  );
  const words = firstOption < 0 ? parsed.operands : parsed.argv.slice(1, firstOption);
  const command = words.map(flatten).join(" ");
  const [name] = valuesOf(parsed, "--name");
  const uploaded = /upload|secret set/.test(command) ? valuesOf(parsed, "--file", "--source", "-s") : [];
  const invocation = extended(base, [
    ...uploaded.map((path) => readTree(path, runContext)),
    ...(command === "account set"
      ? noteChoice(SUBSCRIPTION, valuesOf(parsed, "--subscription", "-s", "--name").at(-1), runContext)
      : []),
    ...(command === "aks get-credentials" ? choosesContext(name, runContext) : []),
  ]);
  const groups = [...valuesOf(parsed, "--resource-group"), ...(command.startsWith("group ") ? [name] : [])];
  return accessing(invocation, accessOf(command, parsed), [...subscriptionsOf(parsed, runContext), ...groups]);
};

export const AZ: BuiltInSpec = {
  ignore: `--subscription= -g|--resource-group= -n|--name= -o|--output= --query= --debug --verbose --only-show-errors
    -m|--method= -f|--file= --source= -s= --version`,
  options: { "-h|--help": "help" },
  when: { "0 --version": { is: "reader" } },
  recognise: recogniseAz,
};
