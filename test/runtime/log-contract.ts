import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { type Log, MAX_RECORD_BYTES } from '../../src/runtime/log.js';
import { hold, never, PATIENTLY, readAll, readTexts, write } from '../support/log.js';

/** What every log must do. `create` makes an empty one, and gives a way to open it any number of times. */
export function logContract(create: () => Promise<() => Promise<Log>>) {
  async function fresh() {
    const opener = await create();
    const open = async () => {
      const log = await opener();
      onTestFinished(() => log.close());
      return log;
    };
    return { log: await open(), open };
  }

  it('starts empty', async () => {
    const { log } = await fresh();
    expect(await log.ends(['in', 'all'])).toEqual({ in: Array(log.partitions).fill(0), all: [0] });
    expect(await log.settled('stage')).toEqual(Array(log.partitions).fill({}));
    expect(await log.isOwned('stage')).toBe(false);
    const pages = await log.reader().read([{ topic: 'in', partition: 0, from: 0 }], 0, never);
    expect(pages).toEqual([{ records: [], next: 0, end: 0 }]);
  });

  it('gives back keys and values byte for byte, to whoever opens it later', async () => {
    const { log, open } = await fresh();
    const records = [
      { key: 'clé 鍵', value: Buffer.from([0, 255, 10]) },
      { key: null, value: Buffer.alloc(0) },
      { key: Buffer.alloc(4), value: null },
      { key: '', value: randomBytes(70_000) },
    ];
    const beforeMs = Date.now();
    expect(await log.append([{ topic: 'in', partition: 0, records }])).toEqual([4]);

    const read = await readAll(await open(), 'in');
    expect(read.map(({ offset, key, value }) => ({ offset, key, value }))).toEqual(
      records.map(({ key, value }, offset) => ({ offset, key: key === null ? null : Buffer.from(key), value })),
    );
    expect(read[0].timestampMs).toBeGreaterThanOrEqual(beforeMs);
    expect(read[0].timestampMs).toBeLessThanOrEqual(Date.now());
  });

  it('gives the offset just past each write, and an end that covers it', async () => {
    const { log } = await fresh();
    const ends = await log.append([write('in', ['a', 'b']), write('all', ['c']), write('in', ['d'])]);
    expect(ends).toEqual([2, 1, 3]);
    expect((await log.ends(['in'])).in[0]).toBeGreaterThanOrEqual(3);
    expect(await readTexts(log, 'in', 0, 1)).toEqual(['b', 'd']);
  });

  it('keeps the order of appends that overlap', async () => {
    const { log } = await fresh();
    const texts = Array.from({ length: 100 }, (_, index) => String(index));
    const ends = await Promise.all(texts.map((text) => log.append([write('in', [text]), write('out', [text])])));
    const records = await readAll(log, 'in');
    expect(records.map((record) => String(record.value))).toEqual(texts);
    expect(ends.map(([end]) => end)).toEqual(records.map((record) => record.offset + 1));
  });

  it('splits a large write into pages', async () => {
    const { log } = await fresh();
    const texts = Array.from({ length: 80_000 }, (_, index) => String(index).padEnd(100));
    expect(await log.append([write('in', texts)])).toEqual([texts.length]);
    expect((await readTexts(log, 'in')).join()).toBe(texts.join());
    const [page] = await log.reader().read([{ topic: 'in', partition: 0, from: 0 }], 0, never);
    expect(page.records.length).toBeLessThan(texts.length / 3);
  });

  it('holds the largest record, and reads it beside another cursor that has data', async () => {
    const { log } = await fresh();
    const value = randomBytes(MAX_RECORD_BYTES - 1);
    await log.append([write('in', ['small']), { topic: 'changes', partition: 0, records: [{ key: 'k', value }] }]);
    await Promise.all([readAll(log, 'in'), readAll(log, 'changes')]);
    const cursors = ['in', 'changes'].map((topic) => ({ topic, partition: 0, from: 0 }));
    const [small, large] = await log.reader().read(cursors, 0, never);
    expect(String(small.records[0].value)).toBe('small');
    expect(large.records[0].value.equals(value)).toBe(true);
  });

  it('wakes a waiting read when any cursor can advance', async () => {
    const { log, open } = await fresh();
    const cursors = ['in', 'all'].map((topic) => ({ topic, partition: 0, from: 0 }));
    const reading = log.reader().read(cursors, 600_000, never);
    await (await open()).append([write('all', ['news'])]);
    expect((await reading).map((page) => page.records.length)).toEqual([0, 1]);
  });

  it('ends a waiting read when it is stopped, and can read again', async () => {
    const { log } = await fresh();
    const [reader, cursors] = [log.reader(), [{ topic: 'in', partition: 0, from: 0 }]];
    await expect(reader.read(cursors, 600_000, AbortSignal.timeout(100))).rejects.toThrow();
    expect(await reader.read(cursors, 20, never)).toEqual([{ records: [], next: 0, end: 0 }]);
  });

  it('shows a cursor that lies beyond the end', async () => {
    const { log } = await fresh();
    await log.append([write('in', ['a'])]);
    const pages = await log.reader().read([{ topic: 'in', partition: 0, from: 9 }], 0, never);
    expect(pages).toEqual([{ records: [], next: 9, end: 1 }]);
  });

  it('trims only what is both old enough and below the cursor, and keeps every offset', async () => {
    const { log } = await fresh();
    for (const text of ['a', 'b']) await log.append([write('in', [text])]);
    await sleep(5);
    const betweenMs = Date.now();
    await sleep(5);
    await log.append([write('in', ['c'])]);
    const left = async (from: number, beforeMs: number) => {
      await log.trim([{ topic: 'in', partition: 0, from }], beforeMs);
      return (await readAll(log, 'in')).map(({ offset, value }) => `${value}${offset}`);
    };
    expect(await left(3, betweenMs - 60_000)).toEqual(['a0', 'b1', 'c2']);
    expect(await left(1, betweenMs)).toEqual(['b1', 'c2']);
    expect(await left(3, betweenMs)).toEqual(['c2']);
    expect(await left(3, betweenMs + 60_000)).toEqual([]);
    expect(await log.append([write('in', ['d'])])).toEqual([4]);
  });

  it('commits writes and settled offsets, each task its own', async () => {
    const { log, open } = await fresh();
    const holder = hold(log, 'stage');
    const partitions = [...Array(log.partitions).keys()];
    for (const partition of partitions) {
      const lease = await holder.lease(partition);
      const writes = [write('out', ['a', 'b'], partition), write('changes', ['c'], partition)];
      expect(await lease.commit(writes, { in: 1, all: 1 })).toEqual([2, 1]);
      expect(await lease.commit([], { in: 5 + partition, all: 9 - partition })).toEqual([]);
    }
    const other = await open();
    expect(await readTexts(other, 'out')).toEqual(['a', 'b']);
    await expect
      .poll(() => other.settled('stage'), PATIENTLY)
      .toEqual(partitions.map((partition) => ({ in: 5 + partition, all: 9 - partition })));
    expect(await other.settled('another')).toEqual(partitions.map(() => ({})));
  });

  it('settles a task that has read nothing but a broadcast', async () => {
    const { log } = await fresh();
    await (await hold(log, 'stage').lease(log.partitions - 1)).commit([], { all: 3 });
    await expect.poll(async () => (await log.settled('stage')).at(-1).all, PATIENTLY).toBe(3);
  });

  it('grants a released partition again, and refuses the old lease whole', async () => {
    const { log } = await fresh();
    const holder = hold(log, 'stage');
    const old = await holder.lease();
    await holder.release(old);
    const current = await holder.lease();
    await expect(old.commit([write('out', ['zombie'])], { in: 7 })).rejects.toThrow();
    expect((await log.settled('stage'))[0]).toEqual({});
    await current.commit([write('out', ['heir'])], { in: 1 });
    expect(await readTexts(log, 'out')).toEqual(['heir']);
  });

  it('says that a stage is owned until its claim has ended', async () => {
    const { log, open } = await fresh();
    const [holder, other] = [hold(log, 'stage'), await open()];
    const lease = await holder.lease();
    expect(await other.isOwned('stage')).toBe(true);
    await holder.stop();
    expect(lease.revoked.aborted).toBe(true);
    expect(await other.isOwned('stage')).toBe(false);
  });

  it('lets a revoked lease finish its commit', async () => {
    const { log } = await fresh();
    const stopping = new AbortController();
    for await (const lease of log.claim('stage', {
      stop: stopping.signal,
      isStandby: false,
      warmPartitions: [],
      inputs: ['in'],
    })) {
      if (lease.partition === 0) {
        stopping.abort();
        await lease.commit([write('out', ['last'])], { in: 1 });
      }
      await lease.release();
    }
    expect(await readTexts(log, 'out')).toEqual(['last']);
  });

  it('gives a standby nothing until the owner has gone, and disturbs the owner in nothing', async () => {
    const { log, open } = await fresh();
    const owner = hold(log, 'stage');
    const lease = await owner.lease();
    const standby = hold(await open(), 'stage', { isStandby: true });
    await sleep(1200);
    expect(standby.granted).toEqual([]);
    await lease.commit([write('out', ['still mine'])], { in: 1 });
    await owner.stop();
    await expect.poll(() => standby.partitions().length, PATIENTLY).toBe(log.partitions);
  });
}
