import { z } from 'zod';
import { type Title, titleOf } from '../identity/title.js';
import { better, TitleIndex, type TitleQuery } from '../identity/title-index.js';
import { Position, record, time } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { SEGMENT_MS, type Segment, type Timeline } from '../runtime/state/stores.js';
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

export interface OpeningTitle extends z.output<typeof StoredTitle> {
  title: Title;
}

const PACK_BYTES = 256 * 1024;
/** What a title holds in memory, roughly, with its share of the index. */
const TITLE_BYTES = 1500;

/** One week of one org's titles. */
class TitleSegment implements Segment<OpeningTitle> {
  bytes = 0;
  readonly index = new TitleIndex();
  private unpacked: OpeningTitle[] = [];

  add(entry: OpeningTitle): void {
    this.keep(entry);
    this.unpacked.push(entry);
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
    for (const { text, host, repo, card, cycle, at, position } of codecOf(StoredTitle).decodeAll(pack)) {
      this.keep({ text, host, repo, card, cycle, at, position, title: titleOf(text, { host, repo }) });
    }
  }

  private keep(entry: OpeningTitle): void {
    this.index.add(entry);
    this.bytes += TITLE_BYTES;
  }
}

/** The titles that cards were opened with. */
export const titles: Timeline<OpeningTitle, TitleSegment> = {
  kind: 'timeline',
  name: 'titles',
  definition: StoredTitle,
  create: () => new TitleSegment(),
};

export function bestTitleMatch(task: Task, org: string, title: Title, query: TitleQuery) {
  let best: ReturnType<TitleIndex['best']> = null;
  const last = Math.floor((query.at + query.windowMs) / SEGMENT_MS);
  for (let number = Math.floor((query.at - query.windowMs) / SEGMENT_MS); number <= last; number++) {
    best = better(best, task.segment(titles, org, number)?.index.best(title, query) ?? null);
  }
  return best as { entry: OpeningTitle; similarity: number } | null;
}
