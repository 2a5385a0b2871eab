import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT, scratchProject } from "../support/scratch";

const project = scratchProject();

test("the manual has every command and flag", () => {
  const sections = readFileSync(join(CHECKOUT, "docs/reference/commands.md"), "utf8").split(/^## /m);
  const [, source, filters] = sections[1].split(/^\| (?:Source|Filters) /m);
  const commands = project
    .cli(["--help"])
    .stdout.split("Commands:")[1]
    .match(/(?<=^ {2})(?!help)\w+/gm);
  expect(commands.length).toBeGreaterThan(10);
  const missing = commands.flatMap((command) => {
    const own = sections.find((text) => text.startsWith(`${command}\n`)) ?? "";
    const section = own.replace("[SOURCE]", source).replace("[FILTERS]", filters);
    const flags = project.cli([command, "--help"]).stdout.match(/(?<=^ {2}(?:-\w, )?)--(?!help)[\w-]+/gm) ?? [];
    return [command, ...flags].filter((word) => !section.includes(word)).map((word) => `${command} ${word}`);
  });
  expect(missing).toEqual([]);
});
