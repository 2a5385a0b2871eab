import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

describe("stagefence", () =>
  cases(
    scratchProject(),
    `
    stagefence check --stage plan 'git push' → reader
    stagefence log -n 5 --json → reader
    stagefence report --html a.html → reader; write a.html
    stagefence stage → reader
    stagefence stage release → foreign
    stagefence stage $MANY → foreign
    stagefence stage --clear → foreign
    stagefence doctor --client → foreign
    stagefence allow abc → foreign
    stagefence serve → foreign
    stagefence sandbox --stage review -- npm test → foreign
    stagefence init --help → reader; rehearses
    stagefence later → foreign`,
  ));
