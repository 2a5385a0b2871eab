import { expect, test } from "vitest";
import { link } from "../../build/hook/link.mjs";
import { unitsOf } from "../../build/hook/units.mjs";
import { linker } from "../../src/io/linker";

const LONG = `"${"x".repeat(160)}";`;

/** Links a bundle with every team of units a part of its own, runs `main`, and names the units that were loaded. */
function run(bundle) {
  const units = unitsOf(`${bundle}\nexport { main };`);
  const teams = [...new Set([units.find(({ name }) => name === "main"), ...units].map(({ team }) => team))];
  const sources = link(teams, { firstIsCore: false });
  const loaded = [];
  const compile = (part) => {
    loaded.push(...teams[part].map(({ name }) => name));
    return new Function(`return ${sources[part]}`)();
  };
  return { result: linker(compile).load(0).main(), loaded: loaded.sort().join(" ") };
}

test.each([
  [
    "a branch that is not taken",
    "function a() { return 1 } function b() {} function main() { return a() || b() }",
    1,
    "a main",
  ],
  [
    "a function that data only keeps",
    "function a() { return 2 } function b() {} var t = { a, b: b }; function main() { return t.a() }",
    2,
    "a main t",
  ],
  [
    "a property of the same name",
    "function a() {} function main() { const { a: x } = { a: 3 }; return { x, a: x }.a }",
    3,
    "main",
  ],
  ["a constant", 'var n = 2 * 2; var s = "ab"; function main() { return n ** s.length }', 16, "main"],
  [
    "a variable that changes",
    "var n = 0; function up() { n++ } function main() { up(); up(); return n }",
    2,
    "main n up",
  ],
  [
    "a table that is filled in later",
    "var t = []; for (let i = 0; i < 3; i++) t[i] = i; function main() { return t.length }",
    3,
    "main t",
  ],
  [
    "a class that is given a function",
    "var C = class {}; function f() { return 5 } C.f = f; function main() { return C.f() }",
    5,
    "C f main",
  ],
  [
    "methods, inherited and overridden",
    `var A = class _A { one() { ${LONG} return new _A().two() } two() { ${LONG} return 1 } idle() { ${LONG} } };
     var B = class extends A { two() { ${LONG} return 10 } one() { return super.one() + this.two() } };
     function main() { return new B().one() + new B().one() }`,
    22,
    "A A$one A$two B B$two main",
  ],
])("%s", (_, bundle, result, loaded) => expect(run(bundle)).toEqual({ result, loaded }));

test.each([
  ["function a() {} function main(a) { return a }", "a is shadowed"],
  ["function main() {} console.log(1);", "cannot act as it loads"],
  ["var { a } = {}; function main() {}", "cannot destructure"],
])("the build refuses %s", (bundle, message) => expect(() => run(bundle)).toThrow(message));

test("a part that was stopped halfway is run again", () => {
  let runs = 0;
  const { load } = linker(() => () => {
    if (++runs === 1) throw new RangeError("call stack");
    return { runs };
  });
  expect(() => load(0)).toThrow(RangeError);
  expect([load(0), load(0)]).toEqual([{ runs: 2 }, { runs: 2 }]);
});
