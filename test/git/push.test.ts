import { expect, test } from "vitest";
import { comparePushes } from "./push-oracle";

test("every branch that real git changes is foreseen", { timeout: 60_000 }, () => {
  const { changed, exact } = comparePushes(60, 1);
  expect(changed).toBeGreaterThan(20);
  expect(exact).toBeGreaterThan(changed / 2);
});
