import { describe, expect, test } from "vitest";
import { effectsIn, summaryIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

describe("scripts of the repository", () => {
  const scripts = scratchProject({
    "a.sh": '#!/bin/sh\nhere="$(cd "$(dirname "$0")" && pwd)"\n"$here/lib/b.sh" "$@"\n',
    "lib/b.sh": '#!/usr/bin/env bash\n\nif [ "$1" = go ]; then\n  k go\nfi\n',
    "loop.sh": "#!/bin/sh\nf() { f; }\nf\n./loop.sh\nk loop\n",
    "broken.sh": "#!/bin/sh\nk broken\nif\n",
    "tool.py": "#!/usr/bin/env python3\nk\n",
    binary: "k\n\0",
    "huge.sh": `k huge\n${"# padding\n".repeat(30_000)}`,
    "env.sh": "export PATH=/elsewhere\nship() { k ship; }\n",
  });
  const found = (command) =>
    effectsIn(scripts, command)
      .filter(({ argv }) => argv?.[0][0] === "k")
      .map(
        ({ origin }) =>
          `${origin.script.file.replace(`${scripts.root}/`, "")}:${origin.script.line} ${origin.denyOnly}`,
      );

  test.each([
    ["./a.sh go", "lib/b.sh:4 true"],
    ['./a.sh "$x"', "lib/b.sh:4 true"],
    ["./a.sh stay"],
    ["cat lib/b.sh | sh -s go", "lib/b.sh:4 true"],
    ["cp lib/b.sh c.sh && sh c.sh go", "c.sh:4 true"],
    ["echo k > n.sh; echo k >> n.sh; sh n.sh", "n.sh:1 true", "n.sh:2 true"],
    ["tee n.sh <<< k; . ./n.sh", "n.sh:1 true"],
    [". ./env.sh; ship", "env.sh:2 true"],
    ['eval "$(cat loop.sh)"', "loop.sh:5 true"],
    ['t=$(mktemp); echo k > "$t"; sh "$t"', "/tmp/tmp.…:1 true"],
    ["./loop.sh", "loop.sh:5 true"],
    ["./broken.sh; ./tool.py; ./binary; sh huge.sh; ./missing.sh"],
  ])("%j", (command, ...expected) => expect(found(command)).toEqual(expected));

  test("what a sourced file exports does not make later commands unknown", () => {
    expect(summaryIn(scripts, ". ./env.sh && ls")).not.toContain("unknown");
  });
});
