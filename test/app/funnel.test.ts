import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hour, open } from '../support/sluice.js';

const CASES = resolve(import.meta.dirname, '../../../shared/cases');
const CLASSIC = {
  sources: { in: 34, dropped: { 'auto-kill': 11, 'rate-limit': 7 }, admitted: 16 },
  signals: { in: 47, dropped: { 'ingest-dedup': 9, 'board-dedup': 3 }, queued: 35 },
  rejected: 0,
  llm: { calls: 0 },
};
/** It looks past the current cycle, so it finds the three retold stories sooner. */
const DEFAULT = { ...CLASSIC, signals: { in: 47, dropped: { 'ingest-dedup': 9, 'near-duplicate': 3 }, queued: 35 } };

const range = (first, end) => Array.from({ length: end - first }, (_, index) => first + index);
const request = (hours) => (n) => ({ type: 'scan-request', source: `s${n}`, cycle: `c${hours}`, at: hour(hours) });
const post = (hours, source, n) => ({
  source: `s${source}`,
  cycle: `c${hours}`,
  at: hour(hours),
  url: `https://s${source}.example/${n}`,
  title: `alpha${n}x beta${n}x gamma${n}x report`,
});

/** Sources 0 to 10 are exhausted, 11 to 17 were scanned this morning, and 18 to 33 are due. */
const madeUp = [
  [
    ...range(0, 9).map((n) => post(-72, 18 + n, n)),
    ...range(0, 12).map((n) => ({ type: 'source-score', source: `s${n}`, score: n < 11 ? 0.14 : 0.15, at: hour(-48) })),
    ...range(11, 18).map(request(-8)),
    ...range(9, 12).map((n) => post(-8, n + 3, n)),
  ],
  [...range(0, 34).map(request(0)), ...range(0, 47).map((n) => post(0, 18 + (n % 16), n))],
].map((events) => ({ events }));
const shared = ['history', 'cycle'].map((name) => ({ files: [`${CASES}/funnel-${name}.jsonl`] }));

describe.each([
  ['classic', CLASSIC],
  ['default', DEFAULT],
])('the funnel under %s', (policy, expected) => {
  async function check([history, cycle]) {
    const sluice = await open();
    await sluice.run({ ...history, policy });
    expect(await sluice.run(cycle)).toMatchObject(expected);
    expect((await sluice.stats()).signals).toMatchObject({ in: 59, queued: 47 });
    const { autoKills } = await sluice.kills();
    expect(autoKills).toMatchObject(Array(11).fill({ threshold: 0.15, reason: 'EXHAUSTED_SOURCE' }));
    expect((await sluice.run(cycle)).signals).toEqual({ in: 47, dropped: { 'ingest-dedup': 47 }, queued: 0 });
  }

  it('narrows a made-up cycle', () => check(madeUp));
  it.skipIf(!existsSync(CASES))('narrows the reference cycle', () => check(shared));
});
