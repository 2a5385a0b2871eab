// This reads text, not a syntax tree: it must also cope with shell that does not parse, and with `bash -c '…<<EOF…'`.

export const HEREDOC_OMITTED = "[heredoc omitted]";

/** The command with one marker in place of each heredoc's body, unless a shell runs that body as commands. */
export function withoutHeredocBodies(command: string): string {
  if (!command.includes("<<") || !command.includes("\n")) return command;
  const kept: string[] = [];
  let awaited: string[] = [];
  let isContinued = false;
  for (const line of command.split("\n")) {
    const delimiter = awaited.at(-1);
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
    } else if (kept.at(-1) !== HEREDOC_OMITTED) {
      kept.push(HEREDOC_OMITTED);
    }
  }
  return kept.join("\n");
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
