import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

describe("apply_patch", () =>
  cases(
    scratchProject(),
    `
    «*** Begin Patch⏎*** Add File: a b⏎+x⏎  *** Delete File: c ⏎*** End Patch» | apply_patch → writer; write a b; write c
    apply_patch '*** Update File: a⏎*** Move to: b⏎+*** Add File: c' → writer; write a; write b
    «*** Add File: a⏎+$X» | apply_patch → writer; write a; unknown
    applypatch → foreign; unknown`,
  ));
