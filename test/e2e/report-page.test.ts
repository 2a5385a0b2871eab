import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { auditedProject, jsonl, PUSH, record } from "../audit/made-up";

const ATTACK = `echo '</code><script>document.title = "ran"</script><img src="x" onerror="document.title = 1">'`;

const project = auditedProject();
const address = pathToFileURL(join(project.root, "report.html")).href;
let browser: Browser;

beforeAll(async () => {
  project.writeLog(
    jsonl([
      ...Array.from({ length: 250 }, (_, index) => record({ subject: `cat notes/${index}.md`, stage: "plan" })),
      record({ ...PUSH, stage: "implement", agent: "builder", agentId: "a1" }),
      record({ ...PUSH, stage: "implement", subject: `git push ${"long/".repeat(100)}` }),
      record({ subject: ATTACK, verdict: "ask", stage: "plan" }),
    ]),
  );
  expect(project.cli(["report", "--html", "report.html"]).status).toBe(0);
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  browser = await chromium.launch({ executablePath });
});

afterAll(() => browser?.close());

async function open(options = {}) {
  const page = await browser.newPage(options);
  const seen = { requests: [], errors: [] };
  page.on("request", (request) => seen.requests.push(request.url()));
  page.on("console", (message) => seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(error.message));
  await page.goto(address);
  return { page, seen, calls: () => page.locator("#calls tbody tr:visible .call").allTextContents() };
}

test("the page loads nothing, breaks no rule of its own policy, and has a timeline", async () => {
  const { page, seen } = await open();
  expect(seen).toEqual({ requests: [address], errors: [] });
  expect(await page.locator("#timeline rect.deny").isVisible()).toBe(true);
});

test("a command that holds <script> stays text", async () => {
  const { page, calls } = await open();
  await page.getByLabel("Filter by text").fill("<script>");
  expect(await calls()).toEqual([ATTACK]);
  expect([await page.title(), await page.locator("script, img").count()]).toEqual(["stagefence report", 1]);
});

test("the filters narrow the table, alone and together", async () => {
  const { page, calls } = await open();
  expect(await calls()).toHaveLength(100);
  await page.getByRole("button", { name: "Show more" }).click();
  expect(await calls()).toHaveLength(253);
  await page.getByLabel("Filter by text").fill("NOTES/7.md");
  expect(await calls()).toEqual(["cat notes/7.md"]);
  await page.getByLabel("Filter by verdict").selectOption("deny");
  expect([await calls(), await page.getByRole("status").textContent()]).toEqual([[], "No call matches."]);
  await page.getByLabel("Filter by text").fill("");
  expect(await calls()).toHaveLength(2);
  await page.getByLabel("Filter by agent").selectOption("builder");
  expect(await calls()).toEqual(["git push"]);
});

test.each([320, 800, 1400])("nothing sticks out of a window %i pixels wide", async (width) => {
  const { page } = await open({ viewport: { width, height: 800 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test("without JavaScript, every row shows", async () => {
  const { calls } = await open({ javaScriptEnabled: false });
  expect(await calls()).toHaveLength(253);
});
