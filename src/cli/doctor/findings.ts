import type { Checked, SetupFinding } from "../../hosts/setup/setup";
import { colour, counted, plain, print } from "../output";

export type Show = (path: string) => string;

function findingLines({ kind, file, line, stage, message, fix }: SetupFinding, show: Show): string[] {
  const place = file === undefined ? "" : ` in ${show(file)}${line === undefined ? "" : `:${line}`}`;
  const inStage = stage === undefined ? "" : `, stage "${plain(stage)}"`;
  return [`${colour.red(colour.bold(kind))}${place}${inStage}`, `  ${plain(message)}`, `  Fix: ${plain(fix)}`, ""];
}

/** What was seen to be in order, each finding, and their count. */
export function printVerdict({ findings, notes }: Checked, show: Show): void {
  print(
    ...(notes.length > 0 ? [...notes.map(plain), ""] : []),
    ...findings.flatMap((finding) => findingLines(finding, show)),
    findings.length === 0 ? colour.green("No findings.") : colour.red(`${counted(findings.length, "finding")}.`),
  );
}
