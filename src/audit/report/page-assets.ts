export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --line: #dfe3e8; --text: #1b2129; --muted: #5b6673;
  --deny: #c62f2f; --ask: #956200; --allow: #1c7a4a; --quiet-bar: #a5d3b9;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101419; --card: #191f27; --line: #2d3641; --text: #e5e9ee; --muted: #98a3b1;
    --deny: #ff8078; --ask: #e8b84a; --allow: #63cf95; --quiet-bar: #2f6549;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; max-width: 1240px; margin: auto; padding: 32px 20px; }
h1 { margin: 4px 0; font-size: clamp(20px, 3vw, 28px); line-height: 1.25; }
h2 { margin: 0 0 12px; font-size: 16px; color: var(--text); }
h2 span { margin-left: 6px; font-size: 13px; font-weight: 400; }
p { margin: 0; }
code { font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
small { display: block; font-size: 12px; }
td, li { overflow-wrap: anywhere; }
.muted, small, th, .time, .brand { color: var(--muted); }
.brand { font-size: 13px; font-weight: 600; letter-spacing: .04em; }
.deny { color: var(--deny); } .ask { color: var(--ask); } .allow { color: var(--allow); }
.card { padding: 16px; border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.totals { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 16px; }
.totals .card { display: grid; border-top: 3px solid; }
.totals strong { font-size: clamp(20px, 4vw, 32px); line-height: 1.2; }
svg { display: block; width: 100%; height: 140px; border-bottom: 1px solid var(--line); }
rect { fill: currentColor; } rect.ask { fill: #e8b84a; } rect.allow { fill: var(--quiet-bar); } g:hover { opacity: .7; }
.axis { display: flex; justify-content: space-between; margin-top: 6px; font-size: 12px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th { font-size: 12px; font-weight: 600; text-align: left; }
th, td { padding: 6px 0 6px 12px; vertical-align: baseline; }
th:first-child, td:first-child { padding-left: 0; }
tbody tr { border-top: 1px solid var(--line); }
.groups { display: flex; flex-wrap: wrap; gap: 16px; }
.groups .card { flex: 1 1 300px; min-width: 0; }
.groups .card:first-child { flex-grow: 6; }
.groups h2 { margin: 0; }
.groups :is(th, td):not(:first-child) { width: 1%; text-align: right; white-space: nowrap; }
.commonest { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 0 24px; margin: 0; padding: 0; }
.commonest li { display: grid; grid-template-columns: 3.6em minmax(0, 1fr); gap: 12px; padding: 8px 0; border-top: 1px solid var(--line); }
.commonest strong { text-align: right; }
.commonest code { display: block; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
#filters { display: flex; flex-wrap: wrap; gap: 8px; }
#filters input { flex: 6 1 260px; }
#filters select { flex: 1 1 90px; }
input, select, button { min-width: 0; padding: 7px 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--page); color: inherit; font: inherit; }
#shown { margin: 8px 0; font-size: 13px; }
#more { width: 100%; margin-top: 12px; cursor: pointer; }
#calls { table-layout: fixed; }
#calls th:nth-child(1) { width: 150px; } #calls th:nth-child(2) { width: 72px; } #calls th:nth-child(3) { width: 10%; }
#calls th:nth-child(4) { width: 14%; } #calls th:nth-child(6) { width: 19%; }
.time { font-size: 13px; }
.verdict span { padding: 1px 8px; border: 1px solid; border-radius: 99px; font-size: 12px; font-weight: 600; white-space: nowrap; }
.call code { display: block; max-height: 9em; overflow: auto; }
@media (max-width: 820px) {
  main { gap: 12px; padding: 20px 12px; }
  .totals, .groups { gap: 12px; }
  .card { padding: 12px; }
  h2 span { display: block; margin: 0; }
  #filters select { padding: 7px 2px; font-size: 13px; }
  #calls thead, #calls small:empty { display: none; }
  #calls, #calls tbody { display: block; }
  #calls tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: 3px 10px; padding: 9px 0; }
  #calls td { padding: 0; font-size: 13px; }
  .verdict { order: -1; }
  .call, .cause { flex: 1 0 100%; }
}
`;

/** It only hides and shows rows. Without it, the page lists them all. */
export const SCRIPT = `
const PAGE_SIZE = 100;
const filters = document.getElementById("filters");
const more = document.getElementById("more");
const search = filters.querySelector("input");
const rows = [...document.querySelectorAll("#calls tbody tr")].map((element) => ({
  element,
  text: [...element.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
}));
let limit = PAGE_SIZE;

function update() {
  const wanted = search.value.trim().toLowerCase();
  const choices = [...filters.querySelectorAll("select")].filter((choice) => choice.value !== "");
  let matches = 0;
  for (const { element, text } of rows) {
    const isChosen = choices.every((choice) => element.querySelector("." + choice.name).textContent === choice.value);
    element.hidden = !(isChosen && text.includes(wanted) && ++matches <= limit);
  }
  more.hidden = matches <= limit;
  document.getElementById("shown").textContent =
    matches === 0 ? "No call matches." : "Showing " + Math.min(matches, limit) + " of " + matches.toLocaleString("en");
}

filters.addEventListener("input", () => {
  limit = PAGE_SIZE;
  update();
});
more.addEventListener("click", () => {
  limit *= 3;
  update();
});
filters.hidden = false;
update();
`;
