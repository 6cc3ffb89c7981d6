import { describe, expect, it } from 'vitest';
import { after, decision, NEWS, RETOLD, STORY, signal, WIDGET } from '../board/rows.js';
import { allCards, exported, hour } from '../support/sluice.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';
const page = (name) => `https://${name}.example/`;
const names = ({ cards }) => cards.map(({ subject }) => subject.split('.')[0]);

describe('the board', () => {
  it('is ordered by score, then distinct sources, then recency', async () => {
    const scored = (hours, name, analysis) => signal(hours, page(name), undefined, { analysis });
    const { sluice } = await after([
      scored(9, 'irrelevant', { icpScore: 0 }),
      scored(8, 'unwanted', { action: 'KILL' }),
      signal(1, page('old')),
      signal(2, page('old'), 'again'),
      signal(3, page('new')),
      signal(0, page('shared')),
      signal(0, page('shared'), undefined, { source: 'forum' }),
      scored(0, 'lucrative', { icpScore: 0, revenuePotential: 500 }),
      scored(0, 'low', { icpScore: 0.1 }),
      scored(0, 'high', { icpScore: 0.9 }),
    ]);
    expect(names(await sluice.board())).toEqual('high low lucrative shared new old irrelevant unwanted'.split(' '));
    expect(names(await sluice.board({ minScore: 0.1 }))).toEqual(['high', 'low']);
    expect(names(await sluice.board({ isAnalysed: false, offset: 1, limit: 1 }))).toEqual(['new']);
  });

  it('shows the best 25, and says how many there are', async () => {
    const { sluice, cards } = await after(Array.from({ length: 30 }, (_, n) => signal(n, page(`p${n}`))));
    expect(await sluice.board()).toEqual({ total: 30, cards: cards.slice(0, 25) });
  });

  it("hides a card with no sighting in the org's latest 14 days, until it has one", async () => {
    const { sluice, send, cards } = await after([
      signal(0, page('old')),
      signal(2, page('kept')),
      signal(337, page('new')),
    ]);
    await send(signal(2000, A, STORY, { org: 'other' }));
    expect(names(await sluice.board())).toEqual(['new', 'kept']);
    expect(cards.at(-1)).toMatchObject({ subject: 'old.example', status: 'pending', isStale: true });
    await send(signal(336, page('old')));
    expect(names(await sluice.board())).toEqual(['new', 'old', 'kept']);
  });

  it('filters by words, source, tag and status', async () => {
    const { sluice } = await after([
      signal(0, A, STORY, { analysis: { icpScore: 1, techStackTags: ['rust'] } }),
      signal(0, B, NEWS, { source: 'feed-two' }),
      signal(0, page('c')),
      decision(1, page('c'), 'DISMISS'),
    ]);
    const found = [];
    for (const query of [{ search: 'LINKER quiet' }, { source: 'feed' }, { tag: 'Rust' }, { tag: 'rus' }])
      found.push(names(await sluice.board(query)));
    expect(found).toEqual([['a'], ['a'], ['a'], []]);
    expect(names(await sluice.board({ statuses: ['dismissed'] }))).toEqual(['c']);
  });

  it('shows links as given, and metadata that no gate has hashed', async () => {
    const url = 'HTTP://www.A.example/story?utm_source=x';
    const { cards, signals } = await after([signal(0, url, STORY, { stars: 1 }), signal(1, url, STORY, { stars: 2 })]);
    expect(cards).toMatchObject([{ url, at: hour(0), metadata: { stars: 1 }, analysis: null }]);
    expect(signals.dropped).toEqual({ 'ingest-dedup': 1 });
  });

  it('lists a signal on the card whose hook it shares, and keeps it and its analysis apart', async () => {
    const campaignHook = 'launch';
    const { send, cards } = await after([
      signal(0, A, STORY, { campaignHook }),
      signal(1, B, NEWS, { campaignHook, analysis: { icpScore: 1 } }),
    ]);
    expect(cards).toMatchObject([{ analysis: null, sightings: [{ url: A }, { url: B, gate: 'source-hook' }] }]);
    expect((await send(signal(2, B, NEWS, { source: 'forum' }))).queued).toBe(1);
  });
});

