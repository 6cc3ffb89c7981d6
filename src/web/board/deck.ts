import { messageOf } from '../../runtime/errors.js';
import { type Card, call, type Input } from '../api.js';
import { Store } from '../store.js';

export type Query = Input<'GET /api/board'>;

const PAGE_CARDS = 50;
export const MOST_CARDS = 500;

/**
 * The cards on screen. Their order changes only when the user asks: a live update rewrites cards where they lie, adds
 * to the end, and merely counts the cards that would come between. So a key never lands on another card than the one seen.
 */
class Deck {
  readonly changed = new Store(null);
  readonly selected = new Set<string>();
  /** Cards whose decisions are on their way to the server. */
  readonly inFlight = new Set<string>();
  query: Query | null = null;
  /** How many match on the server. Null until it has answered. */
  total: number | null = null;
  /** How many cards would come before or between those listed. */
  news = 0;
  error: string | null = null;
  current: Card | undefined;

  private cards: Card[] = [];
  /** Decided here. They keep their places, for an undo. */
  private readonly hidden = new Set<string>();
  private wanted = PAGE_CARDS;
  private isRefreshDue = false;
  private turn: Promise<unknown> = Promise.resolve();

  get rows(): Card[] {
    return this.cards.filter(({ id }) => !this.hidden.has(id));
  }

  /** What a decision would be about. */
  get targets(): Card[] {
    return this.rows.filter((card) => (this.selected.size > 0 ? this.selected.has(card.id) : card === this.current));
  }

  /** Requests go one at a time, so that no answer is older than the one before it. */
  inTurn(work: () => Promise<void>): void {
    this.turn = this.turn.then(work).catch((error) => (this.error = messageOf(error)));
    void this.turn.then(() => this.changed.set(null));
  }

  /** Takes the server's order, from the top. */
  load(query = this.query): void {
    this.query = query;
    this.inTurn(async () => {
      if (query !== this.query) return;
      const { total, cards } = await call('GET /api/board', { ...query, limit: PAGE_CARDS });
      Object.assign(this, { total, cards, news: 0, error: null, wanted: PAGE_CARDS });
      for (const id of this.hidden) if (!this.inFlight.has(id)) this.hidden.delete(id);
      this.selected.clear();
      this.current = this.rows[0];
    });
  }

  refresh(): void {
    if (this.isRefreshDue) return;
    this.isRefreshDue = true;
    const { query } = this;
    this.inTurn(async () => {
      this.isRefreshDue = false;
      if (query !== this.query) return;
      const limit = Math.min(MOST_CARDS, this.wanted + this.news);
      const { total, cards: best } = await call('GET /api/board', { ...query, limit });
      const bestIds = new Set(best.map(({ id }) => id));
      await this.fetch(this.rows.flatMap(({ id }) => (bestIds.has(id) ? [] : id)).slice(0, MOST_CARDS));
      this.update(best);
      this.takeIn(best.filter(({ id }) => !this.inFlight.has(id)));
      Object.assign(this, { total, error: null });
    });
  }

  showMore(): void {
    this.wanted = Math.min(MOST_CARDS, this.rows.length + PAGE_CARDS);
    this.refresh();
  }

  /** Gets these cards as they are now, and rewrites those that are listed. */
  async fetch(ids: string[]): Promise<Card[]> {
    const { cards } = ids.length > 0 ? await call('GET /api/cards', { ids }) : { cards: [] };
    this.update(cards);
    return cards;
  }

  move(by: number): void {
    const { rows } = this;
    const index = Math.max(0, Math.min(rows.length - 1, rows.indexOf(this.current as Card) + by));
    if (index > rows.length - PAGE_CARDS / 5 && rows.length < (this.total ?? 0) - this.news) this.showMore();
    this.goTo(rows[index]);
  }

  goTo(card: Card | undefined): void {
    this.current = card;
    this.changed.set(null);
  }

  select(cards: Card[], isSelected: boolean): void {
    for (const { id } of cards) this.selected[isSelected ? 'add' : 'delete'](id);
    this.changed.set(null);
  }

  /** Takes cards off the list, and goes on to the next that is left. */
  hide(cards: Card[]): void {
    for (const { id } of cards) this.hidden.add(id);
    const next = this.cards.slice(this.cards.indexOf(this.current as Card)).find(({ id }) => !this.hidden.has(id));
    this.goTo(next ?? this.rows.at(-1));
  }

  /** Puts cards back where they were, and goes to the first. */
  unhide(cards: Card[]): void {
    const ids = new Set(cards.map(({ id }) => id));
    for (const id of ids) this.hidden.delete(id);
    this.goTo(this.cards.find(({ id }) => ids.has(id)) ?? this.current);
  }

  private update(cards: Card[]): void {
    const latest = new Map(cards.map((card) => [card.id, card]));
    this.cards = this.cards.map((card) => latest.get(card.id) ?? card);
    this.current = this.cards.find(({ id }) => id === this.current?.id);
  }

  private takeIn(best: Card[]): void {
    const listed = new Set(this.rows.map(({ id }) => id));
    const last = best.findLastIndex(({ id }) => listed.has(id));
    const end = last < 0 && listed.size > 0 ? best.length : last + 1;
    this.news = best.slice(0, end).filter(({ id }) => !listed.has(id)).length;
    const added = new Set(best.slice(end).map(({ id }) => id));
    for (const id of added) this.hidden.delete(id);
    this.cards = [...this.cards.filter(({ id }) => !added.has(id)), ...best.slice(end)];
    this.current ??= this.rows[0];
  }
}

/** One for the tab, so that a look at another page loses neither the place nor the selection. */
export const deck = new Deck();
