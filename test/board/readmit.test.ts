import { describe, expect, it } from 'vitest';
import { allCards } from '../support/sluice.js';
import { after, decision, NEWS, RETOLD, STORY, signal, WIDGET } from './rows.js';

const A = 'https://a.example/story';
const B = 'https://b.example/story';

describe('readmit', () => {
  it('takes a merged signal and its sightings to a card of its own, once', async () => {
    const { sluice, send } = await after([signal(0, A, STORY), signal(1, B, RETOLD, { source: 'forum' })]);
    expect(await sluice.readmit(B)).toMatchObject({ state: 'applied' });
    expect(await sluice.readmit(B)).toMatchObject({ state: 'refused' });
    expect((await sluice.stats()).signals).toEqual({ in: 3, dropped: { 'near-duplicate': 1 }, queued: 2 });
    await send(decision(2, A, 'KILL'), signal(30, B, NEWS, { source: 'forum' }));
    expect(await allCards(sluice)).toMatchObject([
      { url: B, status: 'pending', sightingCount: 2, sightings: [{ url: B }, { url: B }] },
      { url: A, status: 'killed', sightingCount: 1, sightings: [{ url: A }], sources: [{ source: 'feed' }] },
    ]);
  });

  it('gives a card to a signal that the blocklist or a shared hook dropped', async () => {
    const hook = { campaignHook: 'launch' };
    const blocked = 'https://spam.example/post';
    const { sluice, statuses } = await after(
      [signal(0, A, STORY, hook), signal(1, B, NEWS, hook), signal(1, blocked)],
      {
        policy: { blocklist: { hosts: ['spam.example'] } },
      },
    );
    for (const url of [B, blocked]) await sluice.readmit(url);
    expect(Object.values(await statuses())).toEqual(['pending', 'pending', 'pending']);
  });

  it('refuses what was never dropped, or is under a KILL', async () => {
    const { sluice, clock } = await after([decision(0, 'acme/widget', 'KILL'), signal(1, `${WIDGET}/issues/1`)]);
    clock.hours = 2;
    expect((await sluice.readmit(A)).refusal).toMatch('no signal');
    expect((await sluice.readmit(`${WIDGET}/issues/1`)).refusal).toMatch('under a KILL');
  });

  it("frees a wrongly merged repo, and its cards, from the other card's KILL", async () => {
    const { sluice, clock, send, statuses } = await after([
      ...[signal(0, A, STORY), signal(0, WIDGET, RETOLD), signal(0, `${WIDGET}/issues/1`)],
      decision(1, A, 'KILL'),
    ]);
    clock.hours = 30;
    await sluice.readmit(WIDGET);
    expect(await statuses()).toEqual({
      'a.example/story': 'killed',
      'acme/widget': 'pending',
      'github.com/acme/widget/issues/1': 'pending',
    });
    expect((await send(signal(30, `${WIDGET}/issues/2`))).queued).toBe(1);
    expect((await sluice.why('acme/widget')).kill).toBeNull();
  });

  it('leaves a card in the repo that its own signal named', async () => {
    const repoId = 'acme/widget';
    const { sluice } = await after([signal(0, A, STORY, { repoId }), signal(0, B, RETOLD, { repoId })]);
    await sluice.readmit(B);
    expect(await sluice.decide({ subject: repoId, decision: 'KILL' })).toMatchObject({ otherCards: 2 });
  });
});
