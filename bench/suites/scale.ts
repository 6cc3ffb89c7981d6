import { rmSync } from 'node:fs';
import type { Bench } from '../support/bench.js';
import { type Figures, medians } from '../support/figures.js';
import { timeSluice } from '../support/processes.js';
import { asOneOrg, asOrgs, madeUpStream, take, writeLines } from '../support/stream.js';

/** The whole pipeline on the embedded log as the input grows, and the everyday commands on each result. */
export async function scale(bench: Bench) {
  const { stream, copies, rounds } = bench;
  const inputs = {
    'The stream': { events: stream, org: 'default' },
    [`${copies} orgs`]: { events: asOrgs(stream, copies), org: 'org0' },
    [`One org, ${copies} times the titles`]: { events: asOneOrg(stream, copies), org: 'default' },
  };
  const news = madeUpStream(2, Date.parse(stream.at(-1).at) - 86_400_000);
  const rows: Figures[] = [];
  for (const [name, { events, org }] of Object.entries(inputs)) {
    const [file, data] = [await writeLines(bench.path(), events), bench.path()];
    const [whole] = await medians(rounds, {
      async [name]() {
        rmSync(data, { recursive: true, force: true });
        const { ms, peakMb, stdout } = await timeSluice(['run', file, '--data', data, '--json']);
        const { signals } = JSON.parse(stdout);
        return { Signals: signals.in, Cards: signals.queued, 'Run, s': ms / 1000, 'Peak MB': peakMb };
      },
    });

    const { url, source } = stream[stream.length >> 1];
    const time = async (...args: string[]) => (await timeSluice([...args, '--data', data, '--org', org])).ms;
    const [commands] = await medians(rounds, {
      [name]: async () => ({
        '`board`, ms': await time('board'),
        '`why`': await time('why', url ?? source),
        '`stats`': await time('stats'),
        '`may-scan`': await time('may-scan', source),
        '`decide`': await time('decide', `bench/${bench.name()}repo`, 'KILL'),
        '`run` of 10': await time('run', await writeLines(bench.path(), take(news, 10))),
      }),
    });
    rows.push({ ...whole, ...commands });
    for (const path of [file, data]) rmSync(path, { recursive: true });
  }
  return rows;
}
