import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../support/scratch";

const MANUAL = readdirSync(join(CHECKOUT, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

const proseOf = (file) => readFileSync(join(CHECKOUT, file), "utf8").replace(/^```.*?^```/gms, "");

/** A heading's anchor, as GitHub makes it. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

const linksIn = (file) =>
  [...proseOf(file).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    from: file,
    to: path ? join(dirname(file), path) : file,
    anchor,
  }));

function resolves({ to, anchor }) {
  if (!existsSync(join(CHECKOUT, to))) return false;
  return anchor === undefined || (proseOf(to).match(/(?<=^#+ ).*/gm) ?? []).map(anchorOf).includes(anchor);
}

test("every relative link and anchor resolves", () => {
  expect(["README.md", ...MANUAL].flatMap(linksIn).filter((link) => !resolves(link))).toEqual([]);
});

test("the README links to every page", () => {
  expect(linksIn("README.md").map(({ to }) => to)).toEqual(expect.arrayContaining(MANUAL));
});
