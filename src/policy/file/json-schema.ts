import * as z from "zod/mini";
import { PERMISSION_MODES, policySchema } from "./schema";

type Json = Record<string, unknown>;

const RULES = "Rules in Claude Code's syntax, as a list or one comma-joined string.";

/** By a key's name, or by its parent's and its own where one name has several meanings. The hook never loads these. */
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  $schema: "Where editors find this schema.",
  version: "The version of the policy format. It may be left out.",
  description: "What this is for, in a sentence.",
  extends:
    'Policies to add: npm packages, "./relative/files.json", or rule packs such as "stagefence/rules/secrets.json".',
  mode: '"enforce" (the default) blocks. "audit" only logs what would be blocked.',
  defaultStage: "The stage that holds unless --stage, STAGEFENCE_STAGE or `stagefence stage` picks another.",
  deny: `What is denied in every stage. ${RULES}`,
  ask: `What needs the user's approval in every stage. ${RULES}`,
  modes: 'A stage for each of the client\'s permission modes: { "plan": "plan" }. It binds subagents too.',
  ...Object.fromEntries(PERMISSION_MODES.map((mode) => [`modes.${mode}`, `The stage for the "${mode}" mode.`])),
  sandbox: "Runs a command that no rule grants inside an OS sandbox, instead of refusing it. An object means true.",
  "sandbox.read": "Further paths that can be read in the sandbox: absolute, from ~/, or from the project's root.",
  "sandbox.write": "Further folders whose writes outlast the sandbox, such as a shared cache.",
  "sandbox.env": "Variables that the sandbox keeps though they look like credentials. A name may hold *.",
  trustHooks: "Parts of the commands of other PreToolUse hooks that never rewrite a call.",
  examples: "Calls with the verdict that each must get. `stagefence test` runs them.",
  agents: "A stage for each agent type. It binds that agent and those that it starts, on top of the active stage.",
  stages: "Stages by name. One with the name of a built-in or extended stage adds to it.",
  programs: 'Specs for the team\'s own tools, keyed by name, with aliases after bars: "deploy|dp".',
  inherit: "Which of Claude Code's own restrictions stagefence enforces too.",
  log: "Where the audit log is kept, and how large it may grow.",

  "stages.extends": "Stages whose rules are added. No allow lifts an inherited deny.",
  "stages.allow": `What is granted. ${RULES}`,
  "stages.ask": `What needs the user's approval. Ask beats allow. ${RULES}`,
  "stages.deny": `What is denied. Deny beats ask and allow. ${RULES}`,
  only: 'For each kind of rule named, anything else of that kind is denied: ["Edit(src/**)"]. It grants nothing.',
  lift: "Denies of a built-in stage to drop, so that this stage can ask instead, or allow.",
  default: "The verdict for an effect that no rule names. Left out: deny if the stage grants anything, else allow.",
  opaque: 'The verdict when only an unknown value could match a rule. Left out: the same as "default".',
  readOnlyCommands: "Grants every command that is known only to read.",
  unattended: "Nobody can answer a prompt: granted calls are approved outright, and ask becomes deny.",
  rule: 'One rule, or several that share the reason: "Bash(git push:*)".',
  reason: "What the model is told when the rule fires. Say what to do instead.",
  except: "Rules for what this one spares. They match narrowly, as allow rules do.",
  "rule.when": "Conditions that must all hold. Each is a glob or a list of them, and !glob rules a value out.",
  branch: "The git branch that is checked out.",
  cwd: "The folder that the command runs in, written as in a path rule.",
  "when.env": 'Values of environment variables: { "AWS_PROFILE": "prod*" }. A variable that is not set matches none.',
  access: "What a cloud tool's command does: read, secret, change or local.",
  target: "The context, profile, workspace, namespace or project that a cloud tool's command acts on.",

  "examples.allow": "Calls that must be allowed: a shell command, Tool(subject), or an object.",
  "examples.ask": "Calls that must get a prompt: a shell command, Tool(subject), or an object.",
  "examples.deny": "Calls that must be denied: a shell command, Tool(subject), or an object.",
  command: "A shell command, or Tool(subject).",
  tool: 'The tool that is called, in place of "command".',
  subject: "The tool's path, URL, agent type or skill.",
  agent: "The type of the subagent that makes the call.",

  stage: "The stage that binds this agent.",
  delegates: "Agent types that it may start without passing its own limits on.",
  settings: "Enforce permissions.deny from Claude Code's settings files. Left out: true.",
  frontmatter: "Enforce disallowedTools and scoped tools from agent files. Left out: true.",
  folder: "The log's folder: absolute, from ~/, or from the project's root. Left out: in the user's state folder.",
  maxMegabytes: "The size at which the oldest records are dropped.",

  is: "reader and writer do only what the spec lists, plumbing only runs other commands, and foreign needs a rule.",
  ignore: 'Harmless options, apart by spaces: "-v|--verbose --format=". A final = takes a value.',
  options: 'What the value of each option is used for: { "-o|--output=": "write" }.',
  operands: 'What the operands are used for, in order. One may repeat: "text read...".',
  subcommands: "A spec for each subcommand, with aliases after bars.",
  when: 'Overrides, keyed by an option that is given ("-l|--list") or by the number of operands ("0", "2+").',
  publishes: "It sends a package, an image or a site to where others get it from, so the rule Publish matches it.",
  loads: "Project files that can make it run code or write. Where one is present, it is no reader.",
  grammar: 'How it reads "-o=x": getopt takes the value "=x", and pflag takes "x".',
  prints: "What the command's output is known to be, so that it is not taken for an option.",
};

function describe(node: unknown, parent: string): void {
  if (typeof node !== "object" || node === null) return;
  const { properties = {}, ...rest } = node as { properties?: Record<string, Json> };
  for (const [key, property] of Object.entries(properties)) {
    describe(property, key);
    property.description = DESCRIPTIONS[`${"rule" in properties ? "rule" : parent}.${key}`] ?? DESCRIPTIONS[key];
  }
  for (const child of Object.values(rest)) describe(child, parent);
}

/** The JSON Schema of a policy file, as rules/schema.json holds it. */
export function policyJsonSchema(): Json {
  const generated = z.toJSONSchema(policySchema(), { target: "draft-7", io: "input" });
  // zod gives one object for a part that several keys share, and each key needs a description of its own.
  const { $schema, ...schema } = JSON.parse(JSON.stringify(generated)) as Json;
  describe(schema, "");
  // VS Code reads the last two, and then accepts in a .json file what we accept.
  return { $schema, title: "stagefence policy", allowComments: true, allowTrailingCommas: true, ...schema };
}
