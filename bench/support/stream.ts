import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EVENT_COLUMNS, readEvent } from '../../src/events/intake/index.js';
import { readRows } from '../../src/files/rows.js';
import { Dice } from '../../test/support/dice.js';

export interface Observation {
  org?: string;
  source: string;
  cycle?: string;
  at: string;
  url?: string;
  title?: string;
}

const START_MS = Date.parse('2024-01-01T00:00:00Z');
const SIGNALS_A_DAY = 320;
const SOURCES = [
  'front-page',
  'forum/programming',
  'links',
  'trending/go',
  'trending/python',
  'trending/rust',
  'blogs',
];
const SYLLABLES = 'ba ke lo mi nu ra so ti ve za dor fen gul hax jin pel'.split(' ');

/** A made-up stream without end. About half of it is new; the rest repeats, cross-posts or rewords recent items. */
export function* madeUpStream(seed = 1, startMs = START_MS): Generator<Observation> {
  const dice = new Dice(seed);
  // Ranks are spread evenly on a logarithmic scale, as those of real words and sites are.
  const word = (vocabulary = 60_000) =>
    [...(Math.floor(vocabulary ** dice.fraction()) + 16).toString(16)]
      .map((digit) => SYLLABLES[Number.parseInt(digit, 16)])
      .join('');
  const words = (count: number) => Array.from({ length: count }, () => word());
  const recent: Pick<Observation, 'source' | 'url' | 'title'>[] = [];

  for (let index = 0; ; index++) {
    const at = new Date(startMs + Math.floor((index * 86_400) / SIGNALS_A_DAY) * 1000)
      .toISOString()
      .replace('.000', '');
    const source = SOURCES[dice.below(SOURCES.length)];
    const kind = recent.length < 50 ? 1 : dice.fraction();
    const earlier = recent[recent.length - 1 - dice.below(recent.length)];
    const title = words(4 + dice.below(9));
    const url = source.startsWith('trending')
      ? `https://github.com/${word()}/${word()}-${seed}-${index}`
      : `https://${word(5000)}.example/${title.slice(0, 4).join('-')}-${seed}-${index}`;
    let item = { source, url, title: title.join(' ') };
    if (kind < 0.3) item = earlier;
    else if (kind < 0.5) item = { ...earlier, source };
    else if (kind < 0.51) item = { ...item, title: `${earlier.title} ${word()}` };
    recent.push(item);
    if (recent.length > 1500) recent.splice(0, 500);
    yield { ...item, cycle: at.slice(0, 10), at };
  }
}

export function take<Item>(items: Iterator<Item>, count: number): Item[] {
  return Array.from({ length: count }, () => items.next().value);
}

/** The good signals of a user's file, with the fields that every peer reads. */
export async function streamIn(path: string): Promise<Observation[]> {
  const stream: Observation[] = [];
  for await (const rows of readRows(createReadStream(path), { name: path, columns: EVENT_COLUMNS })) {
    for (const row of rows) {
      if ('error' in row) throw new Error(`${path}:${row.line}: ${row.error}`);
      const { kind, event } = readEvent(row.value, Date.now());
      if (kind !== 'signal') continue;
      const { source, cycle, url, title } = event;
      const at = new Date(event.at).toISOString().replace('.000', '');
      stream.push({ source, cycle: cycle ?? undefined, at, url: url ?? undefined, title: title ?? undefined });
    }
  }
  return stream;
}

export function* asOrgs(stream: Observation[], orgs: number): Generator<Observation> {
  for (const signal of stream) for (let org = 0; org < orgs; org++) yield { org: `org${org}`, ...signal };
}

/** One org with so many times the new titles a week. Each copy has its own links and rare words, and shares the common ones. */
export function* asOneOrg(stream: Observation[], copies: number): Generator<Observation> {
  const WORD = /\p{L}{3,}/gu;
  const counts = new Map<string, number>();
  for (const { title } of stream)
    for (const word of title?.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  const common = new Set([...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, 200));
  for (const signal of stream) {
    for (let copy = 0; copy < copies; copy++) {
      const mark = copy === 0 ? '' : SYLLABLES[copy];
      const title = signal.title?.replace(WORD, (word) => (common.has(word) ? word : word + mark));
      yield { ...signal, url: signal.url?.replace(/^https?:\/\/(?:www\.)?(?:github\.com\/)?/i, `$&${mark}`), title };
    }
  }
}

export async function writeLines(path: string, events: Iterable<object>): Promise<string> {
  await pipeline(function* () {
    let text = '';
    for (const event of events) {
      text += `${JSON.stringify(event)}\n`;
      if (text.length < 1 << 20) continue;
      yield text;
      text = '';
    }
    yield text;
  }, createWriteStream(path));
  return path;
}
