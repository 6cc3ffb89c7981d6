import type { CardStatus } from '../events/card.js';
import { DAY_MS } from '../runtime/time.js';
import { bestOf, type CardFilter, type CardRow, cardsAt, cardsWithIds, matchCards } from '../views/cards.js';
import { latestSignalMs } from '../views/verdicts.js';
import type { ViewStore } from '../views/view-store.js';
import { policyIn } from './policy.js';
import type { Session } from './session.js';
import { type BoardCard, showCards } from './shown.js';

export interface BoardQuery extends Pick<CardFilter, 'minScore' | 'isAnalysed' | 'search' | 'source' | 'tag'> {
  /** Every card, stale and decided ones too. */
  all?: boolean;
  /** Default: pending, or any with `all`. */
  statuses?: CardStatus[];
  /** Default: 25, or no limit with `all`. */
  limit?: number;
  offset?: number;
}

export interface BoardPage {
  /** How many cards match, whatever the limit. */
  total: number;
  cards: BoardCard[];
}

const DEFAULT_LIMIT = 25;
/** Each chunk costs one scan for its sightings. */
const CHUNK_CARDS = 20_000;

/** A card with no sighting since this is stale. */
export function freshSinceMs(store: ViewStore, org: string): number {
  return (latestSignalMs(store, org) ?? 0) - policyIn(store, org).board.staleAfterDays * DAY_MS;
}

export async function board(session: Session, query: BoardQuery = {}): Promise<BoardPage> {
  const { total, rows, show } = await select(session, query);
  return { total, cards: show(rows) };
}

export async function* streamBoard(session: Session, query: BoardQuery = {}): AsyncGenerator<BoardPage> {
  const { total, rows, show } = await select(session, query);
  for (let first = 0; first < rows.length; first += CHUNK_CARDS)
    yield { total, cards: show(rows.slice(first, first + CHUNK_CARDS)) };
}

export async function cardsById({ view, org }: Session, ids: string[]): Promise<BoardCard[]> {
  const store = await view.catchUp();
  return showCards(store, org, cardsWithIds(store, org, ids), freshSinceMs(store, org));
}

async function select({ view, org }: Session, query: BoardQuery) {
  const { all = false, offset = 0, limit = all ? Number.POSITIVE_INFINITY : DEFAULT_LIMIT } = query;
  const store = await view.catchUp();
  const freshMs = freshSinceMs(store, org);
  const statuses = query.statuses ?? (all ? undefined : (['pending'] as const));
  // Only what waits for a decision goes stale.
  const hidesStale = !all && statuses?.every((status) => status === 'pending');
  const matched = matchCards(store, org, { ...query, statuses, seenSinceMs: hidesStale ? freshMs : undefined });
  const show = (rows: CardRow[]) => showCards(store, org, cardsAt(store, org, rows), freshMs);
  return { total: matched.length, rows: bestOf(matched, offset + limit).slice(offset), show };
}
