import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../support/scratch";

export const page = (name) => readFileSync(join(CHECKOUT, "docs", name), "utf8");

/** The text of each fenced block in that language. */
export const blocksIn = (text, language) =>
  [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((match) => match[1] === language).map((match) => match[2]);
