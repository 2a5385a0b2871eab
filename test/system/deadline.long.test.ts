import { expect, test } from "vitest";
import { withDeadline } from "../../src/system/deadline";

test("work that never ends is stopped, and the limit named", () => {
  expect(() => withDeadline(() => /^(a+)+$/.test(`${"a".repeat(80)}b`))).toThrow("time limit of 2 seconds");
});

test("work that was only kept waiting gets another try", () => {
  let tries = 0;
  const waitsOnce = () => {
    if (++tries === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    return tries;
  };
  expect(withDeadline(waitsOnce)).toBe(2);
});
