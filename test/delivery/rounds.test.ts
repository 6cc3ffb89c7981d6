import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../src/runtime/time.js';
import { TOPICS } from '../../topology/stages.js';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { type Served, serveOnLoopback } from '../support/loopback.js';
import { distinct, nameIn, scored } from '../support/made-up.js';
import { exported, open, scratch } from '../support/sluice.js';

const SECRET = `whsec_${Buffer.from('a made-up signing secret').toString('base64')}`;
const PATH = '/hooks/made-up-secret-path';
const DOWN = { status: 503, headers: { 'retry-after': '0' }, body: `cannot POST ${PATH}` };

async function withWebhook(settings = {}, { config: more = {}, data = scratch() } = {}) {
  const world = { nowMs: Date.parse('2026-06-01T09:00:00Z'), answer: (_name): Served => ({}) };
  const taken: string[] = [];
  const warnings: unknown[] = [];
  const receiver = await serveOnLoopback(({ text }) => {
    const name = nameIn(JSON.parse(text).data.title) as string;
    const served = world.answer(name);
    if (!served.status) taken.push(name);
    return served;
  });
  const options = {
    data,
    config: { ...more, deliveries: [{ type: 'webhook' as const, ...settings }] },
    env: { WEBHOOK_URL: receiver.url + PATH, WEBHOOK_SECRET: SECRET },
    now: () => world.nowMs,
    logger: { info() {}, warn: (...parts) => warnings.push(parts) },
  };
  const sluice = await open(options);
  /** Runs the stages as a server does, with no order to deliver. */
  const process = (events = []) => sluice.run({ events, stages: ['ingest', 'triage'] });
  return { world, taken, warnings, receiver, options, sluice, process };
}

test('posts each card once, signed', async () => {
  const { sluice, receiver } = await withWebhook();
  await sluice.run({ events: [scored('a', 0.5, { stars: 12 })] });
  await sluice.run({ events: [scored('a', 0.5, { source: 'second' })] });
  const [{ text, headers }, ...others] = receiver.received;
  expect(others).toEqual([]);
  expect(new Webhook(SECRET).verify(text, headers as Record<string, string>)).toMatchObject({
    type: 'card.queued',
    data: { url: 'https://example.com/a', at: '2026-06-01T09:00:00.000Z', metadata: { stars: 12 } },
  });
});

test('spends the daily limit on the best cards, and keeps the others for the next day', async () => {
  const { sluice, world, taken } = await withWebhook({ dailyLimit: 2, minScore: 0.3 });
  const events = [
    scored('low', 0.1),
    scored('third', 0.4),
    scored('second', 0.7),
    distinct('unscored'),
    scored('best', 0.9),
  ];
  await sluice.run({ events });
  expect(await sluice.deliver()).toMatchObject([{ sentToday: 2, waiting: 1, failure: null }]);
  expect(taken).toEqual(['best', 'second']);
  world.nowMs += DAY_MS;
  await sluice.run();
  expect(taken).toEqual(['best', 'second', 'third']);
});

test('keeps only the best week of cards waiting', async () => {
  const { sluice, taken } = await withWebhook({ dailyLimit: 1 });
  await sluice.run({ events: Array.from({ length: 20 }, (_, index) => scored(`a${index}`, index / 20)) });
  expect(await sluice.deliver()).toMatchObject([{ waiting: 6 }]);
  expect(taken).toEqual(['a19']);
});

test('sends nothing of the board as it was before the delivery was turned on', async () => {
  const data = scratch();
  const before = await open({ data });
  await before.run({ events: [scored('old', 1, { at: '2026-06-01T00:00:00Z' })] });
  expect(await exported(before, 'outbound')).toEqual([]);
  await before.close();
  const { sluice, taken } = await withWebhook({}, { data });
  await sluice.run({ events: [scored('old', 1, { source: 'second' }), scored('new', 0.5)] });
  expect(taken).toEqual(['new']);
});

test('forgets what waited for a delivery that was turned off', async () => {
  const { sluice, taken, options, process } = await withWebhook();
  await process([scored('old', 0.9)]);
  await sluice.close();
  for (const config of [{}, options.config]) {
    const again = await open({ ...options, config });
    await again.run({ events: [scored('deliveries' in config ? 'new' : 'between', 0.5)] });
    await again.close();
  }
  expect(taken).toEqual(['new']);
});

