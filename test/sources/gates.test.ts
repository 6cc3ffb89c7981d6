import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY_MS, HOUR_MS, iso } from '../../src/runtime/time.js';
import { PRESETS } from '../../topology/policies.js';
import { scans } from '../../topology/topics.js';
import { day, SOURCE, sourcesBench } from './bench.js';

const hoursUpTo = (max: number) => fc.integer({ min: 0, max }).map((hours) => day(0, hours));

describe('kill-list', () => {
  it('comes first, and blocks a killed repo until its seventh day ends', async () => {
    const bench = await sourcesBench();
    await bench.score(day(1), 0);
    await bench.decide(day(0), 'KILL', 'https://github.com/Acme/Widget');
    expect(await bench.request(day(7) - 1)).toMatchObject({
      gate: 'kill-list',
      until: day(7),
      matched: { at: day(0) },
    });
    expect(await bench.request(day(7))).toMatchObject({ gate: 'auto-kill' });
  });

  it('agrees with a naive model', async () => {
    const step = fc.tuple(
      fc.constantFrom(SOURCE, 'acme/other', `https://github.com/${SOURCE}/issues/1`, null),
      hoursUpTo(600),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 30 }), async (steps) => {
        const bench = await sourcesBench({ rateLimit: { cooldownHours: 0 } });
        const kills = [];
        for (const [subject, at] of steps) {
          if (subject === SOURCE) kills.push(at);
          if (subject) await bench.decide(at, 'KILL', subject);
          else
            expect((await bench.request(at)).gate).toBe(
              kills.some((kill) => at < kill + 7 * DAY_MS) ? 'kill-list' : null,
            );
        }
      }),
    );
  });
});

describe('auto-kill', () => {
  it('drops a score below the threshold, not at it, and writes the kill log', async () => {
    const bench = await sourcesBench();
    await bench.score(day(0), 0.15);
    expect(await bench.request(day(0))).toMatchObject({ outcome: 'admitted' });
    await bench.score(day(1), 0.08);
    const verdict = await bench.request(day(2));
    expect(verdict).toMatchObject({ gate: 'auto-kill', until: day(8), matched: { at: day(1) } });
    expect(JSON.parse(verdict.details)).toEqual({
      sourceId: SOURCE,
      lastScore: 0.08,
      threshold: 0.15,
      killedAt: iso(day(2)),
      reason: 'EXHAUSTED_SOURCE',
    });
  });

  async function admittedDays(bench, days = 45) {
    for (let each = 0; each < days; each++) await bench.request(day(each));
    return bench.of(scans).map(({ at }) => (at - day(0)) / DAY_MS);
  }

  it.each([
    ['default', [7, 14, 21, 28]],
    ['classic', []],
  ])('under the %s policy gives probation on days %j', async (preset, days) => {
    const bench = await sourcesBench(PRESETS[preset]);
    await bench.score(day(0), 0);
    expect(await admittedDays(bench)).toEqual(days);
  });

  it('gives back a turn of probation whose scan failed', async () => {
    const bench = await sourcesBench();
    await bench.score(day(0), 0);
    await bench.request(day(7));
    await bench.scanEvent('scan-failed', day(7, 1));
    expect(await bench.request(day(7, 2))).toMatchObject({ outcome: 'admitted', reason: 'probation' });
  });

  it('lets a pinned source through for good, but never more than daily', async () => {
    const bench = await sourcesBench({ rateLimit: { sources: { [SOURCE]: 1 } } });
    await bench.score(day(0), 0);
    await bench.curate(day(0), 'pin');
    expect(await admittedDays(bench)).toHaveLength(45);
    expect(await bench.request(day(44, 2))).toMatchObject({ gate: 'rate-limit', until: day(45) });
  });

  it('admits a pruned source once it is revived', async () => {
    const bench = await sourcesBench();
    await bench.score(day(0), 0);
    expect(await bench.request(day(35))).toMatchObject({ until: null, reason: expect.stringContaining('pruned') });
    await bench.curate(day(36), 'revive');
    expect(await bench.request(day(36))).toMatchObject({ outcome: 'admitted', reason: null });
  });

  it('agrees with a naive model', async () => {
    const step = fc.tuple(
      fc.integer({ min: 1, max: 120 }),
      fc.constantFrom(0, 0.1, 0.149, 0.15, ...Array(12).fill(null)),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 80 }), async (steps) => {
        const bench = await sourcesBench({ rateLimit: { cooldownHours: 0, exhaustedCooldownHours: 0 } });
        let [at, since, usedWeek] = [day(0), null, 0];
        for (const [hours, score] of steps) {
          at += hours * HOUR_MS;
          if (score !== null) {
            await bench.score(at, score);
            if (score >= 0.15) [since, usedWeek] = [null, 0];
            else since ??= at;
            continue;
          }
          const days = since === null ? 0 : (at - since) / DAY_MS;
          const isProbation = days < 30 && Math.floor(days / 7) > usedWeek;
          if (isProbation) usedWeek = Math.floor(days / 7);
          expect((await bench.request(at)).gate).toBe(since === null || isProbation ? null : 'auto-kill');
        }
      }),
    );
  });
});

describe('rate-limit', () => {
  it('holds the next allowed time, and is not extended by what it drops', async () => {
    const bench = await sourcesBench();
    const first = await bench.request(day(0));
    const matched = { at: day(0), position: first.position };
    expect(await bench.request(day(1) - 1)).toMatchObject({ gate: 'rate-limit', until: day(1), matched });
    expect(await bench.request(day(1))).toMatchObject({ outcome: 'admitted' });
  });

  it("takes a source's own cooldown from the config", async () => {
    const bench = await sourcesBench();
    await bench.configure([{ name: SOURCE, kind: 'outside', cooldownHours: 1 }]);
    await bench.request(day(0));
    expect(await bench.request(day(0, 0.5))).toMatchObject({ until: day(0, 1) });
    expect(await bench.request(day(0, 1))).toMatchObject({ outcome: 'admitted' });
  });

  it("is not released by another cycle's failure", async () => {
    const bench = await sourcesBench();
    await bench.request(day(0), 'one');
    await bench.scanEvent('scan-failed', day(0, 1), { cycle: 'other' });
    expect(await bench.request(day(0, 2))).toMatchObject({ gate: 'rate-limit' });
  });

  it('agrees with a naive model, whichever way time runs', async () => {
    const steps = fc.array(fc.tuple(hoursUpTo(300), fc.constantFrom(true, false, false)), { maxLength: 50 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(1, 24, 100), steps, async (cooldownHours, steps) => {
        const bench = await sourcesBench({ rateLimit: { cooldownHours } });
        const passed = [];
        for (const [at, fails] of steps) {
          const isNear = passed.some((each) => Math.abs(each - at) < cooldownHours * HOUR_MS);
          expect((await bench.request(at)).gate).toBe(isNear ? 'rate-limit' : null);
          if (!isNear && fails) await bench.scanEvent('scan-failed', at + 1);
          else if (!isNear) passed.push(at);
        }
      }),
    );
  });
});
