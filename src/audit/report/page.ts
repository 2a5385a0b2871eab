import { createHash } from "node:crypto";
import { grouped, utcTime } from "../log/describe";
import { html, Markup } from "./html";
import { SCRIPT, STYLE } from "./page-assets";
import type { Row } from "./sample";
import type { Counts, Refusal, Summary } from "./summary";
import type { Bar, Timeline } from "./timeline";
import { type Breakdown, breakdowns, counted, headline, notes, originOf, share } from "./wording";

const VERDICTS = ["deny", "ask", "allow"] as const;
const GROUPS_SHOWN = 12;
const CHART_HEIGHT = 100;
/** One denial among thousands of calls must still show. */
const MIN_BAR_HEIGHT = 2.5;
const MIN_SLOTS = 24;
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

function hashOf(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}

/** One file that loads nothing. Its policy lets only its own style and script run. */
export function pageOf(summary: Summary, timeline: Timeline, rows: readonly Row[]): string {
  const policy = `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}; base-uri 'none'; form-action 'none'`;
  const { totals, from, to } = summary;
  const period = from && to ? `, ${utcTime(from)} to ${utcTime(to)} UTC` : "";
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>stagefence report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<main>
<header>
<p class="brand">stagefence report</p>
<h1>${headline(summary)}</h1>
<p class="muted">${originOf(summary)}${period}</p>
${notes(summary).map((note) => html`<p class="muted">${note}</p>`)}
</header>
<div class="totals">${VERDICTS.map((verdict) => html`<div class="card ${verdict}"><span>${verdict}</span><strong>${grouped(totals[verdict])}</strong><span class="muted">${share(totals[verdict], totals.calls)}</span></div>`)}</div>
${chart(timeline)}
<div class="groups">
${breakdowns(summary).map(groups)}
</div>
${commonest(summary.commonest)}
${calls(rows, totals)}
</main>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.text;
}

function chart(timeline: Timeline): Markup {
  const bars = timeline.bars();
  const [first] = bars;
  if (first === undefined) return html``;
  const { stepSeconds } = timeline;
  const peak = Math.max(...bars.map((bar) => bar.calls));
  const slots = Math.max(bars.length, MIN_SLOTS);
  const [unit, seconds] = UNITS.find(([, length]) => stepSeconds >= length) ?? UNITS[3];
  const step = stepSeconds === seconds ? unit : `${stepSeconds / seconds} ${unit}s`;
  return html`<section class="card" id="timeline">
<h2>Timeline <span class="muted">a bar per ${step}; the tallest has ${counted(peak, "call")}</span></h2>
<svg viewBox="0 0 ${slots} ${CHART_HEIGHT + 2 * MIN_BAR_HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Calls over time, by verdict">
${bars.flatMap((bar, index) => (bar.calls === 0 ? [] : [column(bar, index, peak)]))}
</svg>
<p class="axis muted"><span>${utcTime(first.start)}</span><span>${utcTime(first.start + slots * stepSeconds * 1000)} UTC</span></p>
</section>`;
}

function column(bar: Bar, index: number, peak: number): Markup {
  let top = CHART_HEIGHT + 2 * MIN_BAR_HEIGHT;
  const parts = VERDICTS.filter((verdict) => bar[verdict] > 0).map((verdict) => {
    const height = Math.max((CHART_HEIGHT * bar[verdict]) / peak, MIN_BAR_HEIGHT);
    top -= height;
    return html`<rect class="${verdict}" x="${index + 0.1}" y="${top.toFixed(2)}" width="0.8" height="${height.toFixed(2)}"/>`;
  });
  const counts = VERDICTS.map((verdict) => `${grouped(bar[verdict])} ${verdict}`).join(", ");
  return html`<g><title>${utcTime(bar.start)}: ${counts}</title>${parts}</g>`;
}

function groups({ title, rows: all }: Breakdown): Markup {
  const label = ({ label, detail }: Breakdown["rows"][number]): Markup =>
    detail === undefined ? html`${label}` : html`<code>${label}</code><small>${detail}</small>`;
  const figure = (group: Counts, verdict: "ask" | "deny"): Markup =>
    group[verdict] === 0
      ? html`<td class="muted">–</td>`
      : html`<td class="${verdict}">${grouped(group[verdict])}</td>`;
  const more = all.length - GROUPS_SHOWN;
  return html`<section class="card"><table>
<thead><tr><th><h2>${title}</h2></th><th>deny</th><th>ask</th><th>calls</th></tr></thead>
<tbody>${all.slice(0, GROUPS_SHOWN).map((group) => html`<tr><td>${label(group)}</td>${figure(group, "deny")}${figure(group, "ask")}<td>${grouped(group.calls)}</td></tr>`)}</tbody>
</table>${more > 0 ? html`<p class="muted">and ${grouped(more)} more</p>` : ""}</section>`;
}

function commonest(refusals: readonly Refusal[]): Markup {
  if (refusals.length === 0) return html``;
  const item = ({ calls, deny, action, rule, examples }: Refusal): Markup =>
    html`<li><strong class="${deny > 0 ? "deny" : "ask"}">${grouped(calls)}</strong><div><b>${action}</b> <span class="muted">${rule}</span>${examples.map((example) => html`<code>${example}</code>`)}</div></li>`;
  return html`<section class="card"><h2>Commonest refusals</h2><ol class="commonest">${refusals.slice(0, GROUPS_SHOWN).map(item)}</ol></section>`;
}

function choice(name: string, values: readonly string[]): Markup {
  const options = [...new Set(values)].sort().map((value) => html`<option value="${value}">${value}</option>`);
  return html`<select name="${name}" aria-label="Filter by ${name}"><option value="">Any ${name}</option>${options}</select>`;
}

function calls(rows: readonly Row[], totals: Counts): Markup {
  const line = ({ time, verdict, stage, agent, call, cause, layer }: Row): Markup =>
    html`<tr><td class="time">${time === 0 ? "" : utcTime(time)}</td><td class="verdict"><span class="${verdict}">${verdict}</span></td><td class="stage">${stage}</td><td class="agent">${agent}</td><td class="call"><code>${call}</code></td><td class="cause">${cause}<small>${layer}</small></td></tr>\n`;
  const scope =
    rows.length < totals.calls
      ? `the newest of each verdict: ${grouped(rows.length)} of ${grouped(totals.calls)}`
      : "newest first";
  return html`<section class="card">
<h2>Calls <span class="muted">${scope}</span></h2>
<div id="filters" hidden>
<input type="search" placeholder="Filter by command, path or rule" aria-label="Filter by text">
${(["verdict", "stage", "agent"] as const).map((name) =>
  choice(
    name,
    rows.map((row) => row[name]),
  ),
)}
</div>
<p id="shown" class="muted" role="status"></p>
<table id="calls">
<thead><tr><th>Time (UTC)</th><th>Verdict</th><th>Stage</th><th>Agent</th><th>Call</th><th>Decided by</th></tr></thead>
<tbody>
${rows.map(line)}</tbody>
</table>
<button id="more" type="button" hidden>Show more</button>
</section>`;
}
