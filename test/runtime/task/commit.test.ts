import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../../src/runtime/errors.js';
import { withResolvers } from '../../../src/runtime/resolvers.js';
import { input } from '../../../src/runtime/stage.js';
import { StoreFailed } from '../../../src/runtime/state/stores.js';
import { receipts } from '../../../src/runtime/system-topics.js';
import { PATIENTLY } from '../../support/log.js';
import { notesIn, notesOut, rig, stageOf, tally } from './rig.js';

const ONCE_EACH = ['a1', 'b1', 'a2', 'b2', 'a3'];

async function afterOneRun() {
  const own = rig();
  await own.run('ab');
  const failOnce = (step: 'commit' | 'write', error: Error, isDone = false) => {
    own.hooks[step] = async (real) => {
      own.hooks[step] = undefined;
      if (isDone) await real();
      throw error;
    };
  };
  return { ...own, failOnce };
}

describe('a failure at each step of a commit', () => {
  it('1: loses nothing when the batch is lost before it is sent', async () => {
    const { run, output, failOnce } = await afterOneRun();
    failOnce('commit', new UsageError('the disk is full'));
    await expect(run('aba')).rejects.toThrow('the disk is full');
    expect(await output()).toEqual(['a1', 'b1']);
    await run();
    expect(await output()).toEqual(ONCE_EACH);
  });

  it.each([
    ['was refused', false],
    ['took effect unacknowledged', true],
  ])('2: restores and goes on by itself when the commit %s', async (_, isDone) => {
    const { start, publish, output, read, failOnce, seen } = await afterOneRun();
    failOnce('commit', new Error('timed out'), isDone);
    await publish('ab');
    const { drain } = start();
    await expect.poll(() => seen.messages, PATIENTLY).toEqual(['a commit failed: restoring the task: timed out']);
    await publish('a');
    await drain();
    expect(await output()).toEqual(ONCE_EACH);
    expect(
      (await read(receipts)).flatMap(({ ranges }) => ranges).reduce((sum, { from, to }) => sum + to - from, 0),
    ).toBe(5);
  });

  it('2: lets no later batch follow one that failed', async () => {
    const { start, publish, output, hooks } = rig();
    const held = withResolvers<number[]>();
    let commits = 0;
    hooks.commit = (real) => (commits++ === 0 ? held.promise : real());
    await publish('ab');
    const { drain } = start();
    await expect.poll(() => commits, PATIENTLY).toBe(1);
    await publish('aba');
    held.reject(new Error('refused'));
    await drain();
    expect(await output()).toEqual(ONCE_EACH);
  });

  it('4: takes the rest from the changelog after a crash before the local write', async () => {
    const { run, start, publish, output, failOnce, seen, hooks } = await afterOneRun();
    failOnce('write', new Error('killed'));
    await publish('ab');
    const { stop } = start();
    await expect.poll(() => hooks.write, PATIENTLY).toBeUndefined();
    await stop();
    await run('a');
    expect(await output()).toEqual(ONCE_EACH);
    // Two rows, and the offsets.
    expect(seen.restored).toBe(3);
  });

  it('4: builds the store anew when the local write fails, and gives up if that never helps', async () => {
    const { start, publish, run, output, failOnce, seen, hooks } = await afterOneRun();
    failOnce('write', new StoreFailed('corrupt'));
    await publish('ab');
    const { drain, stop } = start();
    await expect.poll(() => seen.restored, PATIENTLY).toBe(6);
    await publish('a');
    await drain().finally(stop);
    expect(await output()).toEqual(ONCE_EACH);

    hooks.write = () => Promise.reject(new StoreFailed('the disk is broken'));
    await publish('a');
    const last = start();
    await expect.poll(() => last.drain().then(String, String), PATIENTLY).toBe('UsageError: the disk is broken');
    hooks.write = undefined;
    await run();
    expect(await output()).toEqual([...ONCE_EACH, 'a4']);
  });
});

it('reads its own writes while their commits are in flight, however many rows the cache drops meanwhile', async () => {
  let steps = 0;
  const step: typeof tally = (note, task) => {
    tally(note, task);
    steps++;
  };
  const keys = (batch: string) => Array.from({ length: 10_500 }, (_, index) => `${batch}${index}-`);
  const batches = ['a', 'b', 'a', 'c', 'b', 'a'].map(keys);
  const prepare = (note, want) => {
    want(stage.stores[0], note.text);
    return note;
  };
  const stage = stageOf({ inputs: [{ ...input(notesIn, step), prepare }] });
  const { start, publish, output, hooks } = rig(stage);
  let published = 1;
  // No batch reaches the store until the next has been processed.
  hooks.write = async (real) => {
    if (published < batches.length) {
      await publish(batches[published++]);
      await expect.poll(() => steps, PATIENTLY).toBe(published * 10_500);
    }
    await real();
  };
  await publish(batches[0]);
  const { drain } = start();
  await expect.poll(() => steps, PATIENTLY).toBe(batches.length * 10_500);
  await drain();
  const expected = [1, 1, 2, 1, 2, 3].flatMap((total, index) => batches[index].map((key) => key + total));
  expect((await output()).join()).toBe(expected.join());
});

it('never writes over the bytes of a commit that is still in flight', async () => {
  const widen = ({ text }, task) => task.emit(notesOut, { text: text.repeat(20_000) });
  const { start, publish, output, hooks } = rig(stageOf({ inputs: [input(notesIn, widen)] }));
  const texts = Array.from({ length: 200 }, (_, index) => `${index + 100} `);
  const unsent = [...texts];
  // The next batch is encoded while each commit waits.
  hooks.commit = async (real) => {
    await publish(unsent.splice(0, 20));
    await sleep(30);
    return real();
  };
  await publish(unsent.splice(0, 20));
  await start().drain();
  const isWhole = (text: string, index: number) => text === texts[index].repeat(20_000);
  expect((await output()).map(isWhole)).toEqual(texts.map(() => true));
});
