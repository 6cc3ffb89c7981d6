import type { Title } from './title.js';

export interface IndexedTitle {
  title: Title;
  card: string;
  at: number;
  cycle: string;
}

/** An entry as one index holds it. */
export interface Item {
  entry: IndexedTitle;
  /** How many were added before it. */
  order: number;
  /** The posting of each of its words. */
  words: Posting[];
  /** The last search that looked at it. */
  search: number;
}

export type Parts = ReadonlyMap<string, Posting>;

/** Up to this many items, reading them all is cheaper than sorting or splitting them. */
const CROWD = 24;

/** A list that only grows. Its sorted and split views are made when first asked for, and caught up when asked again. */
export class Posting {
  items: Item[] = [];
  /** The last search whose title has this word. */
  search = 0;
  private sorted: Item[] | null = null;
  private splits: Map<string, { parts: Map<string, Posting>; filed: number }> | null = null;

  add(item: Item): void {
    // Most words occur once, and a first push would make room for seventeen.
    if (this.items.length === 0) this.items = [item];
    else this.items.push(item);
  }

  get isCrowded(): boolean {
    return this.items.length > CROWD;
  }

  /** The items, each filed under its keys. One `name` must always come with the same `keysOf`. */
  split(name: string, keysOf: (entry: IndexedTitle, parts: Parts) => Iterable<string>): Parts {
    this.splits ??= new Map();
    const split = this.splits.get(name) ?? { parts: new Map<string, Posting>(), filed: 0 };
    this.splits.set(name, split);
    for (const item of this.items.slice(split.filed)) {
      for (const key of keysOf(item.entry, split.parts)) postingAt(split.parts, key).items.push(item);
    }
    split.filed = this.items.length;
    return split.parts;
  }

  /** By time, then in the order added. */
  oldestFirst(): readonly Item[] {
    this.sorted ??= this.items.toSorted((a, b) => a.entry.at - b.entry.at);
    for (const item of this.items.slice(this.sorted.length)) {
      const place = firstWhere(this.sorted, (other) => other.entry.at > item.entry.at);
      this.sorted.splice(place, 0, item);
    }
    return this.sorted;
  }
}

export function postingAt(postings: Map<string, Posting>, key: string): Posting {
  let posting = postings.get(key);
  if (!posting) {
    posting = new Posting();
    postings.set(key, posting);
  }
  return posting;
}

/** Binary search: `holds` is false up to some place, and true from there on. */
export function firstWhere(items: readonly Item[], holds: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
