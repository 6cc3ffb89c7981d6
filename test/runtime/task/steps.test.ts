import { describe, expect, it } from 'vitest';
import { input, preparedInput, type Task } from '../../../src/runtime/stage.js';
import { table } from '../../../src/runtime/state/stores.js';
import { digest, Window } from '../../../src/runtime/state/window.js';
import { deadLetters, receipts } from '../../../src/runtime/system-topics.js';
import { topic } from '../../../src/runtime/topic.js';
import { Note, notesIn, notesOut, rig, stageOf, tally, totals } from './rig.js';

const steps = table<number>('steps', { isResident: true });
const passes = new Window('passes');
const HERE = { topic: 'in', partition: 0, offset: 0 };

/** Has every kind of effect, and only then reads a row that may not be loaded. */
function busy({ text }: { text: string }, task: Task) {
  const step = (task.get(steps, '') ?? 0) + 1;
  const isKnown = passes.nearest(task, digest(text), 0, 1) !== null;
  task.set(steps, '', step);
  task.count('org', 'steps', 0);
  task.emit(notesOut, { text: `step ${step}${isKnown ? ' again' : ''}` });
  passes.pass(task, digest(text), 0, HERE);
  tally({ text }, task);
}
const stores = [totals, steps, passes];

describe('a step', () => {
  it('leaves no trace of a try that was cut short by a load', async () => {
    const { run, output, read, seen } = rig(stageOf({ inputs: [input(notesIn, busy)], stores }));
    await run('z');
    await run('aba');
    await run('bc');
    expect(seen.loads).toBeGreaterThanOrEqual(4);
    expect((await output()).join()).toBe('step 1,z1,step 2,a1,step 3,b1,step 4 again,a2,step 5 again,b2,step 6,c1');
    expect((await read(receipts)).flatMap(({ counts }) => counts.map(({ amount }) => amount))).toEqual([1, 3, 2]);
  });

  it('has its rows loaded together if it asks ahead', async () => {
    const prepare = (note, want) => {
      want(totals, note.text);
      return note;
    };
    const { run, seen } = rig(stageOf({ inputs: [preparedInput(notesIn, prepare, tally)] }));
    await run('z');
    await run('abcdef');
    expect(seen.loads).toBe(1);
  });

  it('reads nothing from a store that began empty', async () => {
    const { run, output, seen } = rig();
    await run('aba');
    expect(seen.loads).toBe(0);
    expect(await output()).toEqual(['a1', 'b1', 'a2']);
  });

  const refuse = (note: { text: string }) => {
    if (note.text === 'x') throw new Error('no x');
    return note;
  };
  const emitOnX = (text: unknown) =>
    input(notesIn, (note, task) => {
      busy(note, task);
      if (note.text === 'x') task.emit(notesOut, { text: text as string });
    });

  it.each([
    ['throws', input(notesIn, (note, task) => [busy(note, task), refuse(note)]), 'no x'],
    ['throws while it is prepared', preparedInput(notesIn, refuse, busy), 'no x'],
    ['writes an event that is too large', emitOnX('x'.repeat(5_000_000)), 'over the limit'],
    ['writes an event that does not fit its schema', emitOnX(null), ''],
  ])('that %s is undone and dead-lettered, and its neighbours run', async (_, faulty, cause) => {
    const { run, output, read } = rig(stageOf({ inputs: [faulty], stores }));
    await run('axa');
    expect((await output()).join()).toBe('step 1,a1,step 2 again,a2');
    expect(await read(deadLetters)).toMatchObject([
      { cause: expect.stringMatching(`^the step failed: .*${cause}`), position: { offset: 1 }, text: '{"text":"x"}' },
    ]);
  });
});

it('dead-letters a record that is no event, and goes on', async () => {
  const { log, run, output, read } = rig();
  await log.append([{ topic: 'in', partition: 0, records: [{ key: null, value: Buffer.from('not an event') }] }]);
  await run('a');
  expect(await read(deadLetters)).toMatchObject([{ stage: 'stage', position: { offset: 0 }, text: 'not an event' }]);
  expect(await output()).toEqual(['a1']);
});

describe('the order of inputs', () => {
  const echo = ({ text }: { text: string }, task: Task) => task.emit(notesOut, { text: text.trim() });
  /** Each fills a page of its own. */
  const pages = (letters: string) => Array.from(letters, (letter) => letter.padEnd(1_100_000));

  it('has a broadcast read to its end before any other event, however far behind it is', async () => {
    const orders = topic('orders', Note, { isBroadcast: true });
    const { publish, run, output } = rig(stageOf({ inputs: [input(notesIn, echo), input(orders, echo)] }));
    await publish('a');
    await publish(pages('XYZ'), orders);
    await run();
    expect((await output()).join('')).toBe('XYZa');
  });

  it('has a trailing input wait for all that it trails, and repeats none of that', async () => {
    const ends = topic('ends', Note);
    const inputs = [input(ends, echo, { trails: [notesIn] }), input(notesIn, echo)];
    const { publish, run, output } = rig(stageOf({ inputs }));
    await publish(pages('abc'));
    await publish('.', ends);
    await run();
    expect((await output()).join('')).toBe('abc.');
  });
});

it('refuses a stage whose stores would share keys', () => {
  expect(() => stageOf({ stores: [totals, new Window('totals')] })).toThrow('two stores named totals');
});
