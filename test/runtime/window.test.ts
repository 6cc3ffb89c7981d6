import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { Partitioner } from '../../src/runtime/partitioner.js';
import type { Input, Task } from '../../src/runtime/stage.js';
import { RocksStore } from '../../src/runtime/state/rocks-store.js';
import { State } from '../../src/runtime/state/state.js';
import { type Change, SEGMENT_MS } from '../../src/runtime/state/stores.js';
import { digest, Window } from '../../src/runtime/state/window.js';
import { Processor } from '../../src/runtime/task/processor.js';
import { DAY_MS } from '../../src/runtime/time.js';
import { scratch } from '../support/sluice.js';

const passes = new Window('passes', true);
const WINDOW_MS = 5 * DAY_MS;
const HORIZON_MS = 10 * DAY_MS;

/** Runs steps on RocksDB, where each batch arrives as late as the task loop allows: just before the next is sealed. */
async function harness() {
  const store = await RocksStore.open(scratch());
  onTestFinished(() => store.close());
  let state = await State.open([passes], store);
  let inFlight: Change[] = [];
  const commit = async () => {
    await store.write(inFlight);
    inFlight = state.seal();
  };
  async function step<Result>(work: (task: Task) => Result) {
    let result: Result;
    const sink = { emit() {}, count() {}, fail: (_, error) => expect.fail(String(error)) };
    const input = { step: (_, task) => void (result = work(task)) } as Input;
    await new Processor(state, sink as never, new Partitioner(1), 0).process(input, [{ event: null, from: null }]);
    return result;
  }
  async function restart() {
    await commit();
    await commit();
    state = await State.open([passes], store);
  }
  const pass = (task: Task, key: string, at: number, offset: number) =>
    passes.pass(task, digest(key), at, { topic: '', partition: 0, offset }, offset.toString(16).padStart(16, '0'));
  return { store, step, commit, restart, pass };
}

it('finds the nearest pass as a plain list would, through commits, restarts and expiry, with time in any order', async () => {
  const at = fc.integer({ min: -20, max: 60 }).map((days) => days * DAY_MS);
  const key = fc.constantFrom('a', 'b', 'c');
  const action = fc.oneof(
    { weight: 5, arbitrary: fc.record({ type: fc.constant('pass'), key, at }) },
    { weight: 5, arbitrary: fc.record({ type: fc.constant('find'), key, at }) },
    { weight: 4, arbitrary: fc.record({ type: fc.constantFrom('tick', 'tick', 'commit', 'restart'), key, at }) },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 100, maxLength: 200 }), async (actions) => {
      const { store, step, commit, restart, pass } = await harness();
      let list: { key: string; at: number; offset: number }[] = [];
      const quietSince = new Map<number, number>();
      const segmentOf = (entry: { at: number }) => Math.floor(entry.at / SEGMENT_MS);
      const tick = async (nowMs: number) => {
        await step((task) => task.expire(passes, { nowMs, windowMs: WINDOW_MS, horizonMs: HORIZON_MS }));
        const isOver = (number: number) =>
          nowMs > (quietSince.get(number) ?? nowMs) + HORIZON_MS && nowMs > (number + 1) * SEGMENT_MS + WINDOW_MS;
        list = list.filter((entry) => !isOver(segmentOf(entry)));
        for (const number of list.map(segmentOf)) quietSince.set(number, quietSince.get(number) ?? nowMs);
      };
      for (const [offset, { type, key, at }] of actions.entries()) {
        if (type === 'commit') await commit();
        if (type === 'restart') await restart();
        if (type === 'tick') await tick(at);
        if (type === 'pass') {
          await step((task) => pass(task, key, at, offset));
          list.push({ key, at, offset });
          quietSince.delete(segmentOf({ at }));
        }
        if (type !== 'find') continue;
        const distance = (entry: { at: number }) => Math.abs(entry.at - at);
        const [nearest] = list
          .filter((entry) => entry.key === key && distance(entry) < WINDOW_MS)
          .sort((a, b) => distance(a) - distance(b) || segmentOf(a) - segmentOf(b));
        const found = await step((task) => passes.nearest(task, digest(key), at, WINDOW_MS));
        expect(found && [found.at, found.offset, Number.parseInt(found.tag, 16)]).toEqual(
          nearest ? [nearest.at, nearest.offset, nearest.offset] : null,
        );
      }
      for (const days of [100, 200]) await tick(days * DAY_MS);
      await restart();
      expect(await store.scan('')).toEqual([]);
    }),
    { numRuns: 15 },
  );
});

it('finds every pass after its segment has been dropped from memory, in packs of any number', async () => {
  const { step, commit, pass } = await harness();
  const [weeks, size] = [[0, 1, 2, 3], 70_000];
  for (const round of [0, 1]) {
    for (const week of weeks) {
      await step((task) => {
        for (let offset = 0; offset < (round === 0 ? size : 1); offset++)
          pass(task, `${round} ${offset}`, week * SEGMENT_MS, offset);
      });
      await commit();
    }
  }
  for (const week of weeks) {
    const find = (key: string) => step((task) => passes.nearest(task, digest(key), week * SEGMENT_MS, 1)?.offset);
    expect([await find('0 0'), await find(`0 ${size - 1}`), await find('1 0'), await find('1 1')]).toEqual([
      0,
      size - 1,
      0,
      undefined,
    ]);
  }
});
