import { describe, expect, it } from 'vitest';
import { allCards, exported, hour } from '../support/sluice.js';
import { after, decision, NEWS, RETOLD, STORY, signal, WIDGET } from './rows.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';
const ISSUE = `${WIDGET}/issues/1`;

describe('a decision', () => {
  it('finds its card in any spelling', async () => {
    const { sluice, cards } = await after([signal(0, WIDGET, STORY), signal(0, A, NEWS), signal(0, null, 'Ask: why?')]);
    const idOf = (subject) => cards.find((card) => card.subject === subject).id;
    const spellings = {
      'acme/widget': [
        ' Acme/Widget ',
        'github:acme/widget',
        'github.com/acme/widget/',
        'git@github.com:acme/widget.git',
        'http://www.github.com/ACME/widget/tree/main',
        `${WIDGET}/blob/main/README.md#install`,
        idOf('acme/widget'),
        idOf('acme/widget').toUpperCase(),
      ],
      'a.example/story': ['a.example/story', 'HTTP://WWW.A.EXAMPLE/story/?utm_source=mail#comments'],
      '[feed] ask: why?': ['[feed] Ask:  WHY?'],
    };
    for (const [subject, names] of Object.entries(spellings)) {
      const results = await sluice.decideMany(names.map((name) => ({ subject: name, decision: 'ship', reason: name })));
      expect(results.map(({ card }) => card)).toEqual(names.map(() => idOf(subject)));
    }
  });

  it('gives each word its status', async () => {
    const words = ['BUILD', 'SHIP', 'LAUNCH', 'PARTNER', 'INVEST', 'BUY', 'DISMISS', 'KILL'];
    const { sluice } = await after(words.map((word) => signal(0, `${A}/${word}`)));
    const results = await sluice.decideMany(words.map((word) => ({ subject: `${A}/${word}`, decision: word })));
    expect(results.map(({ status }) => status)).toEqual([...Array(6).fill('approved'), 'dismissed', 'killed']);
  });

  it('is refused if it names nothing', async () => {
    const { sluice } = await after([]);
    await expect(sluice.decide({ subject: 'widget', decision: 'KILL' })).rejects.toThrow('is not a card id');
    await expect(sluice.decide({ subject: A, decision: 'BUILD', forever: true })).rejects.toThrow('only a KILL');
    expect(await sluice.decide({ subject: '0123456789abcdef', decision: 'KILL' })).toMatchObject({ state: 'refused' });
    expect(await sluice.decide({ subject: A, decision: 'UNDO' })).toMatchObject({ state: 'refused' });
  });

  it('needs no card: the first signal gets a closed one, which an UNDO queues', async () => {
    const { sluice, send, cards, signals } = await after([decision(0, A, 'DISMISS'), signal(1, A, STORY)]);
    expect(cards).toMatchObject([{ status: 'dismissed' }]);
    expect(signals.dropped).toEqual({ adjudicated: 1 });
    expect(await exported(sluice, 'board-queue')).toEqual([]);
    await send(decision(2, A, 'UNDO'));
    expect(await exported(sluice, 'board-queue')).toMatchObject([{ url: A, status: 'pending' }]);
  });

  it('is undone latest first, also by UNDOs that give no time', async () => {
    const undo = { subject: A, decision: 'UNDO' };
    const made = [decision(1, A, 'BUILD'), decision(2, A, 'DISMISS'), decision(3, A, 'KILL')];
    expect((await after([signal(0, A), ...made, undo, undo])).cards).toMatchObject([{ status: 'approved' }]);
  });

  it('counts once when its file is run again', async () => {
    const file = [signal(0, A), decision(1, A, 'BUILD'), decision(2, A, 'KILL')];
    const { sluice, send } = await after([...file, ...file]);
    await send(decision(3, A, 'UNDO'));
    await send(decision(3, A, 'UNDO'));
    expect(await allCards(sluice)).toMatchObject([{ status: 'approved', decisions: [{ decision: 'BUILD' }] }]);
  });
});

