/** One line of a git configuration file. */
export interface ConfigEntry {
  /** `section.subsection.name`, with the section and the name in lower case. */
  readonly key: string;
  readonly value: string;
}

const SECTION = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]/y;
const NAME = /([A-Za-z][A-Za-z\d-]*)[ \t]*(=?)/y;
const BLANK = /\s+|[#;][^\n]*/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", b: "\b", "\n": "", '"': '"', "\\": "\\" };

/** Reads git's configuration syntax in one pass. Gives nothing where git itself would refuse the file. */
export function parseGitConfig(source: string): ConfigEntry[] | undefined {
  const text = source.replaceAll("\r\n", "\n");
  const entries: ConfigEntry[] = [];
  let section = "";
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  while (at < text.length) {
    if (take(BLANK)) continue;
    const header = take(SECTION);
    if (header) {
      const subsection = header[2] === undefined ? "" : `.${header[2].replace(/\\(.)/g, "$1")}`;
      section = `${header[1]?.toLowerCase()}${subsection}`;
      continue;
    }
    const name = take(NAME);
    const read = name && (name[2] ? readValue(text, at) : { value: "true", end: at });
    if (!read) return undefined;
    entries.push({ key: `${section}.${name[1]?.toLowerCase()}`, value: read.value });
    at = read.end;
  }
  return entries;
}

function readValue(text: string, start: number): { value: string; end: number } | undefined {
  let value = "";
  let spaces = "";
  let quoted = false;
  let at = start;
  for (; at < text.length && text[at] !== "\n"; at++) {
    const char = text[at] as string;
    if (!quoted && (char === "#" || char === ";")) break;
    if (!quoted && (char === " " || char === "\t")) {
      if (value !== "") spaces += " ";
      continue;
    }
    const meant = char === "\\" ? ESCAPES[text[++at] ?? "\n"] : char === '"' ? "" : char;
    if (meant === undefined) return undefined;
    if (char === '"') quoted = !quoted;
    value += spaces + meant;
    spaces = "";
  }
  return quoted ? undefined : { value, end: at };
}
