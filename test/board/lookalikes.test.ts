import { describe, expect, it } from 'vitest';
import { commandLine } from '../support/cli.js';
import { allCards, hour, open } from '../support/sluice.js';

const post = (name: string, title: string, more = {}) => ({
  source: 'news',
  at: hour(0),
  url: `https://${name}.example/`,
  title,
  ...more,
});
const decision = (name: string, decision: string, more = {}) => ({
  type: 'decision',
  at: hour(1),
  subject: `https://${name}.example/`,
  decision,
  ...more,
});
const KILLS = [
  decision('a', 'KILL', { reason: 'crypto is not our market' }),
  decision('b', 'KILL', { reason: 'more crypto', techStackTags: ['Solidity'] }),
];
const WALLET = post('new', 'A crypto wallet for families');

async function marksAfter(events, policy?) {
  const sluice = await open();
  await sluice.run({ events, policy });
  const card = (await allCards(sluice)).find(({ url }) => url === WALLET.url);
  expect(card?.status).toBe('pending');
  return card?.looksLikeKilled.map(({ subject, shared }) => `${subject}: ${shared.join(' ')}`);
}

describe('a card that looks like killed ones', () => {
  it('is queued all the same, with the KILLs whose reasons it echoes', async () => {
    expect(await marksAfter([...KILLS, WALLET])).toEqual(['b.example: crypto', 'a.example: crypto']);
  });

  it('needs two KILLs, or two clues from one', async () => {
    expect(await marksAfter([KILLS[1], WALLET])).toEqual([]);
    const tagged = { ...WALLET, analysis: { techStackTags: ['solidity'] } };
    expect(await marksAfter([KILLS[1], tagged])).toEqual(['b.example: solidity crypto']);
  });

  it("is not marked for a reviewer's turns of phrase", async () => {
    expect(await marksAfter([...KILLS, post('new', 'Not more of our market')])).toEqual([]);
  });

  it('is not marked once the board has approved its like', async () => {
    const approved = [post('c', 'Crypto primitives in the kernel'), decision('c', 'BUILD')];
    expect(await marksAfter([...KILLS, ...approved, WALLET])).toEqual([]);
  });

  it('is not marked for a KILL that was undone, or for one of another org', async () => {
    expect(await marksAfter([...KILLS, decision('b', 'UNDO'), WALLET])).toEqual([]);
    expect(await marksAfter([...KILLS.map((kill) => ({ ...kill, org: 'other' })), WALLET])).toEqual([]);
  });

  it('is not marked under a policy that turns the advice off', async () => {
    expect(await marksAfter([...KILLS, WALLET], { lookalikes: { enabled: false } })).toEqual([]);
  });

  it('cites three KILLs out of many, the latest first', async () => {
    const many = Array.from({ length: 50 }, (_, index) => decision(`k${index}`, 'KILL', { reason: 'crypto' }));
    expect(await marksAfter([...many, WALLET])).toEqual([49, 48, 47].map((index) => `k${index}.example: crypto`));
  });

  it('shows its evidence in board and why', async () => {
    const { run, file } = commandLine();
    await run('run', file('events.jsonl', [...KILLS, WALLET]));
    expect((await run('board')).stdout).toContain('[like killed: crypto] A crypto wallet');
    expect((await run('why', WALLET.url)).stdout).toContain('a.example (crypto is not our market); they share crypto');
  });
});
