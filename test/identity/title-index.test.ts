import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { mayMerge, titleOf } from '../../src/identity/title.js';
import { better, TitleIndex } from '../../src/identity/title-index.js';
import { jaccard } from '../../src/identity/words.js';

const QUERY = { threshold: 0.72, at: 0, windowMs: 1e9, cycle: null, minWords: 3 };
const titled = (text, host = null, repo = null) => titleOf(text, { subject: '', host, repo });
const entryOf = (text, card, at = 0) => ({ title: titled(text), card, at, cycle: 'c' });

function indexOf(...entries) {
  const index = new TitleIndex();
  for (const entry of entries) index.add(entry);
  return index;
}

function naiveBest(entries, title, { threshold, at, windowMs, cycle, minWords, accept }) {
  const matches = entries
    .map((entry) => ({ entry, similarity: jaccard(title.words, entry.title.words) }))
    .filter(({ entry, similarity }) => similarity > threshold && Math.abs(entry.at - at) < windowMs)
    .filter(({ entry }) => (cycle === null || entry.cycle === cycle) && accept(entry))
    .filter(({ entry }) => minWords === null || mayMerge(title, entry.title, minWords));
  return matches.sort((a, b) => b.similarity - a.similarity || a.entry.at - b.entry.at)[0] ?? null;
}

describe('the title index', () => {
  const red = titled('red green blue');

  it('prefers the most similar, then the oldest, then the first added', () => {
    const index = indexOf(
      entryOf('red green blue pink', 'less similar', -9),
      entryOf('red green blue', 'newer', 2),
      entryOf('red green blue', 'winner', 1),
      entryOf('red green blue', 'added later', 1),
    );
    expect(index.best(red, QUERY)).toMatchObject({ entry: { card: 'winner' }, similarity: 1 });
  });

  it('matches neither at the threshold nor a whole window away', () => {
    const index = indexOf(entryOf('red green blue pink', 'a', 10));
    expect(index.best(red, { ...QUERY, threshold: 0.75 })).toBeNull();
    expect([0, 1, 19, 20].map((at) => index.best(red, { ...QUERY, at, windowMs: 10 }) !== null)).toEqual([
      false,
      true,
      true,
      false,
    ]);
  });

  it('asks accept only about matches, and outlives its throwing', () => {
    const index = indexOf(entryOf('red green pink', 'unlike'), entryOf('red green blue', 'like'));
    const accept = (entry) => {
      throw new Error(entry.card);
    };
    expect(() => index.best(red, { ...QUERY, accept })).toThrow(/^like$/);
    expect(index.best(red, QUERY)?.entry.card).toBe('like');
  });

  it('refuses a negative threshold', () => {
    expect(() => indexOf().best(red, { ...QUERY, threshold: -1 })).toThrow('at least 0');
  });

  it('chooses between two indexes as it does within one', () => {
    const match = (similarity, at) => ({ entry: entryOf('', 'a', at), similarity });
    const first = match(0.8, 5);
    for (const worse of [null, match(0.8, 5), match(0.8, 6), match(0.75, 0)]) expect(better(first, worse)).toBe(first);
    for (const worse of [null, match(0.8, 6), match(0.75, 0)]) expect(better(worse, first)).toBe(first);
  });

  it('agrees with comparing every title when a few words come in many combinations', () => {
    const pick = (prefix) => fc.constantFrom(...[...'abcdefgh'].map((letter) => prefix + letter));
    const texts = fc.sample(fc.tuple(pick('one'), pick('red'), pick('cat'), pick('oak')), {
      seed: 1,
      numRuns: 1500,
      unbiased: true,
    });
    const entries = texts.map((words, n) => entryOf(`big news ${words.join(' ')}`, `${n}`, n % 50));
    const stored = entries.slice(200);
    const index = indexOf(...stored);
    for (const [n, { title }] of entries.slice(0, 200).entries()) {
      const query = { ...QUERY, threshold: [0.45, 0.7, 0.72][n % 3], accept: () => true };
      expect(index.best(title, query)).toEqual(naiveBest(stored, title, query));
    }
  });

  // Few choices make for crowded postings, and each world draws its own, so that every kind of split is reached.
  const some = (...choices) => fc.subarray(choices, { minLength: 1 });
  const world = fc.record({
    words: some(...'red green blue pink gold grey teal'.split(' ')),
    extras: some('', 'go', 'c', 'go c uk', '1', '2', '1 2', '2 2', '1 3 4', '3', '2 3', 'part 2'),
    hosts: some(null, 'a', 'b'),
    repos: some(null, 'a/a', 'b/b'),
    cycles: some('c1', 'c2'),
    seed: fc.integer(),
  });
  const stepIn = ({ words, extras, hosts, repos, cycles }) =>
    fc.record({
      words: fc.subarray(words, { minLength: Math.max(0, words.length - 3) }),
      extra: fc.constantFrom(...extras),
      host: fc.constantFrom(...hosts),
      repo: fc.constantFrom(...repos),
      cycle: fc.constantFrom(...cycles),
      at: fc.nat(60),
      refused: fc.nat(12),
      query: fc.record({
        threshold: fc.constantFrom(0, 0.3, 0.5, 2 / 3, 0.72, 0.8, 1),
        windowMs: fc.constantFrom(1, 3, 100),
        cycle: fc.constantFrom(null, null, 'c1'),
        minWords: fc.constantFrom(null, 0, 1, 3),
      }),
    });

  it('always agrees with comparing every title', () => {
    const agrees = fc.property(world, (choices) => {
      const index = new TitleIndex();
      const entries = [];
      for (const step of fc.sample(stepIn(choices), { seed: choices.seed, numRuns: 500, unbiased: true })) {
        const title = titled(`${step.words.join(' ')} ${step.extra}`, step.host, step.repo);
        const query = { ...step.query, at: step.at, accept: (entry) => Number(entry.card) % 7 !== step.refused };
        expect(index.best(title, query)).toEqual(naiveBest(entries, title, query));
        entries.push({ title, card: `${entries.length}`, at: step.at, cycle: step.cycle });
        index.add(entries.at(-1));
      }
    });
    fc.assert(agrees, { seed: 1, numRuns: 40, endOnFailure: true });
  }, 60_000);
});
