import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../src/runtime/time.js';
import { day, sourcesBench } from './bench.js';

const near = (value: number) => expect.closeTo(value, 9);

describe('the score', () => {
  it.each([
    [['relevant', 'irrelevant'], 0.65],
    [['unanalysed'], 0.65],
    [['irrelevant', 'irrelevant'], 0.35],
    [[], 0.35],
  ])('goes from 0.5 after a cycle of %j to %d', async (cards, score) => {
    const bench = await sourcesBench();
    await bench.score(day(0), 0.5);
    await bench.cycle(day(1), ...cards);
    expect(bench.standing().score).toEqual(near(score));
  });

  it('rises on an approval', async () => {
    const bench = await sourcesBench();
    await bench.score(day(0), 0.1);
    await bench.report('approved', day(1), 'old');
    expect(bench.standing()).toMatchObject({ score: near(0.37), exhaustedSince: null });
  });

  it.each([1, 24])('keeps a weekly blog alive that is scanned every %d h', async (everyHours) => {
    const bench = await sourcesBench();
    for (let hour = 0; hour < 24 * 7 * 12; hour += everyHours) {
      await bench.cycle(day(0, hour), ...(hour % (24 * 7) === 0 ? ['relevant'] : []));
      expect(bench.standing(day(0, hour)).exhaustedSince).toBeNull();
    }
  });

  it('is not moved by a failed scan, even one that sent signals', async () => {
    const bench = await sourcesBench();
    await bench.report('started', day(0), 'one');
    await bench.scanEvent('scan-failed', day(0, 1));
    await bench.scanEvent('scan-failed', day(5));
    expect(bench.standing()).toMatchObject({ score: 1, cycles: 0 });
  });

  it('counts a failed cycle that is retried under the same name', async () => {
    const bench = await sourcesBench();
    await bench.report('opened', day(0), 'one', 'irrelevant');
    await bench.scanEvent('scan-failed', day(0, 1), { cycle: 'one' });
    await bench.scanEvent('scan-completed', day(0, 2), { cycle: 'one' });
    expect(bench.standing()).toMatchObject({ score: near(0.7), cycles: 1 });
  });

  it('is not moved by a cycle that ended before it was set, whichever is heard of first', async () => {
    const bench = await sourcesBench();
    await bench.score(day(1), 0.1);
    await bench.cycle(day(0), 'relevant');
    expect(bench.standing().score).toBe(0.1);
  });

  it('is not decayed by a backfill', async () => {
    const bench = await sourcesBench();
    await bench.cycle(day(100), 'relevant');
    for (let each = 0; each < 30; each++) await bench.cycle(day(each), 'irrelevant');
    expect(bench.standing()).toMatchObject({ score: 1, flaggedAt: null });
  });
});

describe('a cycle', () => {
  it('ends after six hours, or when the next starts', async () => {
    const bench = await sourcesBench();
    await bench.report('started', day(0), 'one');
    expect([bench.standing(day(0, 6) - 1).cycles, bench.standing(day(0, 6)).cycles]).toEqual([0, 1]);
    await bench.report('started', day(0, 1), 'two');
    expect(bench.standing(day(0, 1)).cycles).toBe(1);
  });

  it('is judged only once its analyses are in, however many cycles follow', async () => {
    const bench = await sourcesBench();
    await bench.report('reserved', day(0), 'slow');
    for (let each = 1; each <= 20; each++) await bench.cycle(day(each), 'irrelevant');
    expect(bench.standing().cycles).toBe(0);
    await bench.report('resolved', day(0), 'slow', 'relevant');
    expect(bench.standing()).toMatchObject({ cycles: 21, consecutiveZeroCycles: 20, lastYieldAt: day(0) });
  });

  it.each([
    ['only its signals', 'one', undefined],
    ['only its end', '2026-03-01T09', 'one'],
  ])('is one cycle when %s name it', async (_, onSignals, cycle) => {
    const bench = await sourcesBench();
    await bench.report('opened', day(0), onSignals, 'relevant');
    await bench.scanEvent('scan-completed', day(0, 2), { cycle });
    expect(bench.standing()).toMatchObject({ cycles: 1, score: 1 });
  });

  it('is judged whole when its signals alternate with those of another', async () => {
    const bench = await sourcesBench();
    for (const name of ['a', 'b', 'a', 'b']) await bench.report('started', day(0), name);
    for (const name of ['a', 'b']) await bench.report('opened', day(0), name, 'relevant');
    expect(bench.standing()).toMatchObject({ cycles: 2, score: 1 });
  });
});

