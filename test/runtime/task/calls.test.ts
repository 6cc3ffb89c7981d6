import { expect, it } from 'vitest';
import type { CallContext } from '../../../src/runtime/environment.js';
import { UsageError } from '../../../src/runtime/errors.js';
import { type Resolvers, withResolvers } from '../../../src/runtime/resolvers.js';
import { input, type Service } from '../../../src/runtime/stage.js';
import { deadLetters } from '../../../src/runtime/system-topics.js';
import { PATIENTLY } from '../../support/log.js';
import { notesIn, notesOut, rig, stageOf } from './rig.js';

const service: Service<string, string> = {
  name: 'ask',
  concurrency: 2,
  split: (answer) => answer.split(' '),
  step({ request, answer, isLastPart }, task) {
    if (answer === 'poison') throw new Error('poisoned');
    task.emit(notesOut, { text: `${request}=${answer}${isLastPart ? '.' : ''}` });
  },
};
const stage = stageOf({ inputs: [input(notesIn, ({ text }, task) => task.call(service, text))], services: [service] });

/** Each call waits until the test answers it. */
function calling() {
  const calls: (Resolvers<string> & CallContext & { request: unknown })[] = [];
  const ask = (request: unknown, context: CallContext) => {
    calls.push({ request, ...context, ...withResolvers<string>() });
    return calls.at(-1).promise;
  };
  const own = rig(stage, { ask });
  const asked = (requests: string) =>
    expect.poll(() => calls.map(({ request }) => request).join(''), PATIENTLY).toBe(requests);
  const answer = (call: number, attempt: string, text: string, isLastPart = true) =>
    own.append(stage.answers, [
      {
        call: String(call).padStart(12, '0'),
        service: 'ask',
        attempt,
        at: 0,
        isLastPart,
        answer: JSON.stringify(text),
      },
    ]);
  const settled = async () => (await own.log.settled('stage'))[0].in;
  return { ...own, calls, asked, answer, settled };
}

it('starts calls in order, a few at a time, and settles an input only when all before it are answered', async () => {
  const { start, publish, calls, asked, output, settled } = calling();
  await publish('abc');
  const { drain } = start();
  await asked('ab');
  calls[1].resolve('2');
  await asked('abc');
  await expect.poll(output, PATIENTLY).toEqual(['b=2.']);
  expect(await settled()).toBe(0);
  calls[0].resolve('1');
  await expect.poll(settled, PATIENTLY).toBe(2);
  calls[2].resolve('one two');
  await drain();
  expect(await output()).toEqual(['b=2.', 'a=1.', 'c=one', 'c=two.']);
});

it('makes no call for a step that was not committed', async () => {
  const { run, hooks, calls } = calling();
  hooks.commit = () => Promise.reject(new UsageError('the disk is full'));
  await expect(run('a')).rejects.toThrow('the disk is full');
  expect(calls).toEqual([]);
});

it('repeats a call that was in flight under the same id, but never one whose answer is in the log', async () => {
  const { start, publish, calls, asked, answer, output } = calling();
  await publish('ab');
  const first = start();
  await asked('ab');
  await first.stop();
  expect(calls.map(({ stop }) => stop.aborted)).toEqual([true, true]);
  await answer(1, 'first', 'logged');

  const { drain } = start();
  await asked('abb');
  expect(calls[2].id).toBe(calls[1].id);
  expect(calls[2].id).not.toBe(calls[0].id);
  calls[2].resolve('again');
  await drain();
  expect(await output()).toEqual(['a=logged.', 'b=again.']);
});

it('takes the first attempt that answers, whole, and no part of any other', async () => {
  const { start, publish, calls, asked, answer, output } = calling();
  await publish('a');
  const { drain } = start();
  await asked('a');
  await answer(1, 'zombie', 'one', false);
  await answer(1, 'other', 'lost');
  await answer(1, 'zombie', 'two');
  await answer(1, 'zombie', 'two');
  calls[0].resolve('late');
  await drain();
  expect(await output()).toEqual(['a=one', 'a=two.']);
});

it('stalls through an outage, and dead-letters nothing', async () => {
  const { start, publish, calls, asked, output, read, seen, settled } = calling();
  await publish('a');
  const { drain } = start();
  await asked('a');
  calls[0].reject(new Error('refused'));
  await asked('aa');
  expect(await settled()).toBe(0);
  calls[1].resolve('1');
  await drain();
  expect(await output()).toEqual(['a=1.']);
  expect(await read(deadLetters)).toEqual([]);
  expect(seen.messages).toEqual(['a call failed, and will be made again: refused']);
});

it('closes a call whose answer makes its step throw', async () => {
  const { start, publish, calls, asked, read } = calling();
  await publish('a');
  const { drain } = start();
  await asked('a');
  calls[0].resolve('poison');
  await drain();
  expect(await read(deadLetters)).toMatchObject([{ cause: 'the step failed: poisoned' }]);
  expect(calls).toHaveLength(1);
});
