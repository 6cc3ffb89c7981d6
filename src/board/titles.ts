import type { Title } from '../identity/title.js';
import { better, type IndexedTitle, TitleIndex } from '../identity/title-index.js';
import { jaccard, wordsOf } from '../identity/words.js';
import type { Position } from '../runtime/schema/fields.js';
import type { Task } from '../runtime/stage.js';
import { fromJson, SEGMENT_MS, type Segment, type Timeline, table } from '../runtime/state/stores.js';
import { decisionsOf, type Subject, subjectKey } from './subjects.js';

export interface OpeningTitle extends IndexedTitle {
  position: Position;
}
type Query = Parameters<TitleIndex['best']>[1];

const PACK_CHARACTERS = 200_000;
/** What a title holds in memory, roughly, with its share of the index. */
const TITLE_BYTES = 800;

/** One week of one org's titles. Only the titles are stored; their index is derived. */
class TitleSegment implements Segment<OpeningTitle> {
  bytes = 0;
  readonly index = new TitleIndex();
  private unpacked: OpeningTitle[] = [];

  add(entry: OpeningTitle): void {
    this.keep(entry);
    this.unpacked.push(entry);
  }

  takePacks(): Buffer[] {
    const packs: Buffer[] = [];
    let texts: string[] = [];
    let characters = 0;
    this.unpacked.forEach((entry, index) => {
      const text = JSON.stringify(entry);
      texts.push(text);
      characters += text.length;
      if (characters < PACK_CHARACTERS && index < this.unpacked.length - 1) return;
      packs.push(Buffer.from(`[${texts.join(',')}]`));
      [texts, characters] = [[], 0];
    });
    this.unpacked = [];
    return packs;
  }

  load(pack: Buffer): void {
    for (const entry of fromJson<OpeningTitle[]>(pack)) this.keep(entry);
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
  create: () => new TitleSegment(),
};

export function indexTitle(task: Task, org: string, entry: OpeningTitle): void {
  if (entry.title.words.length > 0) task.append(titles, org, entry.at, entry);
}

export function bestTitleMatch(task: Task, org: string, title: Title, query: Query) {
  let best: ReturnType<TitleIndex['best']> = null;
  const last = Math.floor((query.at + query.windowMs) / SEGMENT_MS);
  for (let number = Math.floor((query.at - query.windowMs) / SEGMENT_MS); number <= last; number++) {
    best = better(best, task.segment(titles, org, number)?.index.best(title, query) ?? null);
  }
  return best as { entry: OpeningTitle; similarity: number } | null;
}

/** The other titles that each card has carried, a row each, so that a card does not grow with them. */
export const carriedTitles = table<string>('carried-titles');

export function carryTitle(task: Task, subject: Subject, title: string | null): Subject {
  if (title === null || title === subject.card?.title || title === subject.lastTitle) return subject;
  task.set(carriedTitles, carriedKey(subject, subject.titleCount), title);
  return { ...subject, titleCount: subject.titleCount + 1, lastTitle: title };
}

/** Whether these words are nothing new. A title with no words is like any that a card has carried. */
export function hasCarriedTitleLike(task: Task, subject: Subject, words: string[], maxSimilarity: number): boolean {
  const isLike = (title: string | null | undefined) =>
    typeof title === 'string' && jaccard(words, wordsOf(title)) > maxSimilarity;
  const atHand = [subject.card?.title, subject.lastTitle, ...decisionsOf(subject).map(({ title }) => title)];
  if ((words.length === 0 && subject.card) || atHand.some(isLike)) return true;
  const keys = Array.from({ length: subject.titleCount }, (_, index) => carriedKey(subject, index));
  task.need(carriedTitles, keys);
  return keys.some((key) => isLike(task.get(carriedTitles, key)));
}

function carriedKey({ org, id }: Subject, index: number): string {
  return `${subjectKey(org, id)}\n${index}`;
}
