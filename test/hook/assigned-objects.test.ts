import { expect, test } from "vitest";
import { withAssignedObjects } from "../../build/hook/assigned-objects.mjs";

const run = (code) => JSON.stringify(new Function(`"use strict"; ${code}; return f(2)`)());

test.each([
  ["nested objects", "const f = (n) => ({ a: { b: n, c: { n } }, d: [{ n }, { e: 1 }] })"],
  ["recursion", "function f(n) { return n && { before: n, inner: f(n - 1), after: n } }"],
  ["a closure that is called meanwhile", "const f = (n) => ({ a: (() => ({ b: n }))(), c: n })"],
  ["the order of evaluation", "const f = (n) => ({ a: n++, ...{ b: n++, a: 9 }, [n++]: 0, b: n++, c: n })"],
  ["a copy of a frozen object", "const f = (n) => ({ ...Object.freeze({ a: 1 }), a: n })"],
  [
    "a generator",
    "function* g() { return { a: yield, b: 1 } }; const f = () => [g(), g()].map((i) => (i.next(), i.next(5)))",
  ],
  ["a parameter's default", "function f(n, o = { n }) { return { o } }"],
  ["a class's field", "function f(n) { return { made: new (class { a = { n }; b() { return { n } } })() } }"],
  ["a pattern that is assigned to", "function f(n) { let a; ({ a } = { a: n }); return { a } }"],
  ["an accessor, which stays", "const f = (n) => [{ set a(_) {}, a: n }, { n }]"],
  ["a prototype, which stays", "const f = (n) => [{ __proto__: { set a(_) {} }, a: n }, { n }]"],
])("the rewritten code does the same with %s", (_, code) => {
  const rewritten = withAssignedObjects(code);
  expect(rewritten).not.toBe(code);
  expect(run(rewritten)).toBe(run(code));
});
