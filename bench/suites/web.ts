import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { CHROMIUM } from '../../test/support/chromium.js';
import type { Bench } from '../support/bench.js';
import { percentile } from '../support/figures.js';
import { timeSluice } from '../support/processes.js';
import { startServer } from '../support/server.js';
import { writeLines } from '../support/stream.js';

const SAMPLES = 40;
const PAGE_LOADS = 5;
/** A browser goes on starting for a while after it has given its tabs. That is not the page's time. */
const BROWSER_START_MS = 5000;

/** What someone at the board waits for, with all the stream's cards on it. */
export async function web(bench: Bench) {
  const data = bench.path();
  await timeSluice(['run', await writeLines(bench.path(), bench.stream), '--data', data]);
  const { running, url, call } = await startServer(data);
  const browser = await chromium.launch(CHROMIUM);
  const rows = [];
  async function time<Input>(name: string, inputs: Input[], work: (input: Input) => Promise<unknown>) {
    const times: number[] = [];
    for (const input of inputs) {
      const startedMs = performance.now();
      await work(input);
      times.push(performance.now() - startedMs);
    }
    rows.push({
      '': name,
      'Median, ms': percentile(times, 0.5),
      'p90, ms': percentile(times, 0.9),
      'Most, ms': percentile(times, 1),
    });
  }

  const tabs = await Promise.all(Array.from({ length: 2 * PAGE_LOADS }, () => browser.newPage()));
  await sleep(BROWSER_START_MS);
  const load = (place: string) => async (tab) => {
    await tab.goto(url + place, { waitUntil: 'commit' });
    await tab.waitForFunction(() => document.querySelector('.row') !== null);
    await tab.close();
  };
  await time('First page in Chromium, nothing cached', tabs.slice(0, PAGE_LOADS), load('/'));
  await time('The same, of all cards', tabs.slice(PAGE_LOADS), load('/#/board?show=all'));
  await browser.close();

  const { total, cards } = await call(`/api/board?all=true&limit=${SAMPLES}`);
  // As they are typed: from one letter, which most cards have, to a few words.
  const searches = cards.map(({ title, subject }, index) =>
    encodeURIComponent([...(title ?? subject)].slice(0, 1 + (index % 12)).join('')),
  );
  await time('Search of the pending cards', searches, (text) => call(`/api/board?limit=50&search=${text}`));
  await time(`Search of all ${total} cards`, searches, (text) => call(`/api/board?limit=50&all=true&search=${text}`));
  await time('KILL, until it is in force', cards, async ({ id }) => {
    const { state } = await call('/api/decisions', JSON.stringify({ subject: id, decision: 'KILL' }));
    if (state !== 'applied') throw new Error(`a decision was ${state}`);
  });
  await time('Why', cards, ({ id }) => call(`/api/why?name=${id}`));
  await time('Funnel of all history', cards.slice(0, PAGE_LOADS), () => call('/api/timeline'));
  await running.stop();
  return rows;
}
