import { describe, expect, it } from 'vitest';
import { titleOf } from '../../src/identity/title.js';
import { TitleIndex } from '../../src/identity/title-index.js';

const COMMON = 'quick brown fox jumps over lazy dog while seeking shelter under ancient oak trees';
/** A word of its own for each number, with no digit in it. */
const word = (n) => `w${[...`${n}`].map((digit) => 'abcdefghjk'[digit]).join('')}q`;

const FLOODS = {
  'the same title': (n) => ({ text: COMMON, host: `h${n}` }),
  'a word of their own': (n) => ({ text: `${COMMON} ${word(n)}`, host: `h${n}` }),
  'conflicting numbers': (n) => ({ text: `${COMMON} ${n}`, host: `h${n}` }),
  'conflicting versions': (n) => ({ text: `${COMMON} 1.${n % 97}.${Math.floor(n / 97)}` }),
  'several small numbers': (n) => ({ text: `${COMMON} ${n % 30} ${30 + (n % 31)} ${61 + (n % 37)}` }),
  'different instalments': (n) => ({ text: `${COMMON} part ${n}` }),
  'different repos': (n) => ({ text: COMMON, host: 'github.com', repo: `acme/r${n}` }),
  'one host and one word differing': (n) => ({ text: `${COMMON} ${word(n)}`, host: 'h' }),
  'one host and two words differing': (n) => ({ text: `${COMMON} ${word(n)} x${word(n)}`, host: 'h' }),
  'one host and several lengths': (n) => ({ text: `${COMMON.slice(6 * (n % 3))} ${word(n)}`, host: 'h' }),
  'too little in common': (n) => ({ text: `quick brown fox jumps ${word(n)} x${word(n)}` }),
};
const KINDS = Object.values(FLOODS);
const MIXES = {
  'every kind in turn': (n) => KINDS[n % KINDS.length](n),
  'every kind in a block': (n, count) => KINDS[Math.floor((n * KINDS.length) / count)](n),
  'a repo, a number or a word differing on one host': (n) => ({
    text: `${COMMON} ${word(n)} ${n % 2 ? n : ''}`,
    host: 'github.com',
    repo: n % 3 ? `acme/r${n}` : null,
  }),
};

/** How often the index reads an entry, for each title that it is asked about. */
function readsPerTitle(flood, count, { addsMatches = false, timeOf = (_) => 0, ownCycles = false }) {
  const index = new TitleIndex();
  let reads = 0;
  const counter = {
    get(entry, field) {
      reads++;
      return entry[field];
    },
  };
  for (let n = 0; n < count; n++) {
    const { text, host = null, repo = null } = flood(n, count);
    const title = titleOf(text, { subject: '', host, repo });
    const [at, cycle] = [timeOf(n), ownCycles ? `c${n}` : 'c'];
    const match = index.best(title, { threshold: 0.72, at, windowMs: 1e6, cycle, minWords: 3 });
    if (!match || addsMatches) index.add(new Proxy({ title, card: `${n}`, at, cycle }, counter));
  }
  return reads / count;
}

/** Were it quadratic, four times the titles would take four times the reads for each. */
function expectFlatWork(flood, options, count = 1000) {
  expect(readsPerTitle(flood, 4 * count, options)).toBeLessThan(1.6 * readsPerTitle(flood, count, options));
}

describe('the work of the title index for each title stays flat', { timeout: 60_000 }, () => {
  const floods = Object.entries({ ...FLOODS, ...MIXES });

  it.each(floods)('in a flood with %s', (_, flood) => {
    expectFlatWork(flood, {});
  });

  it.each(floods)('in a flood with %s, newest first, where matches are added too', (_, flood) => {
    expectFlatWork(flood, { addsMatches: true, timeOf: (n) => -n });
  });

  it('when a few words come in many combinations', () => {
    const flood = (n) => ({ text: `quick brown fox ${word(n % 19)} x${word(n % 20)} y${word(n % 21)}` });
    expectFlatWork(flood, {}, 2000);
  });

  it('when equal titles lie in other cycles', () => {
    expectFlatWork(FLOODS['the same title'], { ownCycles: true });
  });

  it('when equal titles lie outside the window', () => {
    expectFlatWork(FLOODS['the same title'], { timeOf: (n) => (n % 2 ? n : -n) * 1e6 });
  });
});
