import { expect, test } from 'vitest';
import { DAY_MS, MINUTE_MS } from '../../src/runtime/time.js';
import { startFakePaperclip } from '../support/fake-paperclip.js';
import { distinct, scored } from '../support/made-up.js';
import { allCards, exported, open } from '../support/sluice.js';

const REPO = 'https://github.com/acme/widget';
const DOWN = { status: 503, headers: { 'retry-after': '0' } };

async function withPaperclip(events = [scored('widget', 0.9, { url: REPO })]) {
  const paperclip = await startFakePaperclip();
  const world = { nowMs: Date.parse('2026-06-01T09:00:00Z') };
  const sluice = await open({ config: { deliveries: [paperclip.config] }, env: paperclip.env, now: () => world.nowMs });
  await sluice.run({ events });
  const later = (ms: number, more = []) => {
    world.nowMs += ms;
    return sluice.run({ events: more });
  };
  const patches = () => paperclip.received.filter(({ method }) => method === 'PATCH');
  const decisions = async () => (await exported(sluice, 'kill-decisions')).map(({ decision }) => decision);
  return { paperclip, sluice, later, patches, decisions };
}

test('a cancelled issue is a KILL with its reason and tags, in force before the next signals, and not echoed', async () => {
  const { paperclip, sluice, later, patches, decisions } = await withPaperclip();
  expect(paperclip.issues).toMatchObject([
    { status: 'todo', priority: 'high', description: expect.stringContaining(REPO) },
  ]);
  paperclip.review('widget', 'in_review', 'Looking at it');
  paperclip.review('widget', 'cancelled', 'Abandoned, and needs Kubernetes');

  const issueOf = (number: number) => [distinct(`issue${number}`, { url: `${REPO}/issues/${number}` })];
  expect((await later(MINUTE_MS, issueOf(1))).signals.dropped).toEqual({ 'kill-list': 1 });
  expect((await allCards(sluice))[0].decisions).toMatchObject([
    {
      decision: 'KILL',
      origin: 'paperclip',
      reason: 'Abandoned, and needs Kubernetes',
      techStackTags: ['go', 'kubernetes'],
    },
  ]);
  expect((await later(7 * DAY_MS - 1, issueOf(2))).signals.queued).toBe(0);
  expect((await later(1, issueOf(3))).signals.queued).toBe(1);
  expect(await decisions()).toEqual(['KILL']);
  expect(patches()).toEqual([]);
});

test('done is BUILD, and opening the issue again undoes it', async () => {
  const { paperclip, sluice, later, patches, decisions } = await withPaperclip();
  for (const [status, expected] of [
    ['done', 'approved'],
    ['todo', 'pending'],
  ]) {
    paperclip.review('widget', status);
    await later(MINUTE_MS);
    expect((await allCards(sluice))[0].status).toBe(expected);
  }
  expect(await decisions()).toEqual(['BUILD', 'UNDO']);
  expect(patches()).toEqual([]);
});

test('decisions made in Sluice reach the issue, through an outage, and do not come back', async () => {
  const { paperclip, sluice, later, decisions } = await withPaperclip();
  for (const [decision, status] of [
    ['DISMISS', 'cancelled'],
    ['UNDO', 'todo'],
    ['SHIP', 'done'],
  ] as const) {
    await sluice.decide({ subject: REPO, decision, reason: 'ask @ceo' });
    paperclip.faults.outage = DOWN;
    await later(MINUTE_MS);
    paperclip.faults.outage = null;
    await later(MINUTE_MS);
    expect(paperclip.issues[0].status).toBe(status);
  }
  expect(paperclip.issues[0].comments[0].body).toBe('From Sluice: SHIP: ask @\u200bceo');
  expect(await decisions()).toEqual(['DISMISS', 'UNDO', 'SHIP']);
});

test("killing a repo in Paperclip closes the issues of the repo's other cards", async () => {
  const events = [scored('widget', 0.9, { url: REPO }), scored('bug', 0.5, { url: `${REPO}/issues/1` })];
  const { paperclip, later, decisions } = await withPaperclip(events);
  paperclip.review('widget', 'cancelled');
  await later(MINUTE_MS);
  expect(paperclip.issues[1]).toMatchObject({
    status: 'cancelled',
    comments: [{ body: 'From Sluice: KILL of acme/widget' }],
  });
  await later(MINUTE_MS);
  expect(await decisions()).toEqual(['KILL']);
});

test('a card that reopens has its issue reopened', async () => {
  const { paperclip, later } = await withPaperclip();
  paperclip.review('widget', 'cancelled');
  await later(MINUTE_MS);
  await later(8 * DAY_MS, [scored('news', 0.9, { url: REPO })]);
  expect(paperclip.issues).toMatchObject([
    { status: 'todo', comments: [{ body: expect.stringContaining('again: news') }] },
  ]);
});

test('makes one issue for a card when answers are lost, and two for two cards with one title', async () => {
  const { paperclip, later } = await withPaperclip([]);
  Object.assign(paperclip.faults, { outage: DOWN, losesAnswers: true });
  await later(
    0,
    ['a', 'b'].map((name) => scored(name, 0.5, { title: 'Changelog' })),
  );
  paperclip.faults.outage = null;
  await later(MINUTE_MS);
  expect(paperclip.issues.map(({ title }) => title)).toEqual(['Changelog', 'Changelog']);
});

test('a deleted issue decides nothing, and hides no decision on another', async () => {
  const { paperclip, sluice, decisions } = await withPaperclip([scored('a', 0.9), scored('other', 0.5)]);
  paperclip.issues.shift();
  paperclip.review('other', 'done');
  expect(await sluice.deliver()).toMatchObject([{ failure: null }]);
  expect(await decisions()).toEqual(['BUILD']);
});