describe('why', () => {
  it('names the earlier event that blocked each signal, and until when', async () => {
    const { sluice, clock } = await after([
      ...[signal(0, A, STORY), signal(1, B, RETOLD), signal(2, B, RETOLD)],
      ...[decision(3, A, 'KILL', { reason: 'Old news' }), signal(4, B, NEWS)],
    ]);
    clock.hours = 5;
    expect(await sluice.why('b.example/story')).toMatchObject({
      card: { url: A, status: 'killed' },
      kill: { reason: 'Old news', until: hour(171) },
      verdicts: [
        { outcome: 'queued' },
        { gate: 'near-duplicate', matched: { at: hour(0) }, earlier: { url: A } },
        { gate: 'ingest-dedup', matched: { at: hour(1) }, earlier: { url: B }, until: hour(169) },
        { kind: 'decision', outcome: 'applied' },
        { gate: 'kill-list', earlier: { reason: 'KILL: Old news' }, until: hour(171) },
      ],
    });
  });

  it('takes a repo with what belongs to it, or a source, and keeps to its limit', async () => {
    const { sluice } = await after([signal(0, `${WIDGET}/issues/1`), signal(1, WIDGET), signal(2, A)]);
    expect((await sluice.why('Acme/Widget')).verdicts).toHaveLength(2);
    expect(await sluice.why('feed', { limit: 2 })).toMatchObject({ hasMore: true, verdicts: [{}, { url: A }] });
    expect(await sluice.why(B)).toMatchObject({ card: null, kill: null, verdicts: [] });
  });
});

describe('stats', () => {
  it('counts any span of event time, with its start and without its end', async () => {
    const times = [0, 0.25, 0.5, 1, 2.5, 30];
    const { sluice } = await after(times.map((hours) => signal(hours, A)));
    for (const since of times) {
      for (const until of times.filter((hours) => hours >= since)) {
        const { signals } = await sluice.stats({ sinceMs: Date.parse(hour(since)), untilMs: Date.parse(hour(until)) });
        const count = times.filter((hours) => hours >= since && hours < until).length;
        const queued = since === 0 && count > 0 ? 1 : 0;
        expect([signals.in, signals.queued, signals.dropped['ingest-dedup'] ?? 0]).toEqual([
          count,
          queued,
          count - queued,
        ]);
      }
    }
    await expect(sluice.stats({ sinceMs: 2, untilMs: 1 })).rejects.toThrow('ends before it starts');
  });
});

describe('orgs', () => {
  it('share no gate, decision, card or policy; run reports them all, and stats one', async () => {
    const { sluice, signals } = await after([
      decision(0, B, 'KILL'),
      ...['default', 'other'].flatMap((org) => [signal(1, A, STORY, { org }), signal(1, B, NEWS, { org })]),
    ]);
    const other = sluice.forOrg('other');
    expect(signals).toEqual({ in: 4, dropped: { 'kill-list': 1 }, queued: 3 });
    expect((await other.stats()).signals).toEqual({ in: 2, dropped: {}, queued: 2 });
    expect((await other.kills({ all: true })).kills).toEqual([]);
    expect(await exported(other, 'board-queue')).toHaveLength(2);
    const [{ id }] = await allCards(sluice);
    expect((await other.why(id)).card).toBeNull();
    expect((await other.decide({ subject: id, decision: 'KILL' })).state).toBe('refused');

    await other.applyPolicy('classic');
    await sluice.applyPolicy({ session: { windowHours: 1 } });
    expect(await other.diffPolicy('classic')).toEqual([]);
    expect(await sluice.diffPolicy('default')).toEqual([{ setting: 'session.windowHours', from: 1, to: 6 }]);
    expect((await sluice.forOrg('third').policy()).session.windowHours).toBe(1);
  });
});

describe('export', () => {
  it('gives events that run to the same board', async () => {
    const analysis = { icpScore: 0.5, action: 'BUILD', techStackTags: ['go'] };
    const { sluice, cards } = await after([
      signal(0, A, STORY, { stars: 5, nested: { a: [1] }, analysis, publishedAt: hour(-5), content: 'Two\nlines' }),
      signal(1, null, NEWS, { repoId: 'acme/widget' }),
      decision(2, 'acme/widget', 'KILL', { forever: true, techStackTags: ['c++'], origin: 'web' }),
    ]);
    const copy = await after([...(await exported(sluice, 'signals')), ...(await exported(sluice, 'kill-decisions'))]);
    expect(copy.cards).toEqual(cards);
    await expect(exported(sluice, 'signal')).rejects.toThrow('there is no topic signal; there are: ');
  });
});
