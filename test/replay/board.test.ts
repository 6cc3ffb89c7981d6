import { describe, expect, it } from 'vitest';
import { distinct, manyDistinct } from '../support/made-up.js';
import { allCards, day, exported, hour, open } from '../support/sluice.js';
import { decided, flowIn } from './support.js';

const on = (host: string, name: string, more = {}) =>
  distinct(name, { url: `https://${host}/${name}`, at: hour(0), ...more });
const BLOCKED = { blocklist: { hosts: ['noise.example'] } };

async function candidateOf(events, policy, options = {}) {
  const sluice = await open();
  await sluice.run({ events });
  return (await sluice.replay({ policy, ...options })).candidates[0];
}

describe('what the board thought', () => {
  const [gem, junk, dull, kept] = [
    on('noise.example', 'gem'),
    on('noise.example', 'junk'),
    on('noise.example', 'dull'),
    on('a.example', 'kept'),
  ];

  it('names the approved cards that a rule would have missed, and the killed ones that it would have spared', async () => {
    const decisions = [
      decided(gem.url, 'BUILD'),
      decided(junk.url, 'KILL'),
      decided(dull.url, 'DISMISS'),
      decided(kept.url, 'SHIP'),
    ];
    expect(await candidateOf([gem, junk, dull, kept, ...decisions], BLOCKED)).toMatchObject({
      changes: [{ setting: 'blocklist.hosts', from: [], to: ['noise.example'] }],
      lost: { count: 3, byGate: { blocklist: 3 } },
      approved: { decided: 2, kept: 1, dropped: 1, examples: [{ url: gem.url, decision: 'BUILD', gate: 'blocklist' }] },
      killed: { decided: 1, kept: 0, dropped: 1, examples: [{ url: junk.url, fate: 'dropped' }] },
      dismissed: { decided: 1, dropped: 1 },
    });
  });

  it('goes by the last word on a card, and not by one that was undone or that named no card', async () => {
    const decisions = [
      ...[decided(gem.url, 'KILL'), decided(gem.url, 'BUY', { at: hour(2) })],
      ...[decided(junk.url, 'BUILD'), decided(junk.url, 'UNDO')],
      decided('https://noise.example/never-seen', 'KILL'),
    ];
    expect(await candidateOf([gem, junk, ...decisions], BLOCKED)).toMatchObject({
      approved: { decided: 1, examples: [{ url: gem.url, decision: 'BUY' }] },
      killed: { decided: 0 },
    });
  });

  it('tells a card that would be merged into another from one that would be gone', async () => {
    const first = on('a.example', 'x', { title: 'Fast vector search engine for tiny devices' });
    const second = on('b.example', 'y', { title: 'Fast vector search library for large devices' });
    const { approved } = await candidateOf([first, second, decided(second.url, 'BUILD')], {
      nearDuplicate: { threshold: 0.4 },
    });
    expect(approved).toMatchObject({ kept: 0, dropped: 0, merged: 1, examples: [{ listedOn: { url: first.url } }] });
  });

  it('keeps a card that another of its signals would have opened', async () => {
    const copy = { ...gem, url: 'https://mirror.example/gem' };
    expect(await candidateOf([gem, copy, decided(gem.url, 'BUILD')], BLOCKED)).toMatchObject({
      gained: { byGate: { 'near-duplicate': 1 } },
      lost: { byGate: { blocklist: 1 } },
      approved: { decided: 1, kept: 1 },
    });
  });

  it('keeps a card that would have been waiting from an earlier turn', async () => {
    const sluice = await open();
    await sluice.run({
      policy: 'classic',
      events: [kept, { ...kept, at: day(9) }, decided(kept.url, 'BUILD', { at: day(10) })],
    });
    expect((await sluice.replay({ policy: 'default' })).candidates).toMatchObject([
      { lost: { byGate: { seen: 1 } }, approved: { decided: 1, kept: 1 } },
    ]);
  });

  it('misses an approved card that would not have been reopened', async () => {
    const news = { ...kept, title: 'Acquired yesterday and relaunched', at: day(9) };
    const events = [kept, decided(kept.url, 'DISMISS'), news, decided(kept.url, 'BUILD', { at: day(10) })];
    expect(await candidateOf(events, { reopen: { afterDays: 30 } })).toMatchObject({
      approved: { decided: 1, dropped: 1, examples: [{ gate: 'adjudicated' }] },
      dismissed: { decided: 1, kept: 1 },
    });
  });

  it('finds the subject of a card id that the other policy never gave out', async () => {
    const sluice = await open();
    await sluice.run({ events: [junk] });
    await sluice.run({
      events: [decided((await allCards(sluice))[0].id, 'KILL'), { ...junk, source: 'other', at: hour(2) }],
    });
    expect((await sluice.replay({ policy: BLOCKED })).candidates).toMatchObject([
      { signals: { dropped: { blocklist: 1, 'kill-list': 1 } }, killed: { dropped: 1 } },
    ]);
  });

  it('puts a KILL where it was made, whatever its own time says', async () => {
    const backfill = on('a.example', 'old', { at: day(30) });
    const { signals } = await candidateOf(
      [backfill, decided(backfill.url, 'KILL', { at: day(0), forever: true })],
      'classic',
    );
    expect(signals).toEqual({ in: 1, dropped: {}, queued: 1 });
  });

  it('follows a readmission', async () => {
    const sluice = await open();
    await sluice.run({ events: [gem, junk], policy: BLOCKED });
    await sluice.readmit(gem.url);
    const same = await sluice.replay();
    expect(same.candidates).toMatchObject([
      { ...flowIn(await sluice.stats()), gained: { count: 0 }, lost: { count: 0 } },
    ]);
    expect((await sluice.replay({ policy: 'default' })).candidates[0].gained.examples).toMatchObject([
      { url: junk.url },
    ]);
  });

  it('reports how often a card marked as like killed ones was killed', async () => {
    const coins = ['one', 'two', 'three', 'four', 'five'].map((name) =>
      on('a.example', `crypto ${name}`, { url: `https://a.example/${name}` }),
    );
    const kill = ({ url }) => decided(url, 'KILL', { reason: 'crypto' });
    const [taught, later] = [coins.slice(0, 2), coins.slice(2)];
    const sluice = await open();
    await sluice.run({
      events: [
        ...taught,
        ...taught.map(kill),
        ...later,
        kept,
        kill(later[0]),
        kill(later[1]),
        decided(later[2].url, 'BUILD'),
        decided(kept.url, 'BUILD'),
      ],
    });
    const { baseline, candidates } = await sluice.replay({ policy: { lookalikes: { minEvidence: 3 } } });
    expect(baseline.lookalikes).toEqual({
      marked: 3,
      killed: 2,
      approved: 1,
      precision: 0.667,
      recall: 0.5,
      killRate: 0.667,
    });
    expect(candidates[0].lookalikes).toMatchObject({ marked: 0, precision: null });
  });
});

