import { cards } from '../../topology/topics.js';
import { isRelevant } from '../events/analysis.js';
import { CARD_STATUSES, type Card, type CardStatus } from '../events/card.js';
import { groupBy } from '../runtime/group-by.js';
import { Journal, type JournalPage, putTime, timeAt } from './journal.js';
import type { ViewStore } from './view-store.js';

const ID = 0;
const STATUS = 2;
const SCORE = 3;
const SOURCES = 4;
const LAST_SEEN = 5;
const SCORE_SCALE = 1e9;
/** An unanalysed card may be anything, so it ranks above one known to be irrelevant, and below any that is not. */
const UNANALYSED = -1;
const IRRELEVANT = -2;
/** Marks whole fields in a card's line, so that a filter on one cannot match a part of another. */
const FIELD = '\t';
const NEWLINE = 0x0a;

/** Every version of every card. The newest row with an id is the card. */
export const cardJournal = new Journal<Card>('cards', cards, {
  width: 7,
  timeCell: LAST_SEEN,
  fill({ id, status, analysis, sources, lastSeenAt }, cells, at) {
    cells[at + ID] = Number.parseInt(id.slice(0, 8), 16);
    cells[at + ID + 1] = Number.parseInt(id.slice(8), 16);
    cells[at + STATUS] = CARD_STATUSES.indexOf(status);
    cells[at + SCORE] = rankOf(analysis);
    cells[at + SOURCES] = sources.length * 2 + (analysis ? 1 : 0);
    putTime(cells, at + LAST_SEEN, lastSeenAt);
  },
  lineOf({ id, title, url, subject, analysis, sources }) {
    let line = `${plain(title)} ${plain(url ?? subject)} ${id}`;
    if (analysis) line += ` ${plain(analysis.brief)}${analysis.techStackTags.map((tag) => field('#', tag)).join('')}`;
    for (const { source } of sources) line += field('@', source);
    return line.toLowerCase();
  },
});

function rankOf(analysis: Card['analysis']): number {
  if (!analysis) return UNANALYSED;
  return isRelevant(analysis) ? Math.ceil((analysis.icpScore ?? 0) * SCORE_SCALE) : IRRELEVANT;
}

const plain = (text: string | null) => text?.replace(/[\t\n]/g, ' ') ?? '';
const field = (mark: string, text: string) => `${FIELD}${mark}${plain(text)}${FIELD}`;

export interface CardFilter {
  statuses?: readonly CardStatus[];
  /** Last sighted at or after this. */
  seenSinceMs?: number;
  minScore?: number;
  isAnalysed?: boolean;
  /** Every word of it is in the title, link, brief, tags or sources. */
  search?: string;
  source?: string;
  tag?: string;
}

/** Where a card's latest version lies, and what it is ranked by. */
export interface CardRow {
  page: JournalPage;
  start: number;
  score: number;
  sources: number;
  lastSeenAt: number;
}

/** The org's cards that pass the filter, best first. */
export function rankCards(store: ViewStore, org: string, filter: CardFilter): CardRow[] {
  return matchCards(store, org, filter).sort(bestFirst);
}

/** The best so many, best first. It sorts only the rows that beat the worst one kept so far. */
export function bestOf(rows: CardRow[], count: number): CardRow[] {
  let kept: CardRow[] = [];
  let worst: CardRow | undefined;
  for (const row of rows) {
    if (worst && bestFirst(row, worst) > 0) continue;
    if (kept.push(row) <= 2 * count) continue;
    kept = kept.sort(bestFirst).slice(0, count);
    worst = kept.at(-1);
  }
  return kept.sort(bestFirst).slice(0, count);
}

