// Gemini CLI takes no hook from its command line, so the one that `init` registered is told the stage.
import { literal } from "../../model/word";
import { guardedReading } from "../../programs/invoke";
import { type FileHook, hooksIn } from "../common/hooks-file";
import { type Launcher, type LaunchRequest, refuseSwitches } from "../common/launcher";
import { SetupError, type SetupFinding, type Site } from "../setup/setup";
import { RUN_STAGE_VARIABLE } from "./env-files";
import { SWITCHES, TITLE } from "./guard";
import { HOOKS, loadingFindings, STAGE_ARGUMENT, trustFindings, valuesAt } from "./setup";

/** These do not keep the stage from holding. */
const HARMLESS: readonly string[] = ["registered-twice", "script-ignored"];

/** No stage lets through what does not parse. It is never run. */
const UNPARSABLE = "git push 'unclosed";

/** Its sandbox starts Gemini CLI anew in a container, with other variables and perhaps no hook. */
function sandboxed(site: Site): SetupFinding[] {
  const [setting] = valuesAt(["tools", "sandbox"], site);
  const variable = site.machine.env.GEMINI_SANDBOX;
  if (variable ? /^(?:0|false)$/.test(variable) : !setting?.value) return [];
  const message = `${TITLE}'s own sandbox is on, and the stage may not reach the hook inside it.`;
  return [{ kind: "hooks-disabled", message, fix: "Set GEMINI_SANDBOX=false for this run." }];
}

function tried(hook: FileHook, { stage, mode }: LaunchRequest, site: Site): SetupFinding[] {
  const failed = (message: string, fix: string): SetupFinding[] => [
    { kind: "hook-failed", file: hook.file, message, fix },
  ];
  if (!String(hook.handler.command).includes(STAGE_ARGUMENT)) {
    return failed(
      "Its entry for the hook cannot be told a stage.",
      "Delete it, and run `stagefence init --host gemini`.",
    );
  }
  const trial = hook.trial(UNPARSABLE);
  const result = site.withScratch((logs) =>
    site.run({ ...trial, env: { ...trial.env, [RUN_STAGE_VARIABLE]: stage, STAGEFENCE_LOG_DIR: logs } }),
  );
  if (mode === "enforce" ? trial.isRefusal(result) : result.status === 0 && result.stderr === "") return [];
  return failed("The hook that it registers does not answer.", "`stagefence doctor --host gemini` says why.");
}

export const launchGemini: Launcher = async (request, project) => {
  const { program, args, cwd, stage, mode } = request;
  const [flag] = request.hookFlags;
  if (flag !== undefined) {
    throw new SetupError(
      `${flag} is not available for ${TITLE}, which only runs the hook that \`init\` registered.`,
      request.distrustsWorkTree ? "Use another client for a work tree that you do not trust." : "Set it in the policy.",
    );
  }
  refuseSwitches(guardedReading("gemini", args.map(literal)), { ...SWITCHES, options: { "--sandbox": true } }, request);
  // It reads the settings of the folder that it starts in, and of none above.
  const site: Site = { ...project, root: cwd, run: (call) => project.run({ cwd, ...call }) };
  const [obstacle] = [
    ...loadingFindings(mode, site).filter(({ kind }) => !HARMLESS.includes(kind)),
    ...trustFindings(site),
    ...sandboxed(site),
    ...hooksIn(HOOKS, site).flatMap((hook) => tried(hook, request, site)),
  ];
  if (!obstacle) return { argv: [...program, ...args], env: { [RUN_STAGE_VARIABLE]: stage } };
  const { kind, file, message, fix } = obstacle;
  throw new SetupError(
    `${TITLE} was not started, since stage "${stage}" would not hold. ${file ? `${site.show(file)}: ` : ""}${message}`,
    kind === "not-registered" && cwd !== project.root
      ? `Start it in ${project.root}, after you ${fix.replace("Run", "run")}`
      : fix,
  );
};
