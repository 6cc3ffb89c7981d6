import { html } from 'hono/html';
import { GATE_ORDER } from '../../../topology/stages.js';
import type { Side } from '../../replay/report.js';
import { number } from '../../runtime/figures.js';
import { DAY_MS, utcDate } from '../../runtime/time.js';

const WIDTH = 880;
const MOST_POINTS = 90;
const CANDIDATE_COLOURS = 6;

/** The baseline is always grey. */
function classOf(side: number): string {
  return side === 0 ? 's0' : `s${((side - 1) % CANDIDATE_COLOURS) + 1}`;
}

export function legend(sides: Side[]) {
  const keys = sides.map(({ name }, side) => html`<li><i class="${classOf(side)}"></i>${name}</li>`);
  return html`<ul class="legend">${keys}</ul>`;
}

/** Where each side's signals ended. */
export function funnelChart(sides: Side[]) {
  const [left, right, barHeight, gap] = [130, 70, 14, 14];
  const groups = [
    ...GATE_ORDER.signals.map((gate) => ({
      label: gate,
      counts: sides.map(({ signals }) => signals.dropped[gate] ?? 0),
    })),
    { label: 'queued', counts: sides.map(({ signals }) => signals.queued) },
  ].filter(({ counts }) => counts.some((count) => count > 0));
  const most = Math.max(...groups.flatMap(({ counts }) => counts));
  const pitch = sides.length * (barHeight + 2) + gap;

  const bars = groups.map(({ label, counts }, group) => {
    const own = counts.map((count, side) => {
      const width = count > 0 ? Math.max(2, Math.round((count / most) * (WIDTH - left - right))) : 0;
      const y = group * pitch + side * (barHeight + 2);
      return html`<rect class="${classOf(side)}" x="${left}" y="${y}" width="${width}" height="${barHeight}" rx="2"/>
<text x="${left + width + 6}" y="${y + 11}">${number(count)}</text>`;
    });
    const middle = group * pitch + (pitch - gap) / 2 + 3;
    return html`<text class="label" x="${left - 12}" y="${middle}" text-anchor="end">${label}</text>${own}`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${groups.length * pitch - gap}" role="img" aria-label="Signals by the gate that dropped them">${bars}</svg>`;
}

/** Cards queued over time. Null if they all fall on one day. */
export function timeChart(sides: Side[]) {
  const dayOf = (date: string) => Date.parse(date) / DAY_MS;
  const dates = [...new Set(sides.flatMap(({ queuedByDay }) => Object.keys(queuedByDay)))].sort();
  if (dates.length < 2) return null;
  const first = dayOf(dates[0] as string);
  const days = dayOf(dates.at(-1) as string) - first + 1;
  const stepDays = days <= MOST_POINTS ? 1 : 7 * Math.ceil(days / 7 / MOST_POINTS);
  const steps = Math.ceil(days / stepDays);
  // As a daily rate, a last step that is cut short does not look like a fall.
  const series = sides.map(({ queuedByDay }) => {
    const counts = new Array<number>(steps).fill(0);
    for (const [date, count] of Object.entries(queuedByDay)) {
      const step = Math.floor((dayOf(date) - first) / stepDays);
      counts[step] = (counts[step] as number) + count / Math.min(stepDays, days - step * stepDays);
    }
    return counts;
  });

  const [left, top, bottom] = [56, 10, 220];
  const tick = roundTick(Math.max(...series.flat()) / 4);
  const ticks = Math.ceil(Math.max(...series.flat()) / tick);
  const x = (step: number) => (left + (step / (steps - 1)) * (WIDTH - left - 8)).toFixed(1);
  const y = (count: number) => (bottom - (count / (tick * ticks)) * (bottom - top)).toFixed(1);
  const grid = Array.from({ length: ticks + 1 }, (_, index) => index * tick).map(
    (count) => html`<line x1="${left}" x2="${WIDTH - 8}" y1="${y(count)}" y2="${y(count)}"/>
<text x="${left - 8}" y="${y(count)}" dy="4" text-anchor="end">${number(count)}</text>`,
  );
  const labels = [...new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((quarter / 4) * (steps - 1))))].map((step) => {
    const anchor = step === 0 ? 'start' : step === steps - 1 ? 'end' : 'middle';
    return html`<text x="${x(step)}" y="${bottom + 20}" text-anchor="${anchor}">${utcDate((first + step * stepDays) * DAY_MS)}</text>`;
  });
  const lines = series.map(
    (counts, side) =>
      html`<polyline class="${classOf(side)}" points="${counts.map((count, step) => `${x(step)},${y(count)}`).join(' ')}"/>`,
  );
  const heading = stepDays === 1 ? 'Cards a day' : `Cards a day, averaged over ${stepDays} days`;
  return {
    heading,
    svg: html`<svg viewBox="0 0 ${WIDTH} ${bottom + 28}" role="img" aria-label="${heading}">${grid}${labels}${lines}</svg>`,
  };
}

/** The least of 1, 2, 5, 10, 20 and so on that is no smaller. */
function roundTick(rough: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
  return ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
}