describe('a span', () => {
  it('counts only its own signals, judged with the memory of earlier ones, and decisions whenever they came', async () => {
    const [early, within, late] = [0, 2, 5].map((days) => on('noise.example', `d${days}`, { at: day(days) }));
    const repeat = on('a.example', 'repeat');
    const events = [
      early,
      repeat,
      { ...repeat, at: day(2) },
      within,
      late,
      ...[early, within].map(({ url }) => decided(url, 'BUILD', { at: day(9) })),
    ];
    expect(
      await candidateOf(events, BLOCKED, { sinceMs: Date.parse(day(2)), untilMs: Date.parse(day(5)) }),
    ).toMatchObject({
      signals: { in: 2, dropped: { 'ingest-dedup': 1, blocklist: 1 }, queued: 0 },
      lost: { count: 1 },
      approved: { decided: 1, examples: [{ url: within.url }] },
    });
  });
});

describe('a sweep', () => {
  const hosts = ['few.example', 'many.example', 'mixed.example'];
  const [few, many, mixed] = [2, 4, 9].map((count, index) =>
    manyDistinct(count, `h${index}x`, (each) => ({ url: `https://${hosts[index]}/${each}`, at: hour(0) })),
  );
  const kills = [...few, ...many].map(({ url }) => decided(url, 'KILL'));
  const approvals = (count) => mixed.slice(0, count).map(({ url }) => decided(url, 'BUILD'));
  async function sweepOf(decisions, values) {
    const sluice = await open();
    await sluice.run({ events: [...few, ...many, ...mixed, ...decisions] });
    return sluice.replay({ sweep: { key: 'blocklist.hosts', values } });
  }

  it('recommends the value that spares most without losing an approved card', async () => {
    const { candidates, sweep } = await sweepOf([...kills, ...approvals(5)], hosts);
    expect(candidates.map(({ signals }) => signals.queued)).toEqual([13, 11, 6]);
    expect(sweep).toEqual({
      key: 'blocklist.hosts',
      best: 'many.example',
      reason: 'it spares 4 cards, and keeps all 5 approved cards',
    });
  });

  it.each([
    [4, hosts, 'too few decisions'],
    [5, ['mixed.example'], 'every value loses an approved card'],
    [5, ['mixed.example', 'absent.example'], 'no value spares any work'],
  ])('recommends nothing with %i approvals and %j', async (count, values, reason) => {
    expect((await sweepOf([...kills, ...approvals(count)], values)).sweep).toMatchObject({
      best: null,
      reason: expect.stringContaining(reason),
    });
  });

  it('refuses a wrong setting or value by name', async () => {
    const sluice = await open();
    await expect(sluice.replay({ sweep: { key: 'nearDuplicate.treshold', values: [0.5] } })).rejects.toThrow(
      'nearDuplicate.treshold is not a setting',
    );
    await expect(sluice.replay({ sweep: { key: 'nearDuplicate.threshold', values: [2] } })).rejects.toThrow(
      'nearDuplicate.threshold=2',
    );
  });
});

describe('a log', () => {
  it("is left as it was, and gives only the org's own history", async () => {
    const sluice = await open();
    await sluice.run({ events: [on('noise.example', 'ours'), on('noise.example', 'theirs', { org: 'other' })] });
    const topics = () =>
      Promise.all(['control', 'receipts', 'verdicts', 'cards'].map((name) => exported(sluice, name)));
    const before = await topics();
    const { candidates } = await sluice.forOrg('other').replay({ policy: BLOCKED });
    expect(candidates[0].lost).toMatchObject({ count: 1, examples: [{ subject: 'noise.example/theirs' }] });
    expect(await topics()).toEqual(before);
  });

  it('that retention has cut shows no difference that the policy did not make', async () => {
    const clock = { days: 0 };
    const sluice = await open({ now: () => Date.now() + clock.days * 86_400_000 });
    const old = on('a.example', 'old');
    await sluice.run({ events: [old] });
    clock.days = 9;
    await sluice.setRetention({ days: 1 });
    clock.days = 0;
    await sluice.run({ events: [{ ...old, at: hour(1) }, on('noise.example', 'new')] });
    expect(await sluice.replay({ policy: BLOCKED })).toMatchObject({
      isTrimmed: true,
      candidates: [{ signals: { in: 2 }, gained: { count: 0 }, lost: { count: 1 } }],
    });
    await expect(sluice.verify()).rejects.toThrow('retention has deleted');
  });
});
