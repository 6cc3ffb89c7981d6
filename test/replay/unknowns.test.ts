import { describe, expect, it } from 'vitest';
import { archiveOf, background, crowd, NOW } from '../support/archive.js';
import { fakeGitHub } from '../support/fake-github.js';
import { scoring, startFakeLlm } from '../support/fake-llm.js';
import { serveOnLoopback } from '../support/loopback.js';
import { distinct, manyDistinct } from '../support/made-up.js';
import { day, hour, open } from '../support/sluice.js';
import { listed, mapperLlm } from '../support/source-map.js';
import { decided, flowIn, request } from './support.js';

describe('the LLM in a backtest', () => {
  async function analysed(events, policy = {}) {
    const llm = await startFakeLlm(scoring(() => 0));
    const prices = { 'fake-model': { input: 10, output: 10 } };
    const sluice = await open({ config: { icp: 'tools', llm: { ...llm.config, prices, signalsPerCall: 1 } } });
    await sluice.run({ events, policy });
    return { llm, sluice };
  }
  const on = (host) => (index) => ({ url: `https://${host}/${index}`, at: hour(0) });

  it('costs what was recorded, is unknown where nothing was, and is never called', async () => {
    const events = [
      ...manyDistinct(3, 'a', on('a.example')),
      ...manyDistinct(2, 'b', on('b.example')),
      distinct('c', on('c.example')(0)),
    ];
    const { llm, sluice } = await analysed(events, { blocklist: { hosts: ['c.example'] } });
    const { baseline, candidates } = await sluice.replay({ policy: { blocklist: { hosts: ['b.example'] } } });
    const { calls, tokens, usd } = (await sluice.stats()).llm;
    expect(baseline.llm).toMatchObject({ calls, tokens, usd, analysed: 5, unknown: 0 });
    expect(candidates[0].llm).toMatchObject({ calls: 3, tokens: 1500, usd: 0.015, analysed: 3, unknown: 1 });
    expect((await sluice.verify()).difference).toBeNull();
    expect(llm.calls).toHaveLength(5);
  });

  it('answers a repeat from the cache, for nothing', async () => {
    const signal = distinct('a', { at: day(0) });
    const { sluice } = await analysed([signal]);
    await sluice.run({ events: [{ ...signal, at: day(9) }] });
    expect((await sluice.replay({ policy: 'classic' })).candidates[0].llm).toMatchObject({
      tokens: 500,
      analysed: 1,
      cached: 1,
      unknown: 0,
    });
  });

  it('answers when it did, so a KILL that came while it thought still stops the card', async () => {
    const signal = distinct('a', { at: hour(0) });
    const { sluice } = await analysed([]);
    await sluice.run({ events: [signal], stages: ['ingest', 'triage'] });
    await sluice.run({ events: [decided(signal.url, 'KILL')], stages: ['triage'] });
    await sluice.run();
    expect((await sluice.replay()).candidates[0].signals).toEqual({ in: 1, dropped: { 'kill-list': 1 }, queued: 0 });
  });

  it('moves source scores by its recorded answers', async () => {
    const days = [0, 1, 2, 3].flatMap((each) => [
      request('blog', day(each), `c${each}`),
      distinct(`s${each}`, { at: day(each), cycle: `c${each}` }),
    ]);
    const { sluice } = await analysed(days);
    expect((await sluice.replay({ policy: { autoKill: { threshold: 0.6 } } })).candidates).toMatchObject([
      {
        sources: { admitted: 2, dropped: { 'auto-kill': 2 } },
        lost: { byGate: { 'auto-kill': 2 } },
        llm: { analysed: 2 },
      },
    ]);
  });
});

