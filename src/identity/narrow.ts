/**
 * Ways to pass over the items of a crowded posting that cannot match, without reading them. Each returns parts that
 * together hold every item that could. They only save work: whatever they leave is still checked in full.
 */
import type { IndexedTitle, Parts, Posting } from './posting.js';
import { type Title, termsOf } from './title.js';

/** The parts of `posting` that are in `cycle` and, if `isGuarded`, that the guards might let `title` merge with. */
export function narrow(posting: Posting, title: Title, cycle: string | null, isGuarded: boolean): Posting[] {
  let parts = [posting];
  const keep = (step: (part: Posting) => Posting[]) => {
    parts = parts.flatMap((part) => (part.isCrowded ? step(part) : part));
  };
  if (cycle !== null) keep((part) => equalIn(part, 'cycle', cycle));
  if (!isGuarded) return parts;

  const { instalment, repo, numbers, host } = title;
  keep((part) => equalIn(part, 'instalment', instalment));
  if (repo !== null) keep((part) => inNoOtherRepo(part, repo));
  if (numbers.length > 0) keep((part) => nestedWith(part, title, 'numbers'));
  if (host !== null) keep((part) => elsewhereOrNested(part, title, host));
  return parts;
}

const FIELDS = {
  cycle: (entry: IndexedTitle) => [entry.cycle],
  instalment: (entry: IndexedTitle) => [entry.title.instalment],
};

function equalIn(posting: Posting, field: keyof typeof FIELDS, value: string): Posting[] {
  return pick(posting.split(field, FIELDS[field]), [value]);
}

function inNoOtherRepo(posting: Posting, repo: string): Posting[] {
  const byRepo = posting.split('repo', (entry) => [entry.title.repo ?? '']);
  return pick(byRepo, ['', repo]);
}

/** Setting a host apart copies the posting, so it is done only for the few hosts that can each fill this share of it. */
const LARGE_SHARE = 1 / 16;

function elsewhereOrNested(posting: Posting, title: Title, host: string): Posting[] {
  const here = posting.split('host', (entry) => [entry.title.host ?? '']).get(host);
  if (!here?.isCrowded || here.items.length < posting.items.length * LARGE_SHARE) return [posting];
  const elsewhere = posting.split(`host is not ${host}`, (entry) => (entry.title.host === host ? [] : ['']));
  return [...elsewhere.values(), ...nestedWith(here, title, 'terms')];
}

const MEMBERS = { numbers: (title: Title) => title.numbers, terms: termsOf };

/** The items whose numbers, or terms, might hold all of the title's or all be among them. */
function nestedWith(posting: Posting, title: Title, kind: keyof typeof MEMBERS): Posting[] {
  const membersOf = MEMBERS[kind];
  const own = membersOf(title);
  const byCount = posting.split(`count of ${kind}`, (entry) => [`${membersOf(entry.title).length}`]);
  return [...byCount].flatMap(([key, part]) => {
    const count = Number(key);
    if (count === 0 || !part.isCrowded) return part;
    if (count === own.length) {
      const byAll = part.split(`all ${kind}`, (entry) => [membersOf(entry.title).join(' ')]);
      return pick(byAll, [own.join(' ')]);
    }
    if (count > own.length) {
      const byEach = part.split(`each of ${kind}`, (entry) => new Set(membersOf(entry.title)));
      return pick(byEach, [rarest(byEach, own)]);
    }
    // The title must have every member of such an item, so any one of them will find it.
    const byOne = part.split(`one of ${kind}`, (entry, parts) => [rarest(parts, membersOf(entry.title))]);
    return pick(byOne, own);
  });
}

/** Filing items under each of their words is dear, so it waits for a posting this long. */
const THRONG = 100;

/** The parts of `posting` that lack at most `spare` of `words`: for titles made from a few words in many combinations. */
export function lackingAtMost(posting: Posting, words: readonly string[], spare: number): Posting[] {
  if (posting.items.length < THRONG) return [posting];
  const byWord = posting.split('each word', (entry) => entry.title.words);
  const rarestFirst = words.toSorted((a, b) => sizeOf(byWord, a) - sizeOf(byWord, b));
  const parts = pick(byWord, rarestFirst.slice(0, spare + 1));
  const left = parts.reduce((sum, part) => sum + part.items.length, 0);
  return left * 2 > posting.items.length ? [posting] : parts;
}

function sizeOf(parts: Parts, key: string): number {
  return parts.get(key)?.items.length ?? 0;
}

function pick(parts: Parts, keys: readonly string[]): Posting[] {
  return keys.flatMap((key) => parts.get(key) ?? []);
}

function rarest(parts: Parts, keys: readonly string[]): string {
  return keys.reduce((best, key) => (sizeOf(parts, key) < sizeOf(parts, best) ? key : best));
}
