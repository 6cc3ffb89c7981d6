import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { TOMBSTONE_RETENTION_MS } from '../../../src/runtime/embedded/compaction.js';
import { EmbeddedLog } from '../../../src/runtime/embedded/embedded-log.js';
import { readAll, TOPICS } from '../../support/log.js';
import { scratch } from '../../support/sluice.js';

afterEach(() => vi.useRealTimers());

function fresh(folder = scratch()) {
  const log = new EmbeddedLog(folder);
  onTestFinished(() => log.close());
  const put = (entries: [key: unknown, text: string | null][], topic = 'changes', size = 1000) => {
    const records = entries.map(([key, text]) => ({
      key: String(key),
      value: text === null ? null : Buffer.from(text.padEnd(size)),
    }));
    return log.append([{ topic, partition: 0, records }]);
  };
  const round = (text: string, topic?: string) =>
    put(
      Array.from({ length: 1200 }, (_, key) => [key, text]),
      topic,
    );
  const batchFolder = join(folder, 'batches');
  const diskBytes = () =>
    [join(folder, 'index.mdb'), ...readdirSync(batchFolder).map((name) => join(batchFolder, name))].reduce(
      (sum, path) => sum + statSync(path).size,
      0,
    );
  return { log, folder, batchFolder, put, round, diskBytes };
}

async function tableOf(log: EmbeddedLog) {
  const table = new Map<string, string>();
  for (const { key, value, offset } of await readAll(log, 'changes')) {
    if (value) table.set(String(key), `${String(value).trim()}@${offset}`);
    else table.delete(String(key));
  }
  return table;
}

it('keeps the last record of each key at its offset, whenever compaction runs or is cut short', async () => {
  const change = fc.tuple(fc.nat(40), fc.option(fc.stringMatching(/^[a-z]{1,4}$/)));
  const step = fc.record({ changes: fc.array(change, { maxLength: 30 }), stopAfter: fc.option(fc.nat(6)) });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
      const { log, put } = fresh();
      const model = new Map<string, string>();
      let offset = 0;
      for (const { changes, stopAfter } of steps) {
        await put(changes, 'changes', 60_000);
        for (const [key, text] of changes) {
          if (text === null) model.delete(String(key));
          else model.set(String(key), `${text}@${offset}`);
          offset++;
        }
        const stopping = new AbortController();
        const countDown = (left: number) => (left > 0 ? setImmediate(countDown, left - 1) : stopping.abort());
        if (stopAfter !== null) countDown(stopAfter + 1);
        await log.upkeep(TOPICS, { stop: stopping.signal }).catch((error) => expect(error.name).toBe('AbortError'));
        expect(await tableOf(log)).toEqual(model);
      }
      expect((await log.ends(['changes'])).changes).toEqual([offset]);
    }),
    { numRuns: 8 },
  );
});

it('levels off on disk and in records to restore under a steady flow, and leaves other topics whole', async () => {
  const { log, round, diskBytes } = fresh();
  await round('a', 'in');
  await round('b', 'in');
  let mostBytes = 0;
  for (let turn = 0; turn < 30; turn++) {
    await round(`turn ${turn}`);
    await log.upkeep(TOPICS);
    mostBytes = Math.max(mostBytes, diskBytes());
  }
  expect(mostBytes).toBeLessThan(6_000_000);
  expect((await readAll(log, 'changes')).length).toBeLessThanOrEqual(2400);
  expect(await readAll(log, 'in')).toHaveLength(2400);
});

it('keeps a tombstone until every store that could need it would be rebuilt anyway', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { log, put, round } = fresh();
  const afterUpkeep = async () => {
    for (const text of ['x', 'y']) await round(text);
    await log.upkeep(TOPICS);
    return (await readAll(log, 'changes')).filter(({ key }) => String(key) === 'gone').map(({ value }) => value);
  };
  await put([['gone', 'here']]);
  await put([['gone', null]]);
  // The wait counts from the first compaction, when the deleted value goes.
  vi.advanceTimersByTime(2 * TOMBSTONE_RETENTION_MS);
  expect(await afterUpkeep()).toEqual([null]);
  vi.advanceTimersByTime(TOMBSTONE_RETENTION_MS);
  expect(await afterUpkeep()).toEqual([null]);
  vi.advanceTimersByTime(1);
  expect(await afterUpkeep()).toEqual([]);
});

it('loses nothing that is written or read while it compacts', async () => {
  const { log, folder, round, put } = fresh();
  for (const text of ['a', 'b', 'c', 'd']) await round(text);
  const other = fresh(folder);
  let isDone = false;
  const compacting = Promise.all([log.upkeep(TOPICS), other.log.upkeep(TOPICS)]).then(() => (isDone = true));
  let turns = 0;
  while (!isDone) {
    await put([[turns++, 'late']]);
    const values = [...(await tableOf(other.log)).values()].map((value) => value.split('@')[0]);
    expect(values.sort()).toEqual([...Array(1200 - turns).fill('d'), ...Array(turns).fill('late')]);
  }
  await compacting;
  expect(turns).toBeGreaterThan(1);
  expect((await readAll(log, 'changes')).length).toBeLessThanOrEqual(1200 + turns);
});

it('removes the batch files that a crash left, and no others', async () => {
  const { log, round, batchFolder } = fresh();
  await round('a', 'in');
  writeFileSync(join(batchFolder, 'notes.txt'), '');
  const before = readdirSync(batchFolder);
  for (const name of ['in.1200.0', 'in.0.7', 'out.0.0']) writeFileSync(join(batchFolder, name), 'half');
  await log.upkeep(TOPICS);
  expect(readdirSync(batchFolder)).toEqual(before);
});

it('refuses a batch that has changed or gone, and says what to do', async () => {
  const { log, round, batchFolder } = fresh();
  await round('a', 'in');
  const path = join(batchFolder, 'in.0.0');
  writeFileSync(path, readFileSync(path).fill('b', 500, 501));
  await expect(readAll(log, 'in')).rejects.toThrow(/in\.0\.0 is damaged.*sluice restore/);
  rmSync(path);
  await expect(readAll(log, 'in')).rejects.toThrow(/no such file.*sluice restore/);
});

it('lets a brief job compact what small commits wrote, but not wait for a backfill', async () => {
  const trickle = fresh();
  for (let turn = 0; turn < 150; turn++) await trickle.put([['key', `turn ${turn}`]], 'changes', 10_000);
  await trickle.log.upkeep(TOPICS, { isBrief: true });
  expect(await readAll(trickle.log, 'changes')).toHaveLength(1);

  const backfill = fresh();
  for (const text of ['a', 'b']) await backfill.round(text);
  await backfill.log.upkeep(TOPICS, { isBrief: true });
  expect(await readAll(backfill.log, 'changes')).toHaveLength(2400);
  await backfill.log.upkeep(TOPICS);
  expect(await readAll(backfill.log, 'changes')).toHaveLength(1200);
});
