import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { after, decision, NEWS, RETOLD, STORY, signal, WIDGET } from '../board/rows.js';
import { allCards, open, scratch } from '../support/sluice.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';

describe('what goes wrong in feed readers and alert tools', () => {
  it('gives one URL under two titles one card with two sightings', async () => {
    const { cards } = await after([signal(0, A, STORY), signal(1, A, NEWS)]);
    expect(cards).toMatchObject([{ title: STORY, sightings: [{ title: STORY }, { title: NEWS }] }]);
  });

  it.each([
    ['the same title', 'Bone density predicts fracture recovery among older cyclists', 1],
    ['different titles', NEWS, 2],
  ])('tells an article on a subdomain by %s', async (_, title, count) => {
    const { cards } = await after([
      signal(0, 'https://journal.example/doi/77', 'Bone density predicts fracture recovery among older cyclists'),
      signal(23, 'https://bone.journal.example/doi/77', title),
    ]);
    expect(cards).toHaveLength(count);
  });

  it('gives an item listed hourly for nine days one card', async () => {
    const { cards, signals } = await after(Array.from({ length: 9 * 24 }, (_, hours) => signal(hours, A, STORY)));
    expect(cards).toHaveLength(1);
    expect(signals).toEqual({ in: 216, dropped: { 'ingest-dedup': 214, seen: 1 }, queued: 1 });
  });

  it('judges nothing before past decisions are loaded', async () => {
    const data = scratch();
    const first = await open({ data });
    await first.run({ events: [decision(0, 'acme/widget', 'KILL')] });
    await first.close();
    rmSync(join(data, 'state'), { recursive: true });
    const second = await open({ data });
    await second.publish([signal(1, WIDGET, STORY)]);
    expect((await second.run()).signals).toEqual({ in: 1, dropped: { 'kill-list': 1 }, queued: 0 });
  });

  it('gives ten items with one guid ten cards', async () => {
    const items = Array.from({ length: 10 }, (_, n) =>
      signal(0, `${A}/${n}`, `Field notes, issue ${n}`, { guid: 'x' }),
    );
    expect((await after(items)).cards).toHaveLength(10);
  });

  it('keeps a card pending when its body is corrected', async () => {
    const { cards } = await after([signal(0, A, STORY, { content: 'Teh' }), signal(30, A, STORY, { content: 'The' })]);
    expect(cards).toMatchObject([{ status: 'pending', sightingCount: 2 }]);
  });

  it('gives an item seen on both sides of midnight one card', async () => {
    const { cards } = await after([
      { source: 'feed', at: '2026-03-01T23:59:00Z', url: A, title: STORY },
      { source: 'forum', at: '2026-03-02T00:01:00Z', url: A, title: STORY },
    ]);
    expect(cards).toHaveLength(1);
  });

  it.each([
    [{ nearDuplicate: { treshold: 0.7 } }, 'nearDuplicate.treshold is not a setting'],
    [{ nearDuplicate: { threshold: 72 } }, 'nearDuplicate.threshold'],
  ])('refuses the policy %j by name, and publishes nothing', async (policy, message) => {
    const sluice = await open();
    await expect(sluice.run({ policy, events: [signal(0, A)] })).rejects.toThrow(message);
    expect((await sluice.run()).signals.in).toBe(0);
  });
});

describe('hard cases', () => {
  it.each([A, B])('blocks both merged subjects after a KILL of %s', async (named) => {
    const { cards, signals } = await after([
      signal(0, A, STORY),
      signal(1, B, RETOLD),
      decision(2, named, 'KILL'),
      signal(50, B, NEWS),
      signal(50, A, NEWS),
    ]);
    expect(cards).toMatchObject([{ url: A, status: 'killed' }]);
    expect(signals.dropped).toEqual({ 'kill-list': 2, 'near-duplicate': 1 });
  });

  it('lets a blocked signal through when it comes again after an UNDO', async () => {
    const seen = signal(1, WIDGET, STORY);
    const { cards } = await after([decision(0, 'acme/widget', 'KILL'), seen, decision(2, 'acme/widget', 'UNDO'), seen]);
    expect(cards).toMatchObject([{ status: 'pending', decisions: [] }]);
  });

  it('reopens a killed card for news, and not for a new star count', async () => {
    const { sluice, send, cards } = await after([
      signal(0, WIDGET, 'Widget: tiny layout engine, 100 stars'),
      decision(1, 'acme/widget', 'KILL', { reason: 'Too small' }),
      signal(241, WIDGET, 'Widget: tiny layout engine, 101 stars'),
    ]);
    expect(cards).toMatchObject([{ status: 'killed' }]);
    expect(await send(signal(242, WIDGET, NEWS))).toMatchObject({ queued: 1 });
    expect(await allCards(sluice)).toMatchObject([
      { status: 'pending', title: NEWS, decisions: [{ decision: 'KILL', reason: 'Too small', isPast: true }] },
    ]);
  });

  it('gives two issues two cards, and closes both with their repo', async () => {
    const repoId = 'acme/widget';
    const { sluice, send, cards } = await after([signal(0, A, STORY, { repoId }), signal(0, B, NEWS, { repoId })]);
    expect(cards).toHaveLength(2);
    await send(decision(1, repoId, 'KILL'));
    expect((await sluice.board()).total).toBe(0);
  });

  it('merges a seven-word title with the same less one word', async () => {
    const { cards } = await after([signal(0, A, STORY), signal(1, B, RETOLD)]);
    expect(cards).toMatchObject([{ url: A, sightings: [{ url: A }, { url: B, gate: 'near-duplicate' }] }]);
  });

  it('dedups an old file after a new one as well as alone', async () => {
    const shared = 'https://shared.example/post';
    const january = [
      signal(0, A, STORY),
      signal(1, A, STORY),
      signal(30, B, RETOLD),
      signal(40, shared, NEWS),
      signal(41, 'https://echo.example/post', NEWS),
      signal(42, WIDGET, 'Widget'),
    ];
    const alone = Object.keys(await (await after(january)).statuses());
    const later = await after([signal(2000, shared, NEWS), signal(2001, 'https://c.example/story', STORY), ...january]);
    expect(alone.sort()).toEqual(['a.example/story', 'acme/widget', 'shared.example/post']);
    expect(Object.keys(await later.statuses()).sort()).toEqual([...alone, 'c.example/story'].sort());
  });
});
