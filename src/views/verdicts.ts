import { verdicts } from '../../topology/topics.js';
import type { Card } from '../events/card.js';
import { counterOf, READMITTED, type Verdict } from '../events/verdict.js';
import { cardIdOf } from '../identity/subject.js';
import { groupBy } from '../runtime/group-by.js';
import { hash32 } from '../runtime/hash.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Span } from '../runtime/time.js';
import { Journal, putTime, timeAt } from './journal.js';
import { type Fold, keyPart, under, type ViewStore } from './view-store.js';

const AT = 0;
/** The cell that holds the hash of each field that verdicts are looked up by. */
const CELLS = { counter: 2, subject: 3, repo: 4, card: 5, source: 6 } as const;
type Field = keyof typeof CELLS;

const journal = new Journal<Verdict>('verdicts', verdicts, {
  width: 7,
  timeCell: AT,
  fill(verdict, cells, at) {
    putTime(cells, at + AT, verdict.at);
    cells[at + CELLS.counter] = hash32(counterOf(verdict));
    cells[at + CELLS.subject] = hash32(verdict.subject);
    cells[at + CELLS.repo] = hash32(verdict.repo);
    cells[at + CELLS.card] = hash32(verdict.card);
    cells[at + CELLS.source] = hash32(verdict.source);
  },
});

/** Every verdict; and by org, the time of the latest signal and the cards that were readmitted. */
export const verdictFold: Fold<Verdict> = {
  name: journal.name,
  topic: verdicts,
  apply(stored, store) {
    const latest = new Map<string, { ms: number }>();
    journal.apply(stored, store, ({ kind, org, at, reason, card }) => {
      if (kind !== 'signal') return;
      const known = latest.get(org);
      if (known) known.ms = Math.max(known.ms, at);
      else latest.set(org, { ms: Math.max(at, latestSignalMs(store, org) ?? 0) });
      if (card && reason === READMITTED) store.put([READMITTED, keyPart(org), card], card);
    });
    for (const [org, { ms }] of latest) store.put(['latest-signal', keyPart(org)], ms);
  },
};

export function latestSignalMs(store: ViewStore, org: string): number | undefined {
  return store.get(['latest-signal', keyPart(org)]);
}

export interface VerdictFilter extends Span {
  /** A verdict passes if any of these fields has any of its values. `counter` is as `counterOf` gives it. */
  anyOf?: Partial<Record<Field, (string | null)[]>>;
}

/** In the reverse of the order that they were folded: the latest reached come first. */
export function* findVerdicts(store: ViewStore, org: string, filter: VerdictFilter): Generator<Verdict> {
  const { anyOf, sinceMs = Number.NEGATIVE_INFINITY, untilMs = Number.POSITIVE_INFINITY } = filter;
  const tests = Object.entries(anyOf ?? {})
    .map(([field, given]) => ({ field: field as Field, values: new Set(given.filter((value) => value !== null)) }))
    .filter(({ values }) => values.size > 0);
  if (anyOf && tests.length === 0) return;
  const hashes = new Set(tests.flatMap(({ values }) => [...values].map(hash32)));
  // One look at a small table rules out nearly every row, where asking the set would take several times as long.
  const sieve = new Uint8Array(2 ** 16);
  for (const hash of hashes) sieve[hash >>> 16] = 1;
  const looked = Int32Array.from(tests, ({ field }) => CELLS[field]);
  const mayPass = (cells: Int32Array, start: number) => {
    let isWanted = !anyOf;
    for (let index = 0; index < looked.length && !isWanted; index++) {
      const hash = cells[start + (looked[index] as number)] as number;
      isWanted = sieve[hash >>> 16] === 1 && hashes.has(hash);
    }
    return isWanted && timeAt(cells, start + AT) >= sinceMs && timeAt(cells, start + AT) < untilMs;
  };
  for (const verdict of journal.find(store, org, mayPass, filter)) {
    const has = (field: Field) => (field === 'counter' ? counterOf(verdict) : verdict[field]) ?? '';
    if (!anyOf || tests.some(({ field, values }) => values.has(has(field)))) yield verdict;
  }
}

export function positionKey({ topic, partition, offset }: Position): string {
  return `${topic}/${partition}/${offset}`;
}

/** The latest verdict on each of these events, by `positionKey`. */
export function verdictsOn(
  store: ViewStore,
  org: string,
  events: { at: number; position: Position }[],
): Map<string, Verdict> {
  const times = new Set(events.map(({ at }) => at));
  const missing = new Set(events.map(({ position }) => positionKey(position)));
  const found = new Map<string, Verdict>();
  if (missing.size === 0) return found;
  for (const verdict of journal.find(store, org, (cells, start) => times.has(timeAt(cells, start + AT)))) {
    if (missing.delete(positionKey(verdict.position))) found.set(positionKey(verdict.position), verdict);
    if (missing.size === 0) break;
  }
  return found;
}

type Sighted = Pick<Card, 'id' | 'firstSeenAt'>;

/** Each card's signals, oldest first. A readmitted subject's are no longer those of the card that it left. */
export function sightingsOf(store: ViewStore, org: string, cards: Sighted[]): Map<string | null, Verdict[]> {
  const readmitted = new Set(
    Array.from(store.values.getRange(under([READMITTED, keyPart(org)])), ({ value }) => value),
  );
  const hasLeft = ({ subject, card }: Verdict) => {
    const own = readmitted.size > 0 && subject !== null ? cardIdOf(org, subject) : card;
    return own !== card && readmitted.has(own);
  };
  const sinceMs = cards.reduce((ms, { firstSeenAt }) => Math.min(ms, firstSeenAt), Number.POSITIVE_INFINITY);
  const found = [...findVerdicts(store, org, { anyOf: { card: cards.map(({ id }) => id) }, sinceMs })].reverse();
  const sightings = found.filter((verdict) => verdict.kind === 'signal' && !hasLeft(verdict));
  return groupBy(
    sightings.sort((a, b) => a.at - b.at),
    ({ card }) => card,
  );
}
