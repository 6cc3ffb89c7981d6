import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { commandLine } from '../support/cli.js';
import { hour } from '../support/sluice.js';

const ROUNDS = Number(process.env.SLUICE_TEST_CRASHES ?? 3);

/** Big enough for threads and several appends, with decisions that later signals depend on. */
function madeUpFile() {
  const picks = fc.sample(fc.nat(2999), { numRuns: 6000, unbiased: true });
  return picks.flatMap((pick, n) => {
    const at = hour(n / 10);
    const source = `source-${n % 7}`;
    const url =
      pick % 3 ? `https://site${pick % 50}.example/${pick}` : `https://github.com/acme/r${pick % 12}/issues/${pick}`;
    const title = `alpha${pick % 2000}x beta${pick % 2000}x gamma${pick % 2000}x notes`;
    const rows: object[] = [{ source, at, url, title, content: 'Filler. '.repeat(20) }];
    if (n % 1000 !== 500) return rows;
    const round = Math.floor(n / 1000);
    return [
      ...rows,
      { type: 'scan-completed', source, at },
      { type: 'source-score', source, score: 0.1, at },
      { type: 'scan-request', source, at },
      { subject: url, decision: 'BUILD', at },
      { subject: `acme/r${round * 3}`, decision: 'KILL', at },
      { subject: `acme/r${(round - 1) * 3}`, decision: round % 2 ? 'UNDO' : 'DISMISS', at },
    ];
  });
}

it('reaches the same board after kill -9 at any moment, and after losing its state', { timeout: 600_000 }, async () => {
  const { folder, start, run, json, file } = commandLine();
  const events = file('events.jsonl', madeUpFile());
  const board = async (data) => (await run('board', '--all', '--json', '--data', data)).stdout;
  const startedMs = performance.now();
  const [funnel] = await json('run', events, '--data', 'whole');
  const unbrokenMs = performance.now() - startedMs;
  const expected = await board('whole');
  expect(Object.keys(funnel.signals.dropped)).toEqual(expect.arrayContaining(['kill-list', 'near-duplicate', 'seen']));

  const moments = fc.sample(fc.tuple(fc.integer({ min: 20, max: 90 }), fc.integer({ min: 20, max: 50 })), {
    numRuns: ROUNDS,
    unbiased: true,
  });
  let killed = 0;
  for (const [round, percents] of moments.entries()) {
    const data = `broken-${round}`;
    let status = null;
    for (const percent of [...percents, null]) {
      const { child, ended } = start('run', events, '--data', data);
      if (percent !== null)
        await Promise.race([ended, sleep((unbrokenMs * percent) / 100).then(() => child.kill('SIGKILL'))]);
      ({ status } = await ended);
      if (status !== null) break;
      killed++;
    }
    expect(status).toBe(0);
    expect((await board(data)) === expected, `killed at ${percents} percent`).toBe(true);
  }
  expect(killed).toBeGreaterThan(0);

  rmSync(join(folder, 'whole/state'), { recursive: true });
  expect((await board('whole')) === expected).toBe(true);
  expect(await json('stats', '--data', 'whole')).toMatchObject([{ sources: funnel.sources, signals: funnel.signals }]);
  const lastRows = file('again.jsonl', madeUpFile().slice(-400));
  expect(await json('run', lastRows, '--data', 'whole')).toMatchObject([{ signals: { in: 400, queued: 0 } }]);
});
