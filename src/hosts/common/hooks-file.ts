// The registration of a host that keeps command hooks in a JSON file.
import { type ParseError, parse } from "jsonc-parser";
import { type Fields, fieldsOf, isObject } from "../../model/json";
import { lineAt } from "../../model/text";
import type { Mode } from "../../model/verdict";
import { withHooks, withoutHooks } from "../setup/hooks-block";
import { handlersIn, isMarked, type PlacedHandler } from "../setup/hooks-shape";
import { valueIn } from "../setup/json-edit";
import {
  type FileEdit,
  type HostChange,
  type RegisteredHook,
  type RegisterRequest,
  type Scope,
  SetupError,
  type SetupFinding,
  type Site,
  type Trial,
} from "../setup/setup";
import { type ScriptFacts, scriptEdits } from "../setup/start-script";
import { startsHook } from "./other-hooks";
import {
  commandFor,
  type Layout,
  modeIn,
  pathIn,
  registrationFindings,
  SCRIPT_NAME,
  scopesAt,
  stillRegistered,
  textAt,
} from "./registration";

export interface HooksFile extends Layout {
  readonly event: string;
  readonly allowsComments: boolean;
  /** What the client does about a file that does not parse, to follow its name. */
  readonly whenBroken: string;
  readonly script: ScriptFacts;
  handler(mode: Mode, scope: Scope): Fields;
  /** What else in an enforcing handler lets a call run when the hook fails. */
  gapIn(handler: Fields): string | undefined;
  trial(handler: Fields, command: string, site: Site): Trial;
}

export interface FileHook extends RegisteredHook, PlacedHandler {}

function problemIn(host: HooksFile, path: string, site: Site): SetupFinding | undefined {
  const bytes = site.machine.files.bytes(path, Number.MAX_SAFE_INTEGER);
  if (!bytes) return undefined;
  // Both clients take the file for UTF-8, and stumble on a BOM.
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const errors: ParseError[] = [];
  if (isObject(parse(text, errors, { disallowComments: !host.allowsComments })) && errors.length === 0)
    return undefined;
  const isEncoding = /^[\uFEFF\uFFFD]|\0/.test(text);
  const cause = isEncoding ? "it has a byte order mark, or is not UTF-8" : "it is not a valid JSON object";
  const fix = isEncoding
    ? "Save it as UTF-8 without a BOM."
    : `Mend it: no trailing commas${host.allowsComments ? "" : " and no comments"}.`;
  const message = `${host.title} ${host.whenBroken}: ${cause}.`;
  return { kind: "settings-skipped", file: path, line: lineAt(text, errors[0]?.offset ?? 0), message, fix };
}

function editableText(host: HooksFile, path: string, site: Site): string {
  const text = site.read(path);
  const problem = text.trim() === "" ? undefined : problemIn(host, path, site);
  if (!problem) return text;
  throw new SetupError(
    `${site.show(path)}, line ${problem.line}: ${problem.message}`,
    `${problem.fix} Nothing was changed.`,
  );
}

export function settingsIn(host: HooksFile, scope: Scope, site: Site): Fields {
  return fieldsOf(valueIn(textAt(pathIn(host, scope, host.file, site), site)));
}

export function hooksIn(host: HooksFile, site: Site): FileHook[] {
  return scopesAt(host, site).flatMap((scope) =>
    handlersIn(settingsIn(host, scope, site))
      .filter(({ event, handler }) => event === host.event && startsHook(handler.command))
      .map((placed) => ({
        ...placed,
        file: pathIn(host, scope, host.file, site),
        scope,
        mode: modeIn(String(placed.handler.command)),
        stage: isMarked(placed.handler)
          ? undefined
          : /--stage[= ]["']?([\w.-]+)/.exec(String(placed.handler.command))?.[1],
        ignoresVariables: true,
        trial: (command) => host.trial(placed.handler, command, site),
      })),
  );
}

export function registrationEdits(host: HooksFile, { scope, mode }: RegisterRequest, site: Site): FileEdit[] {
  const path = pathIn(host, scope, host.file, site);
  const hooks = { [host.event]: [{ hooks: [host.handler(mode, scope)] }] };
  const text = withHooks(editableText(host, path, site), hooks, isMarked);
  const script = scriptEdits(pathIn(host, scope, SCRIPT_NAME, site), host.script, site);
  return [{ path, text, purpose: "the hook's registration" }, ...script];
}

export function removal(host: HooksFile, scopes: readonly Scope[], site: Site): HostChange {
  const hooks = hooksIn(host, site);
  const edits = scopesAt(host, site)
    .filter((scope) => scopes.includes(scope))
    .flatMap((scope): FileEdit[] => {
      const path = pathIn(host, scope, host.file, site);
      const present = site.read(path);
      const text = present.includes("stagefence") ? withoutHooks(editableText(host, path, site), isMarked) : present;
      const script = text.includes(SCRIPT_NAME)
        ? []
        : scriptEdits(pathIn(host, scope, SCRIPT_NAME, site), undefined, site);
      return [...(text === present ? [] : [{ path, text, purpose: "the hook" }]), ...script];
    });
  const ours = hooks.filter(({ handler }) => isMarked(handler));
  const byHand = hooks
    .filter((hook) => !ours.includes(hook))
    .map(
      ({ file }) => `${site.show(file)} has an entry for the hook that stagefence did not write. Delete it by hand.`,
    );
  return { edits, warnings: [...stillRegistered(host, ours, scopes, site), ...byHand] };
}

function gapsIn(host: HooksFile, { matcher, handler, mode }: FileHook): string[] {
  const seesEveryCall = [undefined, "", "*", ".*"].includes(matcher as string) && !handler.async;
  return [
    seesEveryCall ? undefined : '"matcher" or "async" narrows it',
    new RegExp(`--host[= ]["']?${host.name}`).test(String(handler.command))
      ? undefined
      : `it lacks --host ${host.name}`,
    mode === "enforce" ? host.gapIn(handler) : undefined,
  ].filter((gap) => gap !== undefined);
}

/** What in the hooks' own files keeps the hook from running as `mode` needs. */
export function hooksFileFindings(host: HooksFile, mode: Mode | undefined, site: Site): SetupFinding[] {
  const hooks = hooksIn(host, site);
  const broken = scopesAt(host, site).flatMap(
    (scope) => problemIn(host, pathIn(host, scope, host.file, site), site) ?? [],
  );
  const incomplete = hooks.flatMap((hook) => {
    const gaps = gapsIn(host, hook);
    if (gaps.length === 0) return [];
    const fix = `Delete that entry, and run ${commandFor("init", host, hook.scope)}.`;
    return [
      {
        kind: "registration-incomplete",
        file: hook.file,
        message: `Some calls can pass the hook by: ${gaps.join("; ")}.`,
        fix,
      },
    ];
  });
  return [...broken, ...registrationFindings(host, hooks, mode, site), ...incomplete];
}
