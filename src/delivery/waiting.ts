import type { Delivery } from '../config/deliveries.js';
import type { Card } from '../events/card.js';
import type { Task } from '../runtime/stage.js';
import { table } from '../runtime/state/stores.js';

/** One delivery of one org. */
export interface Outlet extends Delivery {
  org: string;
}
export type OutletName = Pick<Outlet, 'org' | 'name'>;

/** The latest version of a card that was queued while its org had deliveries. */
export interface Parcel {
  card: Card;
  /** The names of the deliveries that were on then, and have not sent it. */
  owedTo: string[];
}

/** A card that is fit to send. It is small, as all of them stay in memory to be ranked. */
export interface Place {
  card: string;
  score: number;
  sources: number;
  lastSeenAt: number;
  failures: number;
  rejectedAt: number | null;
}

/** No more cards wait than this many days could send. */
const MOST_DAYS = 7;

export const parcels = table<Parcel>('parcels');
export const places = table<Place>('places', { isResident: true });

export const parcelKey = (org: string, card: string) => `${org}\n${card}`;
export const keyAt = ({ org, name }: OutletName, card = '') => `${org}\n${name}\n${card}`;

/** Gives the card a place or takes it away, and says which. A card below the minimum stays owed: it may yet be analysed. */
export function place(task: Task, outlet: Outlet, { id, status, analysis, sources, lastSeenAt }: Card): boolean {
  const key = keyAt(outlet, id);
  const before = task.get(places, key);
  const icpScore = analysis?.icpScore ?? null;
  if (status === 'pending' && (icpScore ?? 0) >= outlet.minScore) {
    // As on the board, a card that may be anything ranks above one that is known to be irrelevant.
    const score = icpScore === 0 ? -1 : (icpScore ?? 0);
    task.set(places, key, {
      failures: 0,
      rejectedAt: null,
      ...before,
      card: id,
      score,
      sources: sources.length,
      lastSeenAt,
    });
    return true;
  }
  if (before) task.delete(places, key);
  return false;
}

export function placesAt(task: Task, outlet: OutletName): Place[] {
  const prefix = keyAt(outlet);
  return task.entries(places).flatMap(([key, each]) => (key.startsWith(prefix) ? [each] : []));
}

/** What waits, best first, once the cards that the daily limit leaves no hope for are passed over. */
export function shortlist(task: Task, outlet: Outlet, nowMs: number): Place[] {
  const ranked = placesAt(task, outlet).sort(bestFirst);
  const passedOver = ranked.splice(outlet.dailyLimit * MOST_DAYS);
  for (const { card } of passedOver) task.delete(places, keyAt(outlet, card));
  if (passedOver.length > 0) task.count(outlet.org, `deliveries.passedOver.${outlet.name}`, nowMs, passedOver.length);
  return ranked;
}

function bestFirst(a: Place, b: Place): number {
  const rejected = (each: Place) => (each.rejectedAt === null ? 0 : 1);
  return rejected(a) - rejected(b) || b.score - a.score || b.sources - a.sources || b.lastSeenAt - a.lastSeenAt;
}
