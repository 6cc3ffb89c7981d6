import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { replayFiles } from '../../src/index.js';
import { decision, history, POLICIES } from '../signals/histories.js';
import { hour, open } from '../support/sluice.js';
import { fileOf, flowIn } from './support.js';

const anyPolicy = fc.oneof(...POLICIES.map(([, policy]) => policy));
const scanEvent = fc.record({
  type: fc.constantFrom('scan-request', 'scan-request', 'scan-completed', 'scan-failed'),
  source: fc.constantFrom('feed', 'forum', 'acme/widget'),
  at: fc.constantFrom(0, 1, 24, 30, 72, 200, 400).map(hour),
});
/** A card that is queued again shows another title, so which one an example quotes depends on the size of a batch. */
const withoutFaces = (report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (key === 'listedOn' ? undefined : value)));
const options = { seed: 7, numRuns: Number(process.env.SLUICE_TEST_RUNS ?? 12) };

describe('on any history, a backtest', () => {
  it('of another policy gives the figures of a fresh run, from the log and from a file', async () => {
    const check = fc.asyncProperty(history([decision, 3]), anyPolicy, anyPolicy, async (events, first, second) => {
      const [recorded, fresh] = [await open(), await open()];
      await recorded.run({ events, policy: first });
      await fresh.run({ events, policy: second });
      const fromLog = await recorded.replay({ policy: second });
      const fromFile = await replayFiles({ files: [fileOf(events)], baseline: first, policy: second, config: {} });

      const [candidate] = fromLog.candidates;
      expect(flowIn(fromLog.baseline)).toEqual(flowIn(await recorded.stats()));
      expect(flowIn(candidate)).toEqual(flowIn(await fresh.stats()));
      expect(candidate.gained.count - candidate.lost.count).toBe(
        candidate.signals.queued - fromLog.baseline.signals.queued,
      );
      expect(flowIn(fromFile.baseline)).toEqual(flowIn(fromLog.baseline));
      expect(withoutFaces(fromFile.candidates)).toEqual(withoutFaces(fromLog.candidates));
      await Promise.all([recorded.close(), fresh.close()]);
    });
    await fc.assert(check, options);
  });

  it('of the recorded policies changes nothing, however the stages raced', async () => {
    const part = fc.record({
      events: history([decision, 3], [scanEvent, 5]),
      policy: anyPolicy,
      stages: fc.shuffledSubarray(['sources', 'ingest', 'triage'], { minLength: 1 }),
    });
    const check = fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 3 }), async (parts) => {
      const sluice = await open();
      for (const { events, policy, stages } of parts) {
        await sluice.publish(events);
        for (const stage of stages) await sluice.run({ policy, stages: [stage] });
      }
      await sluice.run();
      const { baseline, candidates } = await sluice.replay();
      expect(flowIn(baseline)).toEqual(flowIn(await sluice.stats()));
      expect(candidates).toMatchObject([
        { ...flowIn(baseline), gained: { count: 0 }, lost: { count: 0 }, unknownScans: 0 },
      ]);
      expect((await sluice.verify()).difference).toBeNull();
      await sluice.close();
    });
    await fc.assert(check, options);
  });
});
