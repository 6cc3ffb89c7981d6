import { html, raw } from 'hono/html';
import type { Candidate, Example, ReplayReport } from '../../replay/report.js';
import { dollars, number } from '../../runtime/figures.js';
import { funnelChart, legend, timeChart } from './charts.js';
import { causeOf, type Listing, labelOf, listingsOf, mapLinesOf, scopeOf, summaryOf, unknownsOf } from './findings.js';
import { absentOf, headsOf, rowsOf, signed } from './rows.js';
import { STYLE } from './style.js';

/** One file that loads nothing and runs nothing. `html` escapes whatever is put into it. */
export function pageOf(report: ReplayReport): string {
  const { baseline, candidates, sweep } = report;
  const sides = [baseline, ...candidates];
  const title = `Backtest of ${sweep?.key ?? candidates[0]?.name}`;
  const featured = sweep ? candidates.find(({ name }) => name === sweep.best) : candidates[0];
  const overTime = timeChart(sides);
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="referrer" content="no-referrer">
<title>${title} · Sluice</title>
<style>${raw(STYLE)}</style>
</head>
<body><main>
<h1>${title}</h1>
<p class="soft">${scopeOf(report)}</p>
<p class="summary">${summaryOf(report).join(' ')}</p>
${featured && tiles(report, featured)}
${changes(report)}
<section><h2>Side by side</h2>${table(report)}</section>
${baseline.signals.in > 0 && html`<section><h2>Where signals ended</h2>${legend(sides)}${funnelChart(sides)}</section>`}
${overTime && html`<section><h2>${overTime.heading}</h2>${legend(sides)}${overTime.svg}</section>`}
${candidates.map((candidate) => details(report, candidate))}
</main></body>
</html>
`;
  return String(page);
}

function tiles({ baseline }: ReplayReport, { signals, approved, killed, llm, gained, lost }: Candidate) {
  const tile = (label: string, value: string, note: string, tone = '') =>
    html`<li>${label}<b class="${tone}">${value}</b><small>${note}</small></li>`;
  const of = ({ decided, unknown }: typeof approved) =>
    `of ${number(decided)}${unknown > 0 ? `; ${number(unknown)} unknown` : ''}`;
  const [missed, spared] = [absentOf(approved), absentOf(killed)];
  const cost =
    baseline.llm.usd > 0
      ? signed(llm.usd - baseline.llm.usd, dollars)
      : `${signed(llm.tokens - baseline.llm.tokens)} tokens`;
  return html`<ul class="tiles">
${tile('Cards to review', signed(signals.queued - baseline.signals.queued), `${number(gained.count)} gained, ${number(lost.count)} lost`)}
${approved.decided > 0 && tile('Approved, but missed', number(missed), of(approved), approved.kept < approved.decided ? 'bad' : 'good')}
${killed.decided > 0 && tile('Killed, and spared', number(spared), of(killed), spared > 0 ? 'good' : '')}
${baseline.llm.tokens > 0 && tile('LLM cost', cost, llm.unknown > 0 ? `and ${number(llm.unknown)} unknown analyses` : 'on recorded answers')}
</ul>`;
}

function changes({ candidates, sweep }: ReplayReport) {
  const lines = (candidates[0] as Candidate).changes
    .filter(({ setting }) => setting !== sweep?.key)
    .map(
      ({ setting, from, to }) =>
        html`<li><code>${setting}: <span class="soft">${JSON.stringify(from)} →</span> ${JSON.stringify(to)}</code></li>`,
    );
  return lines.length > 0 && html`<section><h2>What changes</h2><ul>${lines}</ul></section>`;
}

function table(report: ReplayReport) {
  const groups = rowsOf(report).map((group) => {
    const rows = group.map(
      ({ label, isPart, cells }) =>
        html`<tr class="${isPart && 'part'}"><th scope="row">${label}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`,
    );
    return html`<tbody>${rows}</tbody>`;
  });
  const heads = [report.sweep?.key, ...headsOf(report)].map((head) => html`<th scope="col">${head}</th>`);
  return html`<table><thead><tr>${heads}</tr></thead>${groups}</table>`;
}

function details(report: ReplayReport, candidate: Candidate) {
  const unknowns = unknownsOf(candidate);
  const listings = listingsOf(candidate, report.sweep ? 2 : 5).map(listing);
  const map = mapLinesOf(candidate).map((line) => html`<li>${line}</li>`);
  if (listings.length + map.length + unknowns.length === 0) return null;
  return html`<section><h2>${report.sweep ? labelOf(report, candidate) : 'The cards behind the figures'}</h2>${listings}
${map.length > 0 && html`<h3>Changes to the source map: ${number(map.length)}</h3><ul class="examples">${map}</ul>`}
${unknowns.length > 0 && html`<h3>History cannot tell</h3>${unknowns.map((text) => html`<p>… ${text}.</p>`)}`}</section>`;
}

function listing({ heading, tone, total, examples }: Listing) {
  const items = examples.map(
    (
      example,
    ) => html`<li>${link(example)}<small>${example.at.slice(0, 10)} · ${example.source} · ${causeOf(example)}</small>
${example.listedOn && html`<small>on the card of ${link(example.listedOn)}</small>`}</li>\n`,
  );
  const more = total > examples.length && html`<li class="soft">and ${number(total - examples.length)} more</li>`;
  return html`<h3 class="${tone}">${heading}: ${number(total)}</h3><ul class="examples">${items}${more}</ul>`;
}

function link({ url, title, subject }: NonNullable<Example['listedOn']>) {
  const text = html`<bdi>${title ?? subject}</bdi>`;
  return url !== null && /^https?:\/\//i.test(url)
    ? html`<a href="${url}" rel="noopener noreferrer">${text}</a>`
    : text;
}
