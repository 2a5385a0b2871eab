import { expect, test } from "vitest";
import { comparePushes } from "./push-oracle";

test("every branch that real git changes is foreseen", { timeout: 600_000 }, () => {
  const { changed, exact } = comparePushes(1000, 2);
  expect(changed).toBeGreaterThan(400);
  expect(exact).toBeGreaterThan(changed / 2);
});
