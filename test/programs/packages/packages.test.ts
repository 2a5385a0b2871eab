import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

describe("Python", () =>
  cases(
    scratchProject(),
    `
    pip list --pre --format json → reader
    pip install --help → reader; rehearses
    uv python find 3.12 → reader
    uv python find ./x.sh → foreign; command ./x.sh …
    uv python list x → foreign; command x …
    uv run --env-file .env pytest → foreign; may-read .env; command pytest
    uv run --no-default-groups -P a git push → foreign; command git push`,
  ));
