import { mayHideOption, type Word } from "../../model/word";

/** A described program's command line, with each option under its first spelling. */
export interface Usage {
  /** With its subcommands. Empty for a foreign program. */
  readonly program: string;
  readonly options: readonly string[];
  readonly values: ReadonlyMap<string, string | undefined>;
  readonly operands: readonly Word[];
}

/** Whether it surely has no option but these. */
export function hasOnly({ options, operands }: Usage, allowed: RegExp): boolean {
  return options.every((name) => allowed.test(name)) && !operands.some(mayHideOption);
}

/** Options of grep and rg that choose what matches, and leave the form of the output alone. */
export const MATCHING = "-[eEFGPiwxvsSam]|--no-messages";
