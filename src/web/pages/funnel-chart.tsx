import { useState } from 'preact/hooks';
import { number } from '../../runtime/figures.js';
import { DAY_MS } from '../../runtime/time.js';
import type { Output } from '../api.js';

type Step = Output<'GET /api/timeline'>['steps'][number];

/** One way that an event can end. */
export interface Series {
  /** As the API names it, such as `signals.dropped.seen`. */
  counter: string;
  label: string;
  color: string;
  countIn(funnel: Pick<Step, 'signals' | 'sources'>): number;
}

const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeZone: 'UTC' });
const HOUR = new Intl.DateTimeFormat('en', {
  dateStyle: 'medium',
  timeStyle: 'short',
  hourCycle: 'h23',
  timeZone: 'UTC',
});

/** Stacked bars. The list under it gives the same figures as text, and the date fields do what a click does. */
export function FunnelChart({
  steps,
  series,
  hrefOf,
}: {
  steps: Step[];
  series: Series[];
  hrefOf(step: Step): string;
}) {
  const [pointed, setPointed] = useState<Step | null>(null);
  const totalOf = (step: Step) => series.reduce((sum, { countIn }) => sum + countIn(step), 0);
  const top = roundedUp(Math.max(1, ...steps.map(totalOf)));
  const isByDay = steps.some(({ since, until }) => Date.parse(until) - Date.parse(since) >= DAY_MS);
  const label = (step?: Step) => step && (isByDay ? DAY : HOUR).format(new Date(step.since));
  const readout = (step: Step) =>
    series.flatMap(({ label, countIn }) => (countIn(step) > 0 ? `${label} ${number(countIn(step))}` : [])).join(' · ');
  return (
    <div class="chart">
      <p class="readout">
        {pointed
          ? [<strong key="time">{label(pointed)} </strong>, readout(pointed)]
          : 'Pick a bar to look closer. Times are UTC.'}
      </p>
      <div class="scale" aria-hidden="true">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{number(value)}</span>
        ))}
      </div>
      <div class="bars" aria-hidden="true" onPointerLeave={() => setPointed(null)}>
        {steps.map((step) => (
          <a key={step.since} href={hrefOf(step)} tabIndex={-1} onPointerEnter={() => setPointed(step)}>
            {series.map(({ counter, color, countIn }) => (
              <span key={counter} style={{ height: `${(countIn(step) / top) * 100}%`, background: color }} />
            ))}
          </a>
        ))}
      </div>
      <div class="axis">
        <span>{label(steps[0])}</span>
        {steps.length > 1 && <span>{label(steps.at(-1))}</span>}
      </div>
    </div>
  );
}

/** To a round figure whose half is whole. */
function roundedUp(value: number): number {
  const unit = 2 * 10 ** Math.floor(Math.log10(Math.max(1, value / 4)));
  return Math.ceil(value / unit) * unit;
}
