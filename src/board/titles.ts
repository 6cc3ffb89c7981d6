import * as z from 'zod';
import { type Title, titleOf } from '../identity/title.js';
import { better, TitleIndex, type TitleMatch, type TitleQuery } from '../identity/title-index.js';
import { fold } from '../identity/words.js';
import { Position, record, time } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { type Segment, segmentOf, type Timeline } from '../runtime/state/stores.js';
import { codecOf } from '../runtime/wire/codec.js';

const StoredTitle = record('StoredTitle', 'A title that a card was opened with. Its words are derived on loading.', {
  text: z.string(),
  host: z.string().nullable(),
  repo: z.string().nullable(),
  card: z.string(),
  cycle: z.string(),
  at: time,
  position: Position,
});

type StoredTitle = z.output<typeof StoredTitle>;

export interface OpeningTitle extends StoredTitle {
  title: Title;
}

const PACK_BYTES = 256 * 1024;
/** What a title holds in memory, roughly, with its share of the index. */
const TITLE_BYTES = 1500;
/** Indexing a loaded segment costs about as much as sifting it this many times, and a short run never gets that far. */
const SEARCHES_WORTH_AN_INDEX = 32;

/** One week of one org's titles. */
class TitleSegment implements Segment<OpeningTitle> {
  bytes = 0;
  private index: TitleIndex | null = null;
  /** Every title, for as long as there is no index. */
  private unindexed: { stored: StoredTitle; folded: string }[] = [];
  private searches = 0;
  private unpacked: OpeningTitle[] = [];

  add(entry: OpeningTitle): void {
    this.keep(entry);
    this.unpacked.push(entry);
  }

  best(title: Title, query: TitleQuery): TitleMatch | null {
    if (!this.index && this.searches++ >= SEARCHES_WORTH_AN_INDEX) {
      this.index = indexOf(this.unindexed);
      this.unindexed = [];
    }
    return (this.index ?? indexOf(this.sift(title.words, query.threshold))).best(title, query);
  }

  takePacks(): Buffer[] {
    const packs: Buffer[][] = [];
    let room = 0;
    for (const entry of this.unpacked) {
      const bytes = codecOf(StoredTitle).encode(entry);
      if (bytes.length > room) {
        packs.push([]);
        room = PACK_BYTES;
      }
      packs.at(-1)?.push(bytes);
      room -= bytes.length;
    }
    this.unpacked = [];
    return packs.map((pack) => Buffer.concat(pack));
  }

  load(pack: Buffer): void {
    for (const stored of codecOf(StoredTitle).decodeAll(pack)) this.keep(stored);
  }

  private keep(stored: StoredTitle | OpeningTitle): void {
    if (this.index) this.index.add(withTitle(stored));
    else this.unindexed.push({ stored, folded: fold(stored.text) });
    this.bytes += TITLE_BYTES;
  }

  /** Leaves out the titles that lack too many of the words to match. A title's words are all in its folded text. */
  private sift(words: string[], threshold: number) {
    const mostMissing = words.length - Math.floor(words.length * threshold);
    return this.unindexed.filter(({ folded }) => {
      let missing = 0;
      return words.every((word) => folded.includes(word) || ++missing <= mostMissing);
    });
  }
}

function indexOf(entries: { stored: StoredTitle }[]): TitleIndex {
  const index = new TitleIndex();
  for (const { stored } of entries) index.add(withTitle(stored));
  return index;
}

function withTitle(stored: StoredTitle | OpeningTitle): OpeningTitle {
  if ('title' in stored) return stored;
  const { text, host, repo, card, cycle, at, position } = stored;
  return { text, host, repo, card, cycle, at, position, title: titleOf(text, stored) };
}

/** The titles that cards were opened with. */
export const titles: Timeline<OpeningTitle, TitleSegment> = {
  kind: 'timeline',
  name: 'titles',
  definition: StoredTitle,
  create: () => new TitleSegment(),
};

export function bestTitleMatch(task: Task, org: string, title: Title, query: TitleQuery) {
  let best: TitleMatch | null = null;
  const last = segmentOf(query.at + query.windowMs);
  for (let number = segmentOf(query.at - query.windowMs); number <= last; number++) {
    best = better(best, task.segment(titles, org, number)?.best(title, query) ?? null);
  }
  return best as { entry: OpeningTitle; similarity: number } | null;
}
