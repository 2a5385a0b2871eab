import { expect, test } from "vitest";
import { MEANINGS } from "../../src/programs/spec/meanings";
import { page } from "./pages";

test("the reference explains every meaning", () => {
  const reference = page("reference/program-specs.md");
  expect(MEANINGS.filter((meaning) => !reference.includes(`| \`${meaning}\` `))).toEqual([]);
});