describe('a KILL', () => {
  it("closes a repo's undecided cards, and its UNDO opens just those", async () => {
    const { sluice, statuses } = await after([
      signal(0, ISSUE),
      signal(0, A),
      signal(30, A, STORY, { repoId: 'acme/widget' }),
      signal(0, `${WIDGET}/pull/2`),
      signal(0, `${WIDGET}-two/issues/1`),
      decision(1, `${WIDGET}/pull/2`, 'BUILD'),
    ]);
    const before = await statuses();
    expect(await sluice.decide({ subject: 'acme/widget', decision: 'KILL' })).toMatchObject({ otherCards: 2 });
    const closed = { 'github.com/acme/widget/issues/1': 'killed', 'a.example/story': 'killed' };
    expect(await statuses()).toEqual({ ...before, ...closed });
    expect(await sluice.decide({ subject: 'acme/widget', decision: 'UNDO' })).toMatchObject({ otherCards: 2 });
    expect(await statuses()).toEqual(before);
  });

  it('of an issue leaves its repo alone', async () => {
    expect((await after([decision(0, ISSUE, 'KILL'), signal(1, WIDGET)])).signals.queued).toBe(1);
  });

  it("pauses a repo's scans, also when it names the card's id", async () => {
    const { sluice, cards } = await after([signal(0, WIDGET, STORY)]);
    const events = [decision(1, cards[0].id, 'KILL'), { type: 'scan-request', source: 'Acme/Widget', at: hour(2) }];
    expect((await sluice.run({ events })).sources.dropped).toEqual({ 'kill-list': 1 });
  });

  it('never expires with forever', async () => {
    const { sluice, signals } = await after([decision(0, A, 'KILL', { forever: true }), signal(2000, A, NEWS)]);
    expect(signals.dropped).toEqual({ 'kill-list': 1 });
    expect((await sluice.kills()).kills).toMatchObject([{ until: null, isActive: true }]);
  });

  it.each([
    ['BUILD', 'adjudicated'],
    ['DISMISS', 'kill-list'],
  ])('followed by %s leaves a signal to %s', async (word, gate) => {
    const { signals } = await after([signal(0, A), decision(1, A, 'KILL'), decision(2, A, word), signal(30, A, NEWS)]);
    expect(signals.dropped).toEqual({ [gate]: 1 });
  });

  it('is lifted under every name that the card was decided by', async () => {
    const { signals } = await after([
      ...[signal(0, A, STORY), signal(0, B, RETOLD), decision(1, A, 'KILL'), decision(2, B, 'DISMISS')],
      ...[decision(3, A, 'UNDO'), decision(4, A, 'UNDO'), signal(30, B, NEWS)],
    ]);
    expect(signals.dropped).toEqual({ 'near-duplicate': 1, seen: 1 });
  });

  it('is listed once with its tags, title, source and times, until it expires', async () => {
    const { sluice, clock } = await after([
      signal(0, A, STORY, { analysis: { icpScore: 0.5, techStackTags: ['llvm'] } }),
      signal(0, B, RETOLD),
      decision(1, B, 'KILL', { reason: 'We do not use Rust' }),
      decision(48, WIDGET, 'KILL', { techStackTags: ['rust'], title: 'Widget', source: 'search' }),
    ]);
    clock.hours = 50;
    expect(await sluice.kills()).toMatchObject({
      kills: [
        { subject: 'acme/widget', techStackTags: ['rust'], title: 'Widget', source: 'search', card: null },
        { subject: 'a.example/story', techStackTags: ['llvm', 'rust'], title: STORY, source: 'feed', until: hour(169) },
      ],
      counts: { active: 2, expired: 0, byTag: { rust: 2, llvm: 1 } },
    });
    clock.hours = 169;
    expect(await sluice.kills()).toMatchObject({ kills: [{ killedAt: hour(48) }], counts: { active: 1, expired: 1 } });
    expect((await sluice.kills({ all: true })).kills).toHaveLength(2);
  });
});

describe('a closed card', () => {
  it('reopens only after seven days, for a title unlike all that it has carried', async () => {
    const { sluice, send } = await after([signal(0, A, STORY), decision(1, A, 'DISMISS'), signal(168, A, NEWS)]);
    for (const [hours, title] of [
      [200, RETOLD],
      [230, `${NEWS} today`],
      [260, undefined],
    ])
      expect((await send(signal(hours, A, title))).dropped).toEqual({ adjudicated: 1 });
    expect((await send(signal(261, A, 'Security audit finds nothing'))).queued).toBe(1);
    expect(await exported(sluice, 'board-queue')).toMatchObject([{}, { decisions: [{ decision: 'DISMISS' }] }]);
  });

  it('only gains sightings once approved', async () => {
    const { cards } = await after([signal(0, A, STORY), decision(1, A, 'BUY'), signal(2000, A, NEWS)]);
    expect(cards).toMatchObject([{ status: 'approved', title: STORY, sightingCount: 2 }]);
  });
});
