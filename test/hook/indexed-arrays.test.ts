import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle } from "../../build/bundle.mjs";
import { indexedArrays } from "../../build/hook/indexed-arrays.mjs";
import { scratchFolder } from "../support/scratch";

const ON_ARRAYS = `
  const growing = [1, 2];
  for (const each of growing) if (each < 4) growing.push(each + 2);
  const late: (() => number)[] = [];
  for (const [at, { n }] of [{ n: 5 }, { n: 6 }].entries()) late.push(() => at * n);
  outer: for (const [a, , [b = 9] = [], c] of [[1, 2, []], [3]] as [number, number?, number[]?, number?][]) {
    for (const each of growing) if (each === a) { seen.push([a, b, c]); continue outer; }
  }
  const depth = (tree: unknown[]): number => {
    let sum = 1;
    for (const child of tree) sum += depth(child as unknown[]);
    return sum;
  };
  const [, digit] = /a(\\d)/.exec("a7") ?? [];
  seen.push(growing, late.map((each) => each()), depth([[[], []], []]), digit);`;

const ON_OTHERS = `
  for (const letter of "a😀") seen.push(letter);
  for (const [key, value] of new Map([[7, 8]]).entries()) seen.push(key, value);
  const either = (seen.length > 0 ? new Set([1]) : [2]) as Set<number> | number[];
  for (const each of either) seen.push(each);
  for (const each of new Set([3]) as any) seen.push(each);
  for (const [, each] of [4].entries()) seen.push(each);
  const [first] = new Set([5]);
  const [head, ...rest] = [1, 2, 3];
  seen.push(first, head, rest);`;

async function bothBuilds(body) {
  const entry = join(scratchFolder(), "entry.ts");
  writeFileSync(entry, `export function run() { const seen: unknown[] = []; ${body} return seen; }`);
  const codes = await Promise.all([[], [indexedArrays(entry)]].map((plugins) => bundle(entry, { plugins })));
  const [asWritten, rewritten] = codes.map((code) => new Function("module", `${code}; return run()`)({}));
  return { asWritten, rewritten, code: codes[1].slice(codes[1].indexOf("function run")) };
}

test("loops and patterns over arrays take indexes, and do as they did", async () => {
  const { asWritten, rewritten, code } = await bothBuilds(ON_ARRAYS);
  expect(rewritten).toEqual(asWritten);
  expect(code).not.toMatch(/ of |const \[/);
});

test("what may be no array keeps its iterator", async () => {
  const { asWritten, rewritten } = await bothBuilds(ON_OTHERS);
  expect(rewritten).toEqual(asWritten);
});
