import { flatten } from "../../model/word";
import { asForeign } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";

/** Like `gh auth token`, printing a cluster's secrets is more than reading the project. */
export const showsSecrets: Recogniser = (base, parsed) => {
  const words = [...parsed.operands, ...valuesOf(parsed, "--raw")];
  const namesSecrets = words.some((word) => /(?:^|,)secrets?(?![\w-])|\/secrets(?![\w-])/i.test(flatten(word)));
  return namesSecrets && hasOption(parsed, "--output", "--template", "--raw") ? asForeign(base) : base;
};
