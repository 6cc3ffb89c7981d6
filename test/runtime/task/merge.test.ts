import { afterEach, expect, it, vi } from 'vitest';
import { Merge, MOST_HELD_BYTES } from '../../../src/runtime/merge/merge.js';
import { PATIENCE_MS } from '../../../src/runtime/merge/writers.js';
import { HOUR_MS } from '../../../src/runtime/time.js';
import { notesIn } from './rig.js';

const WRITTEN_MS = HOUR_MS;

afterEach(() => vi.useRealTimers());

/** Writers, each with ten inputs to do. An event is its own time. */
function setUp(offsets = {}, packs = [], partitions = 2) {
  const done = Array(partitions).fill(0);
  const log = {
    partitions,
    settled: async () => done.map((offset) => ({ in: offset })),
    ends: async () => ({ in: done.map(() => 10), out: [packs.length] }),
  };
  const merging = { stage: 'writer', input: notesIn, timeOf: (ms) => ms };
  const unpack = ({ times }) => times.map((event) => ({ event }));
  const merge = new Merge({ log, topic: 'out', partition: 0, merging, offsets, unpack });
  const write = (writer, times, bytes = 1) =>
    packs.push({ offset: packs.length, timestampMs: WRITTEN_MS, key: `${writer}`, value: { length: bytes }, times });
  const read = () => merge.hold({ records: packs.slice(merge.readTo), next: packs.length, end: packs.length });
  const take = (most = 100) => merge.take(most).items.map(({ event }) => event);
  const step = async () => {
    read();
    await merge.look();
    return take();
  };
  return { merge, packs, done, write, read, take, step };
}

it("takes events by time, and each writer's in its own order", async () => {
  const { merge, done, write, read } = setUp();
  write(0, [1, 5, 2]);
  write(1, [3, 4, 6]);
  done.fill(10);
  read();
  await merge.look();
  const { items, ranges } = merge.take(100);
  expect(items.map(({ event }) => event)).toEqual([1, 3, 4, 5, 2, 6]);
  expect(ranges.map(({ from, through }) => `${from}:${through}`)).toEqual(['0:1', '1:2', '0:3', '1:3']);
});

it('waits for a writer that has input left, and for what it wrote to be read', async () => {
  const { merge, done, write, take, step } = setUp();
  write(0, [2, 4]);
  done[0] = 10;
  expect(await step()).toEqual([]);
  expect(merge.doneTo).toBe(0);

  write(1, [1, 3]);
  done[1] = 10;
  await merge.look();
  expect(take()).toEqual([]);
  expect(await step()).toEqual([1, 2, 3, 4]);
  expect(merge.doneTo).toBe(2);
});

it('never holds a live event', () => {
  const { write, read, take } = setUp();
  write(0, [WRITTEN_MS - 1000]);
  read();
  expect(take()).toEqual([WRITTEN_MS - 1000]);
});

it('lets a live event pass an older one that waits', () => {
  const { write, read, take } = setUp({}, [], 3);
  write(0, [1]);
  write(1, [WRITTEN_MS]);
  read();
  expect(take()).toEqual([WRITTEN_MS]);
});

it('lets no steady flow of older events hold another back for long', async () => {
  const { merge, done, write, read, take } = setUp({}, [], 3);
  done.fill(10);
  write(1, [100]);
  const taken = [];
  for (let older = 1; older <= 4; older++) {
    read();
    await merge.look();
    // One more is always in before the last may go.
    write(0, [older]);
    read();
    taken.push(...take());
  }
  expect(taken).toEqual([100, 1, 2, 3]);
});

it('gives up on a writer that is silent, but not on one that is slow', async () => {
  vi.useFakeTimers();
  const { write, step } = setUp();
  write(0, [2, 9]);
  expect(await step()).toEqual([]);
  vi.advanceTimersByTime(PATIENCE_MS - 1);
  write(1, [1, 3]);
  expect(await step()).toEqual([1, 2, 3]);
  vi.advanceTimersByTime(PATIENCE_MS - 1);
  expect(await step()).toEqual([]);
  vi.advanceTimersByTime(2);
  expect(await step()).toEqual([9]);
});

it('goes on with the earliest while it holds too much', () => {
  const { write, read, take } = setUp();
  write(0, [1, 2], MOST_HELD_BYTES);
  write(0, [3]);
  read();
  expect(take()).toEqual([1, 2]);
});

it('passes a pack with nothing in it at once, and names it', () => {
  const { merge, write, read } = setUp();
  write(0, []);
  read();
  expect(merge.take(100)).toMatchObject({ items: [], ranges: [{ from: 0, to: 1 }] });
  expect(merge.doneTo).toBe(1);
});

it.each([0, 1, 2, 3, 4, 5, 6, 7])('starts again where it stopped, after %i events', async (count) => {
  const offsets = {};
  const first = setUp(offsets);
  first.write(0, [1, 6]);
  first.write(1, [2]);
  first.write(1, [3, 4, 7]);
  first.write(0, [8]);
  first.done.fill(10);
  first.read();
  await first.merge.look();
  const before = first.take(count);

  const second = setUp({ ...offsets, out: first.merge.doneTo }, first.packs);
  second.done.fill(10);
  expect([...before, ...(await second.step())]).toEqual([1, 2, 3, 4, 6, 7, 8]);
});
