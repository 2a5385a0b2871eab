import type { HereDoc, Redirect, Redirection } from "unbash";
import { flatten, hole, join, literal, prefixOf, textOf, unflatten, type Word } from "../../model/word";
import { expandWords } from "../expand/fields";
import { expandQuoted, expandValue } from "../expand/segments";
import { assignNamed } from "../expand/variables";
import { type Frame, type Input, inputOf, type Outcome, type Shell, SILENCE } from "../frame";
import { joinStates } from "../state";
import { syntaxFault, wordIn } from "../words/parse";

/**
 * Opens the redirections, runs the command with its new input, and gives its outcome. Files are written last, so
 * that what the command prints is known to be in them.
 */
export function withRedirects(nodes: readonly Redirection[], shell: Shell, run: (frame: Frame) => Outcome): Outcome {
  if (nodes.length === 0) return run(shell.frame);
  const plan: Plan = { input: shell.frame.input, writes: [], stdout: "kept", mixesErrors: false, mayFail: false };
  for (const node of nodes) open(node, plan, shell);
  const opened: Shell = { frame: shell.frame, state: shell.state };
  const outcome = run({ ...shell.frame, input: plan.input, isHeard: shell.frame.isHeard || plan.stdout !== "kept" });
  const printed = plan.mixesErrors && !isKnownText(outcome) ? undefined : outcome.output;
  // If a file cannot be opened nothing is printed, so known text is no longer sure. A hole may be empty anyway.
  const hasText =
    printed && "text" in printed && printed.text.some((piece) => typeof piece === "string" && piece !== "\n");
  const passedOn = plan.mayFail && hasText ? undefined : printed;
  for (const write of plan.writes) {
    const stream = write === plan.stdout ? printed : undefined;
    for (const path of write.paths) shell.frame.analysis.write(path, opened, { stream, append: write.append });
  }
  // A file that cannot be opened fails the command before it runs.
  const failed = plan.mayFail ? joinStates(outcome.failed, opened.state) : outcome.failed;
  return {
    ok: outcome.ok,
    failed,
    output: plan.stdout === "kept" ? passedOn : plan.stdout === "lost" ? undefined : SILENCE,
  };
}

interface Write {
  readonly paths: readonly Word[];
  readonly append: boolean;
}

interface Plan {
  input: Input;
  readonly writes: Write[];
  stdout: "kept" | "lost" | Write;
  mixesErrors: boolean;
  mayFail: boolean;
}

function isKnownText({ output }: Outcome): boolean {
  return output !== undefined && "text" in output && textOf(output.text) !== undefined;
}

function open(node: Redirection, plan: Plan, shell: Shell): void {
  const { descriptor } = node;
  if (descriptor?.type === "FileDescriptorVariable")
    assignNamed(literal(descriptor.name), [hole(descriptor.name, "number")], shell);
  const given = descriptor === undefined ? undefined : descriptor.type === "FileDescriptor" ? descriptor.value : -1;
  if (node.type === "Redirect") {
    openFile(node, given ?? (node.operator.startsWith("<") ? 0 : 1), plan, shell);
    return;
  }
  const text =
    node.type === "HereDoc" ? heredocText(node, shell) : join(node.target ? expandValue(node.target, shell) : "", "\n");
  if ((given ?? 0) === 0) plan.input = inputOf({ text });
}

function openFile({ operator, target }: Redirect, descriptor: number, plan: Plan, shell: Shell): void {
  const { frame } = shell;
  if (!target) throw syntaxFault(`\`${operator}\` names no file`);
  const { words, inZsh = [] } = expandWords([target], shell);
  const paths = [...words, ...inZsh];
  const [first = []] = paths;
  plan.mayFail ||= !/^([012]|\/dev\/null)$/.test(textOf(first) ?? "");
  if (operator.endsWith("&") && (/^(\d+-?|-)$/.test(textOf(first) ?? "") || isDescriptorVariable(first))) {
    duplicate(descriptor, textOf(first), plan, frame);
    return;
  }
  for (const path of paths) checkSocket(path, shell);
  if (operator.startsWith("<")) {
    for (const path of paths) frame.analysis.read(path, shell);
    if (descriptor === 0) plan.input = inputOf(paths.length === 1 && operator !== "<&" ? { file: first } : undefined);
    // Linux opens /dev/stdout anew, so `echo x 1<file >/dev/stdout` writes the file.
    if (operator !== "<>" && descriptor !== 1 && descriptor !== 2) return;
  }
  const write = { paths, append: operator.endsWith(">>") };
  plan.writes.push(write);
  if (descriptor === 1) plan.stdout = paths.some((path) => /^\/dev\/(std|fd)/.test(prefixOf(path))) ? "lost" : write;
}

/** bash takes `/dev/tcp/HOST/PORT` for a socket. */
function checkSocket(path: Word, shell: Shell): void {
  const { analysis } = shell.frame;
  if (!prefixOf(path).startsWith("/dev/tcp/") && !prefixOf(path).startsWith("/dev/udp/")) return;
  analysis.addUnknown("it opens a network connection", shell.frame);
  analysis.addConnection(unflatten(flatten(path).split("/")[3]?.toLowerCase() ?? ""), shell);
}

function isDescriptorVariable(word: Word): boolean {
  return word.length === 1 && typeof word[0] === "object" && word[0].shape === "number";
}

function duplicate(descriptor: number, from: string | undefined, plan: Plan, frame: Frame): void {
  if (descriptor === 0) plan.input = inputOf(undefined);
  else if (descriptor === 1) plan.stdout = "lost";
  else plan.mixesErrors = true;
  if (from === "0" && (descriptor === 1 || descriptor === 2))
    frame.analysis.addUnknown("it writes to its own input", frame);
}

function heredocText({ body, delimiter, operator }: HereDoc, shell: Shell): Word {
  const { source } = shell.frame;
  const untabbed = (text: string): string => (operator === "<<-" ? text.replace(/^\t+/gm, "") : text);
  if (delimiter?.quoted) return wordIn(source, untabbed(body.text));
  // bash joins continued lines before it looks for the delimiter; the parser does not.
  if (
    body.text.includes("\\\n") &&
    untabbed(body.text.replaceAll("\\\n", ""))
      .split("\n")
      .includes(delimiter?.value ?? "")
  ) {
    throw syntaxFault("a backslash splits the line that ends a heredoc");
  }
  const value = body.text.includes("\\") ? body.text.replace(/\\([$`\\])|\\\n/g, "$1") : body.text;
  const parts = body.parts ?? [{ type: "Literal", pos: body.pos, end: body.end, text: body.text, value }];
  return expandQuoted(parts, shell).map((piece) => (typeof piece === "string" ? untabbed(piece) : piece));
}
