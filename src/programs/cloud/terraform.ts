// Checked against Terraform 1.15. OpenTofu has the same commands.

import { repositoryRoot, shownFrom } from "../../model/path";
import { flatten, HOLE_MARK, join, literal, textOf, unflatten, type Word } from "../../model/word";
import { formats } from "../formatters/rewrites";
import { extended } from "../spec/actions";
import { hasOption, optionsNamed, type Parsed, valuesOf } from "../spec/argv";
import { CHANGE, query } from "../spec/common";
import type { BuiltInSpec, Invocation, Recogniser, RunContext } from "../spec/invocation";
import { folderOf } from "../spec/places";
import { ifItMentions } from "../spec/project-files";
import { type Access, accessing, currentChoices, noteChoice, storedSetting, UNKNOWN_TARGET, verbOf } from "./access";

const WORKSPACE = "terraform workspace";
const READS = /^(?:plan|validate|show|graph|providers|providers schema|state show|modules)$/;
const CHANGES_NOTHING = /^(?:init|get|fmt|login|logout|console|providers|metadata|workspace (?:select|new)|$)/;

/** The usual views hide sensitive values. JSON does not, and neither does an output that is asked for by name. */
function showsSecrets(verb: string, parsed: Parsed): boolean {
  const [name] = parsed.operands;
  if (verb === "output" && name) return /pass|secret|token|key|credential|connection|\0/i.test(flatten(name));
  return verb === "state pull" || (/^(?:output|show)$/.test(verb) && hasOption(parsed, "-json", "-show-sensitive"));
}

function accessOf({ role }: Invocation, parsed: Parsed): Access | undefined {
  const verb = verbOf(parsed);
  if (verb.includes(HOLE_MARK) || parsed.hidesSubcommand) return undefined;
  if (showsSecrets(verb, parsed)) return "secret";
  if (role === "reader" || (READS.test(verb) && parsed.unlisted.length + parsed.doubtful.length === 0)) return "read";
  const isQuery = parsed.specs.at(-1)?.is === "reader" && !parsed.strangeSubcommand;
  return isQuery || READS.test(verb) || CHANGES_NOTHING.test(verb) ? "local" : "change";
}

/** Teams that use no workspaces tell their environments apart by folder, by variables or by the cloud's profile. */
function targetsOf(base: Invocation, parsed: Parsed, runContext: RunContext): (Word | undefined)[] {
  const { variable, files } = runContext;
  const folder = folderOf(base, runContext);
  const stored = (): Word | undefined =>
    storedSetting(join(variable("TF_DATA_DIR") ?? ".terraform", "/environment"), /(\S+)/, {
      ...runContext,
      cwd: folder,
    });
  const fixed = variable("TF_WORKSPACE");
  const settings = valuesOf(parsed, "-var").map(flatten);
  return [
    ...(fixed?.length ? [fixed] : currentChoices(WORKSPACE, runContext, stored)),
    ...(verbOf(parsed).startsWith("workspace") ? parsed.operands : []),
    ...valuesOf(parsed, "-var-file"),
    ...settings.flatMap((text) => /^(?:env|environment|stage)=(.*)/.exec(text)?.slice(1).map(unflatten) ?? []),
    folder === undefined
      ? UNKNOWN_TARGET
      : literal(shownFrom(repositoryRoot(folder, files) ?? folder, folder).replace(/^\.$/, "")),
    variable("AWS_PROFILE"),
  ];
}

const recogniseTerraform: Recogniser = (base, parsed, runContext) => {
  const selects = /^workspace (?:select|new)$/.test(verbOf(parsed));
  const notes = selects ? noteChoice(WORKSPACE, parsed.operands.at(-1), runContext) : [];
  return accessing(extended(base, notes), accessOf(base, parsed), targetsOf(base, parsed, runContext));
};

/** `-check` turns writing off. Of two values the last counts, so only plain ones are believed. */
function rewritesFiles(parsed: Parsed): boolean {
  const last = (name: string): string | undefined => {
    const option = optionsNamed(parsed, name).at(-1);
    return option && textOf(option.value ?? literal("true"));
  };
  return last("-check") !== "true" && last("-write") !== "false";
}

const PLAN: BuiltInSpec = {
  ignore: `-destroy -refresh-only -refresh=? -replace= -target= -var|--var= -compact-warnings -detailed-exitcode -input=?
    -lock=? -lock-timeout= -no-color -parallelism= -json -auto-approve`,
  options: { "-var-file|--var-file= -state=": "read", "-out|--out= -generate-config-out=": "write" },
  operands: "text...",
};

const SHOW: BuiltInSpec = { ignore: "-json|--json -no-color -show-sensitive", operands: "text..." };

export const TERRAFORM: BuiltInSpec = {
  is: "reader",
  optionsFirst: true,
  ignore: "-version|--version|-v",
  options: { "-chdir=": "chdir", "-help|--help|-h": "help" },
  // A backend may name a program to run for its credentials.
  loads: [ifItMentions(".terraform/terraform.tfstate", /"command"/)],
  subcommands: {
    version: query("-json"),
    output: query("-json|--json -raw|--raw -no-color"),
    state: { subcommands: { list: query("-id="), show: SHOW, pull: CHANGE } },
    workspace: { subcommands: { list: query(), show: query(), select: CHANGE, new: CHANGE, delete: CHANGE } },
    fmt: {
      ignore: "-check|--check=? -diff|--diff -recursive|--recursive -no-color -list|--list=? -write|--write=?",
      operands: "may-read...",
      is: "reader",
      recognise: formats(rewritesFiles),
    },
    plan: PLAN,
    apply: PLAN,
    destroy: PLAN,
    validate: SHOW,
    show: SHOW,
    graph: { ignore: "-type= -draw-cycles -plan=" },
    modules: SHOW,
    providers: { subcommands: { schema: SHOW } },
  },
  recognise: recogniseTerraform,
};
