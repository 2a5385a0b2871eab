import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isSecretName } from "../../audit/redact/secret-name";
import { anchoredAt } from "../../hosts/claude-code/launch/merge";
import { readAsHost } from "../../hosts/claude-code/native/skipped-file";
import { type Fields, fieldsOf } from "../../model/json";
import { stateRoot } from "../../system/user-folders";
import { makePrivateFolder, PRIVATE_FILE } from "../../system/write";
import { UsageError } from "../output";

/** Linux allows one argument 128 KB. */
const MAX_ARGUMENT_BYTES = 100_000;

function readText(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "does not exist" : "cannot be read";
    throw new UsageError(`The --settings file ${file} ${cause}.`, "Give a JSON file, or the JSON itself.");
  }
}

/** The user's own `--settings`, a file or JSON. What the client would skip is refused: the hook would go with it. */
export function readOwnSettings(value: string | undefined): Fields {
  if (value === undefined) return {};
  const file = value.trimStart().startsWith("{") ? undefined : resolve(value);
  const read = readAsHost(file === undefined ? value : readText(file));
  if ("problem" in read) {
    const { line, cause, fix } = read.problem;
    const place = file === undefined ? "your --settings" : `${file}:${line}`;
    throw new UsageError(`Claude Code would skip the settings, and the hook with them: ${place}: ${cause}.`, fix);
  }
  return file === undefined ? read.settings : anchoredAt(dirname(file), read.settings);
}

/** Every user of the machine can read a process's arguments. */
function fitsArgument(settings: Fields): boolean {
  const holdsSecret = Object.keys(fieldsOf(settings.env)).some(
    (name) => isSecretName(name) || name.includes("HEADERS"),
  );
  return !holdsSecret && Buffer.byteLength(JSON.stringify(settings)) <= MAX_ARGUMENT_BYTES;
}

/** Gives `use` a private file with the settings, if they cannot be an argument. It lies where self-protection guards it. */
export async function withSettingsFile<T>(settings: Fields, use: (file?: string) => Promise<T>): Promise<T> {
  if (fitsArgument(settings)) return use();
  const parent = stateRoot(process.env);
  makePrivateFolder(parent);
  const folder = mkdtempSync(join(parent, "run-"));
  try {
    const file = join(folder, "settings.json");
    writeFileSync(file, JSON.stringify(settings), PRIVATE_FILE);
    return await use(file);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