describe('the ICP audit', () => {
  it('counts every cycle of a file that gives no times', async () => {
    const bench = await sourcesBench();
    for (let each = 0; each < 20; each++) await bench.report('opened', day(0), `c${each}`, 'irrelevant');
    expect(bench.standing().consecutiveZeroCycles).toBe(20);
  });

  it('flags at the third analysed cycle without a hit, once, until a hit resets it', async () => {
    const bench = await sourcesBench();
    const cycles = [['irrelevant'], [], ['unanalysed'], ['irrelevant'], ['irrelevant'], ['irrelevant'], ['relevant']];
    const seen = [];
    for (const [index, cards] of cycles.entries()) {
      await bench.cycle(day(index), ...cards);
      seen.push([bench.standing().consecutiveZeroCycles, bench.standing().flaggedAt]);
    }
    expect(seen).toEqual([
      [1, null],
      [1, null],
      [1, null],
      [2, null],
      [3, day(4)],
      [4, day(4)],
      [0, null],
    ]);
    expect(bench.health().ledger.totalIcpHits).toBe(1);
  });
});

describe('any history', () => {
  const step = fc.tuple(
    fc.integer({ min: 1, max: 60 }),
    fc.oneof(
      {
        weight: 5,
        arbitrary: fc.array(fc.constantFrom('relevant', 'irrelevant', 'irrelevant', 'unanalysed'), { maxLength: 2 }),
      },
      { weight: 1, arbitrary: fc.constantFrom(0.05, 0.5, 0.9) },
    ),
  );
  const histories = fc.array(step, { minLength: 5, maxLength: 60 }).map((steps) => {
    let at = day(0);
    return steps.map(([hours, what]) => {
      at += hours * HOUR_MS;
      return { at, what };
    });
  });
  async function play(bench, history) {
    for (const { at, what } of history) await (Array.isArray(what) ? bench.cycle(at, ...what) : bench.score(at, what));
  }
  function naive(history) {
    let [score, decayedAt, zeros] = [1, -Infinity, 0];
    for (const { at, what } of history) {
      if (!Array.isArray(what)) {
        score = what;
        continue;
      }
      const isAllIrrelevant = what.every((each) => each === 'irrelevant');
      if (what.includes('relevant')) zeros = 0;
      else if (isAllIrrelevant && what.length > 0) zeros++;
      if (!isAllIrrelevant) score += 0.3 * (1 - score);
      else if (at - decayedAt >= (what.length > 0 ? 1 : 3) * DAY_MS) [score, decayedAt] = [score * 0.7, at];
    }
    return { score: near(score), consecutiveZeroCycles: zeros };
  }

  it('adds up as in a naive model, and to the same when it is run again and opens nothing', async () => {
    await fc.assert(
      fc.asyncProperty(histories, async (history) => {
        const bench = await sourcesBench();
        await play(bench, history);
        expect(bench.standing()).toMatchObject(naive(history));
        await play(
          bench,
          history.map(({ at, what }) => ({ at, what: Array.isArray(what) ? [] : what })),
        );
        expect(bench.standing()).toMatchObject(naive(history));
      }),
    );
  });

  it('adds up to the same when all scores are heard of before any cycle', async () => {
    await fc.assert(
      fc.asyncProperty(histories, async (history) => {
        const bench = await sourcesBench();
        await play(
          bench,
          history.toSorted((a, b) => Number(Array.isArray(a.what)) - Number(Array.isArray(b.what))),
        );
        expect(bench.standing()).toMatchObject(naive(history));
      }),
    );
  });
});
