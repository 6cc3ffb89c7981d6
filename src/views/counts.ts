import { DEFAULT_ORG } from '../events/org.js';
import { counterOf } from '../events/verdict.js';
import { groupBy } from '../runtime/group-by.js';
import { type Count, type DeadLetter, deadLetters, type Receipt, receipts } from '../runtime/system-topics.js';
import { HOUR_MS } from '../runtime/time.js';
import { findVerdicts } from './verdicts.js';
import { type Fold, keyPart, under, type ViewStore } from './view-store.js';

/** Amounts by counter name. */
export type Totals = Record<string, number>;

export const REJECTED = 'rejected';
/** The counters that follow from verdicts, and so can be told to the millisecond. */
const FUNNEL = /^(signals|sources)\.(in|queued|admitted|dropped\..*)$/;

export const countFold: Fold<Receipt> = {
  name: 'counts',
  topic: receipts,
  apply: (stored, store) =>
    addCounts(
      store,
      [...stored].flatMap(({ event }) => event.counts),
    ),
};

export const rejectionFold: Fold<DeadLetter> = {
  name: 'rejections',
  topic: deadLetters,
  apply(stored, store) {
    const countOf = ({ org, at }: DeadLetter) => ({
      org: org ?? DEFAULT_ORG,
      name: REJECTED,
      hour: Math.floor(at / HOUR_MS),
      amount: 1,
    });
    addCounts(
      store,
      Array.from(stored, ({ event }) => countOf(event)),
    );
  },
};

function addCounts(store: ViewStore, counts: Count[]): void {
  for (const [org, own] of groupBy(counts, (count) => count.org)) {
    const key = keyPart(org);
    store.put(['totals', key], { org, totals: added(totalsOf(store, org), own) });
    for (const [hour, within] of groupBy(own, (count) => count.hour)) {
      store.put(['hours', key, hour], added(store.get(['hours', key, hour]) ?? {}, within));
    }
  }
}

function added(totals: Totals, counts: Iterable<Pick<Count, 'name' | 'amount'>>): Totals {
  for (const { name, amount } of counts) totals[name] = (totals[name] ?? 0) + amount;
  return totals;
}

export function sumOf(all: Totals[], sign = (_index: number) => 1): Totals {
  const sum: Totals = {};
  all.forEach((totals, index) => {
    for (const name in totals) sum[name] = (sum[name] ?? 0) + sign(index) * (totals[name] as number);
  });
  return sum;
}

export function totalsOf(store: ViewStore, org: string): Totals {
  return store.get<{ totals: Totals }>(['totals', keyPart(org)])?.totals ?? {};
}

export function totalsByOrg(store: ViewStore): { org: string; totals: Totals }[] {
  return Array.from(store.values.getRange(under(['totals'])), ({ value }) => value as { org: string; totals: Totals });
}

/** The hours, counted from 1970, that have any counts, from `first` up to but not including `end`. */
export function hoursOf(store: ViewStore, org: string, first: number, end: number): { hour: number; totals: Totals }[] {
  if (end <= first) return [];
  const range = { start: ['hours', keyPart(org), first], end: ['hours', keyPart(org), end] };
  return Array.from(store.values.getRange(range), ({ key, value }) => ({
    hour: key[2] as number,
    totals: value as Totals,
  }));
}

/** The funnel is exact. Other counters are kept by the hour, and take in every hour that the span touches. */
export function totalsBetween(store: ViewStore, org: string, sinceMs: number, untilMs: number): Totals {
  const parts = hoursOf(store, org, Math.floor(sinceMs / HOUR_MS), Math.ceil(untilMs / HOUR_MS)).map(
    ({ hour, totals }) => {
      const span = { sinceMs: Math.max(sinceMs, hour * HOUR_MS), untilMs: Math.min(untilMs, (hour + 1) * HOUR_MS) };
      if (span.untilMs - span.sinceMs === HOUR_MS) return totals;
      const others = Object.fromEntries(Object.entries(totals).filter(([name]) => !FUNNEL.test(name)));
      const judged = [...findVerdicts(store, org, span)].filter(({ kind }) => kind !== 'decision');
      return added(
        others,
        judged.flatMap((verdict) => [counterOf(verdict), `${verdict.kind}s.in`]).map((name) => ({ name, amount: 1 })),
      );
    },
  );
  return sumOf(parts);
}
