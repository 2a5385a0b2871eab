import { flatten } from "../../model/word";
import { extended } from "../spec/actions";
import { asForeign, UNSEEN_ARGUMENTS } from "../spec/amend";
import type { ProjectFile } from "../spec/format";
import type { Recogniser } from "../spec/invocation";
import { kindOf } from "../spec/paths";
import { ifItMentions, unlessEveryLine } from "../spec/project-files";

/** A version or an implementation, as against a path or a program's name: `3.12`, `pypy@3.10`, `>=3.11`. */
const PYTHON_REQUEST = /^(?:c?python|pypy|graalpy)?@?[\d<>=!~,. ]*t?$/;

/** uv starts the project's interpreter to ask it for its version, and its settings may move the cache. */
export const UV_FILES: readonly ProjectFile[] = [
  ".venv",
  "pyvenv.cfg",
  "uv.toml",
  unlessEveryLine(".python-version", PYTHON_REQUEST),
  unlessEveryLine(".python-versions", PYTHON_REQUEST),
  ifItMentions("pyproject.toml", /\buv\b/),
];

/** `uv python find ./x` runs x to see whether it is a Python. */
export const runsRequestedPython: Recogniser = (base, { operands: [request] }, runContext) => {
  if (!request || (PYTHON_REQUEST.test(flatten(request)) && kindOf(request, runContext) === "missing")) return base;
  const argv = [request, UNSEEN_ARGUMENTS];
  return extended(asForeign(base), [{ kind: "command", argv, word: request, keepsInput: false }]);
};
