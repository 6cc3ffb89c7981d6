import { groupBy } from '../runtime/group-by.js';
import type { Span } from '../runtime/time.js';
import { DAY_MS, FOREVER_MS, HOUR_MS, iso } from '../runtime/time.js';
import { hoursOf, sumOf, type Totals } from '../views/counts.js';
import { latestSignalMs } from '../views/verdicts.js';
import { type Funnel, funnelOf } from './funnel.js';
import type { Session } from './session.js';

export interface TimelineQuery extends Span {
  /** In place of `sinceMs`: so many days, up to the org's latest signal. */
  days?: number;
}

export interface TimelineStep extends Funnel {
  since: string;
  /** Exclusive. */
  until: string;
}

export interface Timeline {
  /** Of equal length but for the first and the last, with no gaps. None if nothing happened. */
  steps: TimelineStep[];
  total: Funnel;
}

const MOST_STEPS = 100;
const WEEK_HOURS = 7 * 24;
const STEP_HOURS = [1, 3, 6, 24];

/** The funnel in steps of event time. The span is widened to whole hours. */
export async function timeline({ view, org }: Session, query: TimelineQuery = {}): Promise<Timeline> {
  const store = await view.catchUp();
  const { days, untilMs = FOREVER_MS } = query;
  const endMs = Math.min(untilMs, (latestSignalMs(store, org) ?? 0) + HOUR_MS);
  const sinceMs = query.sinceMs ?? (days === undefined ? 0 : endMs - days * DAY_MS);
  const all = hoursOf(store, org, Math.floor(sinceMs / HOUR_MS), Math.ceil(untilMs / HOUR_MS));
  const total = funnelOf(sumOf(all.map(({ totals }) => totals)));
  const hours = all.filter(({ totals }) => isInFunnel(totals));
  const [first, last] = [hours[0]?.hour, hours.at(-1)?.hour];
  if (first === undefined || last === undefined) return { steps: [], total };

  const least = (last - first + 1) / MOST_STEPS;
  const length = STEP_HOURS.find((each) => each >= least) ?? Math.ceil(least / WEEK_HOURS) * WEEK_HOURS;
  const startOf = (hour: number) => hour - (hour % length);
  const byStart = groupBy(hours, ({ hour }) => startOf(hour));
  const steps: TimelineStep[] = [];
  for (let start = startOf(first); start <= last; start += length) {
    steps.push({
      since: iso(Math.max(start, first) * HOUR_MS),
      until: iso(Math.min(start + length, last + 1) * HOUR_MS),
      ...funnelOf(sumOf((byStart.get(start) ?? []).map(({ totals }) => totals))),
    });
  }
  return { steps, total };
}

/** Decisions and spend are counted when they happen, which may be years after a backfilled history. */
function isInFunnel(totals: Totals): boolean {
  return 'signals.in' in totals || 'sources.in' in totals;
}
