import fc from "fast-check";
import { expect, test } from "vitest";
import { invoke } from "../../../src/programs/invoke";
import { fuzz } from "../../support/fuzz";
import { scratchProject } from "../../support/scratch";
import { runContextIn, wordsOf } from "../outline";

const numRuns = 300;
const project = scratchProject();

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: "max" }).map((parts) => parts.join(""));

const MAKE = [
  ...["x", "A", "%", " ", ":", "::", "=", ":=", "+=", "!=", ";", "|", "#", "\\", "\n", "\n", "\n\t", "\nx: A\n\t", "@"],
  ...[
    "$",
    "$(",
    "${",
    ")",
    "}",
    "$(A)",
    "$(call A,",
    "$(shell ",
    "$(eval ",
    "$@",
    ",",
    "\nA = ",
    "\nifeq (",
    "\nifdef ",
  ],
  ...["\nelse ", "\nendif", "\ndefine A\n", "\nendef", "\ninclude -", "\n.ONESHELL:", "__proto__", "constructor"],
];

test("any Makefile leaves make foreign, with lines of shell that have a place in it", () => {
  let followed = 0;
  const isSound = (input) => {
    const { role, actions } = invoke(wordsOf("make -f -"), runContextIn(project, { input }));
    expect(role).toBe("foreign");
    for (const { kind, place } of actions) {
      followed++;
      expect(kind).toBe("shell");
      expect(place.line).toBeGreaterThan(0);
      expect(place.line).toBeLessThanOrEqual(input.split("\n").length);
    }
  };
  fuzz(fc.property(textOf(MAKE, 60), isSound), { seed: 3, numRuns });
  expect(followed).toBeGreaterThan(0);
});