/** In no useful order. */
export function matchCards(store: ViewStore, org: string, filter: CardFilter): CardRow[] {
  const { statuses = CARD_STATUSES, seenSinceMs = Number.NEGATIVE_INFINITY, minScore = 0, isAnalysed } = filter;
  const wanted = CARD_STATUSES.map((status) => statuses.includes(status));
  const leastScore = minScore > 0 ? Math.ceil(minScore * SCORE_SCALE) : IRRELEVANT;
  const terms = termsOf(filter);
  const met = new IdSet();
  const rows: CardRow[] = [];
  for (const page of cardJournal.pages(store, org, { sinceMs: seenSinceMs })) {
    const { cells } = page;
    let passes: boolean[] | undefined;
    for (let start = cells.length - cardJournal.stride; start >= 0; start -= cardJournal.stride) {
      const lastSeenAt = timeAt(cells, start + LAST_SEEN);
      // A card is never last seen earlier than before, so no newer version hides behind this test.
      if (lastSeenAt < seenSinceMs || !met.add(cells[start + ID] as number, cells[start + ID + 1] as number)) continue;
      const score = cells[start + SCORE] as number;
      const sources = cells[start + SOURCES] as number;
      if (!wanted[cells[start + STATUS] as number] || score < leastScore) continue;
      if (isAnalysed !== undefined && isAnalysed !== (sources % 2 === 1)) continue;
      if (terms.length > 0) {
        passes ??= linesWith(cardJournal.text(store, org, page.number), terms);
        if (!passes[start / cardJournal.stride]) continue;
      }
      rows.push({ page, start, score, sources: sources >> 1, lastSeenAt });
    }
  }
  return rows;
}

export function cardsAt(store: ViewStore, org: string, rows: CardRow[]): Card[] {
  const decoded = new Map<CardRow, Card>();
  for (const [page, group] of groupBy(rows, (row) => row.page)) {
    const found = cardJournal.decode(
      store,
      org,
      page,
      group.map(({ start }) => start),
    );
    for (const [index, row] of group.entries()) decoded.set(row, found[index] as Card);
  }
  return rows.map((row) => decoded.get(row) as Card);
}

export function cardById(store: ViewStore, org: string, id: string): Card | null {
  return cardsWithIds(store, org, [id])[0] ?? null;
}

/** In the order of the ids, without those that no card has. */
export function cardsWithIds(store: ViewStore, org: string, given: string[]): Card[] {
  const ids = new Set(given.map((id) => id.toLowerCase()));
  const highs = new Set([...ids].map((id) => Number.parseInt(id.slice(0, 8), 16) | 0));
  const found = new Map<string, Card>();
  for (const card of cardJournal.find(store, org, (cells, at) => highs.has(cells[at + ID] as number))) {
    if (ids.has(card.id) && !found.has(card.id)) found.set(card.id, card);
    if (found.size === ids.size) break;
  }
  return [...ids].flatMap((id) => found.get(id) ?? []);
}

function bestFirst(a: CardRow, b: CardRow): number {
  const id = ({ page, start }: CardRow, half: number) => (page.cells[start + ID + half] as number) >>> 0;
  return (
    b.score - a.score ||
    b.sources - a.sources ||
    b.lastSeenAt - a.lastSeenAt ||
    id(a, 0) - id(b, 0) ||
    id(a, 1) - id(b, 1)
  );
}

/** As bytes, which spares decoding every line. The longest come first, as the likeliest to rule a line out. */
function termsOf({ search = '', source, tag }: CardFilter): Buffer[] {
  const terms = [...search.split(/\s+/), source ? field('@', source) : '', tag ? field('#', tag) : ''];
  return terms
    .filter(Boolean)
    .map((term) => Buffer.from(term.toLowerCase()))
    .sort((a, b) => b.length - a.length);
}

/** Whether each line has every term. */
function linesWith(text: Buffer, [first, ...others]: Buffer[]): boolean[] {
  const passes: boolean[] = [];
  for (let start = 0, found = text.indexOf(first as Buffer); found >= 0; ) {
    const end = text.indexOf(NEWLINE, start);
    const line = found < end && others.length > 0 ? text.subarray(start, end) : text;
    passes.push(found < end && others.every((term) => line.includes(term)));
    start = end + 1;
    if (found < end) found = text.indexOf(first as Buffer, start);
  }
  return passes;
}

/** A set of 64-bit ids that makes no string for one. */
class IdSet {
  private readonly lows = new Map<number, number>();
  private readonly collided = new Set<string>();

  /** Says whether the id is new. */
  add(high: number, low: number): boolean {
    const known = this.lows.get(high);
    if (known === undefined) this.lows.set(high, low);
    if (known === undefined || known === low) return known === undefined;
    return this.collided.size < this.collided.add(`${high} ${low}`).size;
  }
}