test('sends a card that reaches the minimum when it is analysed later', async () => {
  const llm = await startFakeLlm(scoring(() => 0.8));
  const first = await withWebhook({ minScore: 0.5 });
  await first.sluice.run({ events: [distinct('a')] });
  await first.sluice.close();
  expect(first.taken).toEqual([]);
  const sluice = await open({ ...first.options, config: { ...first.options.config, icp: 'Bakers', llm: llm.config } });
  await sluice.analyze();
  expect(first.taken).toEqual(['a']);
});

test('a run ends while the receiver is down; later the cards go out under the same ids, but for the decided', async () => {
  const { sluice, world, taken, receiver, options } = await withWebhook();
  world.answer = () => DOWN;
  await sluice.run({ events: [scored('a', 0.9), scored('killed', 0.8), scored('dismissed', 0.7), scored('b', 0.6)] });
  await sluice.decide({ subject: 'https://example.com/killed', decision: 'KILL' });
  await sluice.decide({ subject: 'https://example.com/dismissed', decision: 'DISMISS' });
  expect(await sluice.deliver()).toMatchObject([{ sentToday: 0, waiting: 2, failure: 'it answered 503' }]);
  await sluice.close();

  world.answer = () => ({});
  await (await open(options)).run();
  expect(taken.sort()).toEqual(['a', 'b']);
  expect(new Set(receiver.received.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
});

test('holds back a card whose KILL triage has not seen yet', async () => {
  const { sluice, taken, process } = await withWebhook();
  await process([scored('a', 0.9), scored('b', 0.5)]);
  await sluice.publish([{ type: 'decision', subject: 'https://example.com/a', decision: 'KILL' }]);
  await sluice.run({ stages: ['deliver'] });
  expect(taken).toEqual(['b']);
});

test.each([422, 500])('a card that always gets a %i holds up no other', async (status) => {
  const { sluice, world, taken } = await withWebhook();
  world.answer = (name) => (name === 'bad' ? { ...DOWN, status } : {});
  await sluice.run({ events: [scored('bad', 0.9), scored('good', 0.5)] });
  expect(await sluice.deliver()).toMatchObject([{ waiting: 1, failure: `it answered ${status}` }]);
  expect(taken).toEqual(['good']);
});

test('retries on a tick, once the wait that the receiver asked for is over', async () => {
  const { sluice, world, taken, receiver, options } = await withWebhook();
  world.answer = () => ({ status: 429, headers: { 'retry-after': '600' } });
  await sluice.run({ events: [scored('a', 0.9)] });
  world.answer = () => ({});
  // With no config of its own, this one only waits for the stages that the other runs.
  const watcher = await open({ data: options.data, now: options.now });
  for (const minutes of [9, 1]) {
    expect(receiver.received).toHaveLength(1);
    world.nowMs += minutes * MINUTE_MS;
    await sluice.tick();
    await watcher.run();
  }
  expect(taken).toEqual(['a']);
});

test("keeps the receiver's URL and secret out of every topic and the process log", async () => {
  const { sluice, world, warnings, receiver } = await withWebhook();
  world.answer = () => DOWN;
  await sluice.run({ events: [scored('a', 0.9)] });
  receiver.close();
  expect((await sluice.deliver())[0].failure).toMatch(/could not be reached/);
  const logged = [warnings];
  for (const { name } of TOPICS) logged.push(await exported(sluice, name));
  expect(JSON.stringify(logged)).toContain('it answered 503');
  expect(JSON.stringify(logged)).not.toMatch(new RegExp(`${PATH}|${SECRET.slice(6, 20)}`));
});

test("never sends one org's cards to another's receiver", async () => {
  const ours = await withWebhook();
  await ours.process([scored('a', 0.9)]);
  await ours.sluice.close();
  const theirs = await open({ ...ours.options, org: 'other' });
  await theirs.run();
  await theirs.tick();
  await theirs.run();
  expect(ours.taken).toEqual([]);
  expect(await exported(theirs.forOrg('default'), 'delivery-reports')).toMatchObject([
    { waiting: 1, failure: expect.stringMatching(/not in the config/) },
  ]);
});

test('names a variable that is not set', async () => {
  const sluice = await open({ config: { deliveries: [{ type: 'slack' }] } });
  await sluice.run({ events: [distinct('a')] });
  expect(await sluice.deliver()).toMatchObject([{ waiting: 1, failure: 'SLACK_WEBHOOK_URL is not set' }]);
});
