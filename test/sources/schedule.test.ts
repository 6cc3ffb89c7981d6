import { expect, it } from 'vitest';
import { MINUTE_MS } from '../../src/runtime/time.js';
import { scans, sources, verdicts } from '../../topology/topics.js';
import { day, SOURCE, sourcesBench } from './bench.js';

const minute = (minutes: number) => day(0) + minutes * MINUTE_MS;
const repo = { name: SOURCE, kind: 'github-repo', cooldownHours: 1 };
const mapped = (isActive) => ({ org: 'default', source: SOURCE, isActive, nicheTags: [] });
const minutesOf = (events) => events.map(({ at }) => (at - day(0)) / MINUTE_MS);

it('sends a source when it is due, with no verdict in between, and leaves outside ones alone', async () => {
  const bench = await sourcesBench();
  await bench.configure([repo, { name: 'crawler', kind: 'outside' }]);
  for (let each = 0; each < 150; each++) await bench.tick(minute(each));
  expect(minutesOf(bench.of(verdicts))).toEqual([0, 60, 120]);
  expect(bench.of(scans)[0]).toMatchObject({ source: SOURCE, scanner: 'github-repo' });
});

it('records a source that is held back once a day, and resumes it as soon as the block lifts', async () => {
  const bench = await sourcesBench();
  await bench.configure([repo]);
  await bench.decide(day(0), 'KILL', SOURCE);
  for (let hour = 0; hour < 30; hour++) await bench.tick(day(0, hour));
  await bench.decide(day(0, 30), 'UNDO', SOURCE);
  await bench.tick(day(0, 30));
  expect(bench.of(verdicts).map(({ gate }) => gate)).toEqual(['kill-list', 'kill-list', null]);
});

it('retries a failing source later and later, but no later than its cooldown', async () => {
  const bench = await sourcesBench();
  await bench.configure([repo]);
  for (let each = 0; each < 200; each++)
    if ((await bench.tick(minute(each))).length > 0) await bench.scanEvent('scan-failed', minute(each));
  expect(minutesOf(bench.of(scans))).toEqual([0, 1, 3, 7, 15, 31, 63, 123, 183]);
});

it('scans a repo while the source map has it and no user has removed it', async () => {
  const bench = await sourcesBench();
  const steps = [
    () => bench.send(sources, mapped(true)),
    () => bench.send(sources, mapped(false)),
    () => bench.send(sources, mapped(true)),
    () => bench.curate(day(3), 'remove'),
    () => bench.send(sources, mapped(true)),
    () => bench.curate(day(5), 'revive'),
  ];
  for (const [index, step] of steps.entries()) {
    await step();
    await bench.tick(day(index));
  }
  expect(bench.of(scans).map(({ at }) => at)).toEqual([day(0), day(2), day(5)]);
});

it('scans a repo once that both the config and the map list', async () => {
  const bench = await sourcesBench();
  await bench.configure([{ ...repo, name: 'Acme/Widget' }]);
  await bench.send(sources, mapped(true));
  await bench.tick(day(0));
  expect(bench.of(scans).map(({ source }) => source)).toEqual(['Acme/Widget']);
});