describe('scans in a backtest', () => {
  const found = (each) => distinct(`s${each}`, { at: day(each), cycle: `c${each}` });
  const scan = (each) => [request('blog', day(each), `c${each}`), found(each)];
  async function candidateOf(events, cooldownHours) {
    const sluice = await open();
    await sluice.run({ events });
    return (await sluice.replay({ policy: { rateLimit: { cooldownHours } } })).candidates[0];
  }

  it('lose their signals if refused; a later scan might have found them, so their cards are unknown', async () => {
    const approvals = [1, 3].map((each) => decided(found(each).url, 'BUILD', { at: day(9) }));
    expect(await candidateOf([...[0, 1, 2, 3].flatMap(scan), ...approvals], 48)).toMatchObject({
      sources: { in: 4, admitted: 2 },
      refused: { scans: 2, signals: 2 },
      signals: { in: 2, queued: 2 },
      lost: { byGate: { 'rate-limit': 2 } },
      approved: { decided: 2, unknown: 1, dropped: 1 },
    });
  });

  it('lose signals that overtook their request, too', async () => {
    const sluice = await open();
    await sluice.run({ events: scan(0) });
    await sluice.run({ events: scan(1), stages: ['ingest', 'triage'] });
    await sluice.run();
    expect((await sluice.replay({ policy: { rateLimit: { cooldownHours: 48 } } })).candidates).toMatchObject([
      { refused: { scans: 1, signals: 1 }, signals: { queued: 1 } },
    ]);
  });

  it('leave alone the signals that a producer pushed without asking', async () => {
    const pushed = distinct('pushed', { at: day(1), cycle: 'other' });
    expect((await candidateOf([...scan(0), ...scan(1), pushed], 48)).signals.queued).toBe(2);
  });

  it('do not call a killed card spared if it came again', async () => {
    const again = { ...found(1), source: 'forum', at: day(3) };
    const events = [...scan(0), ...scan(1), decided(found(1).url, 'KILL', { at: day(2) }), again];
    expect((await candidateOf(events, 48)).killed).toMatchObject({ dropped: 0, unknown: 1 });
  });

  it('are unknown if they never ran', async () => {
    expect(await candidateOf([...scan(0), request('blog', hour(12))], 6)).toMatchObject({
      sources: { admitted: 2 },
      unknownScans: 1,
      gained: { count: 0 },
    });
  });

  it('follow the schedule, though two cooldowns never fall on the same tick', async () => {
    const clock = { ms: Date.parse(day(0)) };
    const feed = await serveOnLoopback(() => {
      const { title, url } = distinct(`post${clock.ms}`);
      return {
        body: `<rss version="2.0"><channel><item><title>${title}</title><link>${url}</link></item></channel></rss>`,
      };
    });
    const sluice = await open({
      now: () => clock.ms,
      config: { sources: [{ name: 'blog', kind: 'feed', url: feed.url }] },
    });
    await sluice.run();
    for (let hours = 0; hours <= 96; hours += 12) {
      clock.ms = Date.parse(hour(hours));
      await sluice.tick();
      await sluice.run();
    }
    const { baseline, candidates } = await sluice.replay({
      sweep: { key: 'rateLimit.cooldownHours', values: [12, 24, 36] },
    });
    expect(baseline.signals.queued).toBe(5);
    expect(candidates).toMatchObject([
      { sources: { admitted: 9 }, unknownScans: 4, signals: { queued: 5 } },
      { ...flowIn(baseline), unknownScans: 0 },
      { sources: { admitted: 3 }, unknownScans: 0, refused: { scans: 2 }, signals: { queued: 3 } },
    ]);
    expect((await sluice.verify()).difference).toBeNull();
    expect(feed.received).toHaveLength(5);
  });
});

describe('the source map in a backtest', () => {
  it('is gated again on recorded figures, and takes with it the cards of the sources that it loses', async () => {
    const time = new Date(NOW).toISOString();
    const issue = {
      id: 1,
      number: 1,
      html_url: 'https://github.com/a/small/issues/1',
      title: 'Routing by skill',
      user: { login: 'someone' },
      created_at: time,
      updated_at: time,
    };
    const github = await fakeGitHub({
      '/repos/a/small/issues': [issue],
      '/repos/a/small/releases': [],
      '/repos/a/large/issues': [],
      '/repos/a/large/releases': [],
    });
    const llm = await mapperLlm();
    const archive = archiveOf([
      ...background(),
      ...crowd('a/large', 90, 30),
      ...crowd('a/small', 30, 10),
      ...crowd('a/tiny', 8, 3),
    ]);
    const config = { icp: 'support teams', llm: llm.config, github: { baseUrl: github.url }, map: { archive } };
    const sluice = await open({ now: () => NOW, config });
    await sluice.buildMap({ product: 'A desk', candidates: listed('a/large', 'a/small', 'a/tiny', 'a/awesome-desks') });
    await sluice.tick();
    await sluice.run();
    await sluice.decide({ subject: issue.html_url, decision: 'BUILD' });
    const asked = [github.received.length, llm.calls.length];

    const { baseline, candidates } = await sluice.replay({ sweep: { key: 'mapGate.minPeople', values: [5, 10, 50] } });
    expect(baseline.map).toEqual({ activated: 2, review: 1, rejected: 1, unknown: 0 });
    expect(candidates).toMatchObject([
      { mapChanges: [{ repo: 'a/tiny', from: 'review', to: 'activated' }], approved: { kept: 1 } },
      { map: baseline.map, mapChanges: [], lost: { count: 0 } },
      { mapChanges: [{ repo: 'a/small', to: 'review' }], approved: { dropped: 1, examples: [{ gate: 'source-map' }] } },
    ]);
    const unknownUnder = async (policy) => (await sluice.replay({ policy })).candidates[0].map.unknown;
    expect(await unknownUnder({ mapPrefilter: { content: false } })).toBe(1);
    expect(await unknownUnder({ mapProbe: { windowDays: 30 } })).toBe(3);
    expect((await sluice.verify()).difference).toBeNull();
    expect([github.received.length, llm.calls.length]).toEqual(asked);
  });
});
