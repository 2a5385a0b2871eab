// This reads text, not a syntax tree: it must also cope with shell that does not parse, and with `bash -c '…<<EOF…'`.

const HEREDOC_OMITTED = "[heredoc omitted]";

/** The command with one marker in place of each heredoc's body, unless a shell runs that body as commands. */
export function withoutHeredocBodies(command: string): string {
  if (!command.includes("<<") || !command.includes("\n")) return command;
  const kept: string[] = [];
  let awaited: string[] = [];
  let isContinued = false;
  for (let start = 0; start <= command.length; ) {
    const delimiter = awaited.at(-1);
    const line = command.slice(start, endOfLine(command, start));
    start += line.length + 1;
    if (delimiter === undefined || isContinued) {
      kept.push(line);
      const opened = delimitersIn(line);
      if (opened.length > 0 && awaited.length === 0) awaited = opened.reverse();
      isContinued = line.endsWith("\\");
    } else if (closes(line, delimiter)) {
      kept.push(line);
      awaited.pop();
      // What follows a closing quote is shell again: `EOF)" && cat > b <<EOF`.
      if (awaited.length === 0) awaited = delimitersIn(line).reverse();
    } else {
      if (kept.at(-1) !== HEREDOC_OMITTED) kept.push(HEREDOC_OMITTED);
      // Only a line that holds the delimiter can end the body.
      const next = command.indexOf(delimiter, start);
      if (next < 0) break;
      start = Math.max(start, command.lastIndexOf("\n", next) + 1);
    }
  }
  return kept.join("\n");
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

function delimitersIn(line: string): string[] {
  if (!line.includes("<<")) return [];
  // A delimiter that starts with a digit or `$` is taken for a shift: `$((1 << 4))`.
  const openers = line.matchAll(
    /(?<!<)<<-?[ \t]*(?:\\?["']([^"'\\]{1,80})\\?["']|[\\"']*([^\s\d"'\\$<>|&;()=][^\s"'\\<>|&;()]*))/g,
  );
  return [...openers]
    .filter(({ index }) => !feedsShell(line.slice(Math.max(index - 40, 0), index)))
    .map(([, quoted, bare]) => quoted ?? bare ?? "");
}

function feedsShell(before: string): boolean {
  return /(?:^|[;&|(] *|\/bin\/)(?:ba|da|z)?sh(?: +-[a-z]*)* *$/.test(before);
}

/** Inside `bash -c '…'` or `$(…)`, the closing quote or bracket may follow the delimiter at once. */
function closes(line: string, delimiter: string): boolean {
  const text = line.startsWith("\t") ? line.trimStart() : line;
  return text.startsWith(delimiter) && `'")\r`.includes(text.charAt(delimiter.length));
}
