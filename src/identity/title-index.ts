import { lackingAtMost, narrow } from './narrow.js';
import { firstWhere, type IndexedTitle, type Item, type Posting, postingAt } from './posting.js';
import { mayMerge, type Title } from './title.js';
import { jaccardOfCounts } from './words.js';

export type { IndexedTitle };

export interface TitleQuery {
  /** A match is strictly more similar than this. At least 0. */
  threshold: number;
  at: number;
  /** A match lies less than this before or after `at`. */
  windowMs: number;
  /** If not null, a match is in this cycle. */
  cycle: string | null;
  /** If not null, a match passes the guards. */
  minWords: number | null;
  /** Asked only about a match that beats the best so far. It may throw, but must not use the index. */
  accept?: (entry: IndexedTitle) => boolean;
}

export interface TitleMatch {
  entry: IndexedTitle;
  similarity: number;
}

/** The more similar match, then the older, then `a`. */
export function better(a: TitleMatch | null, b: TitleMatch | null): TitleMatch | null {
  if (a === null || b === null) return a ?? b;
  return (b.similarity - a.similarity || a.entry.at - b.entry.at) > 0 ? b : a;
}

/**
 * An exact similarity join. A search reads the postings of a title's words from the rarest up. Whatever it has not met
 * after k postings lacks k of the words, which caps its similarity; so the common words' postings are seldom read.
 */
export class TitleIndex {
  private readonly postings = new Map<string, Posting>();
  private added = 0;
  private searches = 0;

  add(entry: IndexedTitle): void {
    const words = entry.title.words.map((word) => postingAt(this.postings, word));
    const item = { entry, order: this.added++, words, search: 0 };
    for (const posting of words) posting.add(item);
  }

  /** The most similar match, then the oldest, then the first added. */
  best(title: Title, query: TitleQuery): TitleMatch | null {
    if (!(query.threshold >= 0)) throw new RangeError(`A similarity threshold is at least 0, not ${query.threshold}`);
    if (title.words.length < (query.minWords ?? 0)) return null;

    const search = new Search(++this.searches, title, query);
    const known: Posting[] = [];
    for (const word of title.words) {
      const posting = this.postings.get(word);
      if (!posting) continue;
      posting.search = search.id;
      known.push(posting);
    }
    if (!search.canReach(known.length, known.length)) return null;

    known.sort((a, b) => b.items.length - a.items.length);
    for (let shared = known.length; search.canReach(shared, shared); shared--) {
      search.read(known[shared - 1] as Posting, shared);
    }
    return search.winner && { entry: search.winner.entry, similarity: search.similarity };
  }
}

/** One call of `best`. Its marks on the index carry its id, so an abandoned search leaves nothing to clean up. */
class Search {
  winner: Item | null = null;
  similarity = 0;

  constructor(
    readonly id: number,
    private readonly title: Title,
    private readonly query: TitleQuery,
  ) {}

  /** Whether a title of `size` words, `shared` of them with ours, could win or tie. */
  canReach(shared: number, size: number): boolean {
    const similarity = this.similarityOf(shared, size);
    return similarity > this.query.threshold && similarity >= this.similarity;
  }

  /** Reads a posting in which an item not yet met shares at most `maxShared` words. */
  read(posting: Posting, maxShared: number): void {
    if (!posting.isCrowded) {
      for (const item of posting.items) this.consider(item);
      return;
    }
    for (const [key, sameSize] of posting.split('size', (entry) => [`${entry.title.words.length}`])) {
      const size = Number(key);
      const shared = Math.min(maxShared, size);
      if (size < (this.query.minWords ?? 0) || !this.canReach(shared, size)) continue;
      const ceiling = this.similarityOf(shared, size);
      for (const part of this.partsWorthReading(sameSize, size, shared)) this.readOldestFirst(part, ceiling);
    }
  }

  private partsWorthReading(sameSize: Posting, size: number, maxShared: number): Posting[] {
    // Narrowing goes through a title's words for each posting, which does not pay for a few enormous titles.
    if (sameSize.items.length <= size) return [sameSize];
    const { title, query } = this;
    let minShared = maxShared;
    while (this.canReach(minShared - 1, size)) minShared--;
    return narrow(sameSize, title, query.cycle, query.minWords !== null).flatMap((part) =>
      lackingAtMost(part, title.words, title.words.length - minShared),
    );
  }

  /** Stops at the window's end, or once even a similarity of `ceiling` would lose to an older winner. */
  private readOldestFirst(posting: Posting, ceiling: number): void {
    const { at, windowMs } = this.query;
    const items = posting.oldestFirst();
    for (let i = firstWhere(items, (item) => at - item.entry.at < windowMs); i < items.length; i++) {
      const item = items[i] as Item;
      if (item.entry.at - at >= windowMs || !this.wouldWin(item, ceiling)) return;
      this.consider(item);
    }
  }

  private consider(item: Item): void {
    if (item.search === this.id) return;
    item.search = this.id;

    const { at, windowMs, cycle, minWords, accept } = this.query;
    const { entry } = item;
    if (!(Math.abs(entry.at - at) < windowMs) || (cycle !== null && entry.cycle !== cycle)) return;
    let shared = 0;
    for (const word of item.words) if (word.search === this.id) shared++;
    const similarity = this.similarityOf(shared, item.words.length);
    if (!this.wouldWin(item, similarity)) return;
    if (minWords !== null && !mayMerge(this.title, entry.title, minWords)) return;
    if (accept && !accept(entry)) return;
    this.winner = item;
    this.similarity = similarity;
  }

  private wouldWin(item: Item, similarity: number): boolean {
    const { winner } = this;
    if (winner === null) return similarity > this.query.threshold;
    return (similarity - this.similarity || winner.entry.at - item.entry.at || winner.order - item.order) > 0;
  }

  private similarityOf(shared: number, size: number): number {
    return jaccardOfCounts(shared, this.title.words.length, size);
  }
}
