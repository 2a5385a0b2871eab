import type { RunContext } from "./invocation";

/** For reading a command line with no machine behind it, such as a rule's. */
export const NOWHERE: RunContext = {
  files: {
    kind: () => undefined,
    bytes: () => undefined,
    text: () => undefined,
    list: () => [],
    linkTarget: () => undefined,
  },
  cwd: undefined,
  home: "/",
  input: undefined,
  variable: () => undefined,
  recall: () => undefined,
};
