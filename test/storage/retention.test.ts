import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DAY_MS } from '../../src/runtime/time.js';
import { FOLDS } from '../../src/views/folds.js';
import { HISTORY } from '../../topology/retention.js';
import { commandLine } from '../support/cli.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { allCards, exported, open, scratch } from '../support/sluice.js';
import { kill, signals } from './history.js';

/** The log dates records by the real clock, so only Sluice's is moved on. */
async function withClock(options = {}) {
  const clock = { days: 0 };
  return { clock, sluice: await open({ ...options, now: () => Date.now() + clock.days * DAY_MS }) };
}

describe.each([
  ['the embedded log', true, async () => ({})],
  ['Kafka', hasKafka, async () => ({ kafka: { ...(await freshKafka()), partitions: 1 } })],
])('retention on %s', (_, isPossible, optionsOf) => {
  it.skipIf(!isPossible)(
    'deletes history that is old and settled, and keeps cards, figures and gate memory',
    async () => {
      const options = { ...(await optionsOf()), data: scratch() };
      const first = await open(options);
      await first.run({ events: [...signals(0, 5), ...signals(0, 1), kill('acme/tool-1')] });
      await first.close();
      const { sluice, clock } = await withClock(options);
      await sluice.publish(signals(100, 2));
      const stats = await sluice.stats();

      clock.days = 29;
      await sluice.setRetention({ days: 30 });
      expect(await exported(sluice, 'signals')).toHaveLength(8);
      clock.days = 31;
      await sluice.setRetention({ days: 30 });
      expect((await exported(sluice, 'signals')).map(({ title }) => title)).toEqual(['Tool 100', 'Tool 101']);

      expect(await sluice.stats()).toEqual(stats);
      expect(await allCards(sluice)).toHaveLength(5);
      expect(await exported(sluice, 'kill-decisions')).toHaveLength(1);
      expect(await sluice.why('acme/tool-0')).toMatchObject({ card: { status: 'pending' }, verdicts: [] });
      const { signals: funnel } = await sluice.run({ events: signals(0, 2) });
      expect(funnel).toMatchObject({ in: 4, dropped: { 'kill-list': 1, 'ingest-dedup': 1 }, queued: 2 });
    },
  );
});

it('keeps everything until it is told otherwise, and then applies at every run', async () => {
  const { sluice, clock } = await withClock();
  await sluice.run({ events: signals(0, 5) });
  await sluice.setRetention({ days: 30 });
  await sluice.setRetention({ days: null });
  clock.days = 10_000;
  await sluice.run();
  expect(await exported(sluice, 'signals')).toHaveLength(5);
  await sluice.setRetention({ days: 10_001 });
  clock.days = 10_002;
  await sluice.run();
  expect(await exported(sluice, 'signals')).toEqual([]);
});

it('deletes no topic that a view is rebuilt from, but for verdicts', () => {
  expect(
    new Set(
      FOLDS.map(({ topic }) => topic)
        .filter((topic) => HISTORY.includes(topic))
        .map(({ name }) => name),
    ),
  ).toEqual(new Set(['verdicts']));
});

it('is shown and set from the command line, for the whole log only', async () => {
  const { run, json } = commandLine();
  expect((await run('retention')).stdout).toBe('History is kept forever.\n');
  expect((await run('retention', '90d')).stdout).toContain('kept for 90 days');
  expect(await run('retention', '0d')).toMatchObject({ status: 2, stderr: expect.stringContaining('such as 90d') });
  expect(await run('retention', '1d', '--org', 'acme')).toMatchObject({ status: 2 });
  expect(await json('retention')).toEqual([{ days: 90 }]);
});

it("removes other logs' state and old views once they have lain unused, and nothing else", async () => {
  const data = scratch();
  const sluice = await open({ data });
  await sluice.run({ events: signals(0, 1) });
  const state = join(data, 'state');
  const [own] = readdirSync(state);
  const [view] = readdirSync(join(state, own, 'view'));
  const leave = (path: string, days: number) => {
    mkdirSync(path);
    writeFileSync(join(path, 'file'), '');
    const then = new Date(Date.now() - days * DAY_MS);
    for (const each of [join(path, 'file'), path]) utimesSync(each, then, then);
  };
  leave(join(state, '000000000000'), 8);
  leave(join(state, 'ffffffffffff'), 6);
  leave(join(state, 'mine'), 8);
  leave(join(state, own, 'view', '000000000000'), 8);
  await sluice.run();
  expect(readdirSync(state)).toEqual([own, 'ffffffffffff', 'mine']);
  expect(readdirSync(join(state, own, 'view'))).toEqual([view]);
});
