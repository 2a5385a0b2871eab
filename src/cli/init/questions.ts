// `init` in a terminal. Loaded only then.
import * as prompts from "@clack/prompts";
import type { InitPlan, InitRequest } from "../../setup/init";
import type { Offers } from "../../setup/offers";
import { plain, plainLines } from "../output";

/** Ctrl-C or Escape. */
class Cancelled extends Error {}

async function answerTo<Value>(question: Promise<Value>): Promise<Exclude<Value, symbol>> {
  const answer = await question;
  if (prompts.isCancel(answer)) throw new Cancelled();
  return answer as Exclude<Value, symbol>;
}

async function pickFrom(
  message: string,
  options: prompts.Option<string>[],
  initialValues: string[],
): Promise<string[]> {
  return options.length === 0
    ? []
    : answerTo(prompts.multiselect({ message, options, initialValues, required: false }));
}

/** A question that a flag has answered is not asked. */
async function ask(request: InitRequest, offers: Offers): Promise<InitRequest> {
  const mode =
    request.mode ??
    (await answerTo(
      prompts.select({
        message: "What should happen to a call that the policy denies?",
        initialValue: offers.mode,
        options: [
          { value: "enforce", label: "Enforce", hint: "block it" },
          { value: "audit", label: "Audit", hint: "only log it, to see what would break" },
        ],
      }),
    ));
  const packs =
    request.packs ??
    (await pickFrom(
      "Which rule packs should hold in every stage?",
      offers.packs.map(({ name, description }) => ({ value: name, label: name, hint: description })),
      [],
    ));
  const readOnlyAgents = await pickFrom(
    "Which of your agents should be read-only?",
    offers.agents.map(({ name }) => ({ value: name, label: plain(name) })),
    offers.agents.filter(({ seemsReadOnly }) => seemsReadOnly).map(({ name }) => name),
  );
  const statusLine =
    request.statusLine ??
    (offers.statusLine && (await answerTo(prompts.confirm({ message: "Show the stage in the status line?" }))));
  return { ...request, mode, packs, readOnlyAgents, statusLine };
}

/** The plan that the person agreed to, or nothing. */
export async function interview(
  request: InitRequest,
  offers: Offers,
  planFor: (request: InitRequest) => InitPlan,
  describe: (plan: InitPlan) => string[],
): Promise<InitPlan | undefined> {
  prompts.intro("stagefence init");
  try {
    const plan = planFor(await ask(request, offers));
    const [policy] = plan.changes;
    if (policy && policy.action !== "unchanged") prompts.note(plainLines(policy.text?.trim() ?? ""), "The policy");
    prompts.log.message(describe(plan));
    const changesNothing = plan.changes.every(({ action }) => action === "unchanged");
    if (!changesNothing && !(await answerTo(prompts.confirm({ message: "Write these files?" })))) throw new Cancelled();
    prompts.outro("Checking that it holds.");
    return plan;
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    prompts.cancel("Nothing was written.");
    return undefined;
  }
}
