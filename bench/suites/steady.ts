import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { sendTick } from '../../src/app/follow.js';
import { run } from '../../src/app/run.js';
import { closeSession, openSession, type Session } from '../../src/app/session.js';
import { readToEnd } from '../../src/runtime/read-topic.js';
import { DAY_MS } from '../../src/runtime/time.js';
import { BUSY_STAGES } from '../../topology/stages.js';
import type { Bench } from '../support/bench.js';
import type { Figures } from '../support/figures.js';
import { madeUpStream, take } from '../support/stream.js';

const DAYS = 180;
const REPORT_EVERY_DAYS = 30;
const STREAMS = 10;
const SIGNALS_A_DAY = 320;
const MB = 1024 * 1024;

/** Half a year of one process's life, a simulated day at a time, with a tick each day. */
export async function steady(bench: Bench) {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  let nowMs = Date.parse('2024-01-01T00:00:00Z');
  const streams = Array.from({ length: STREAMS }, (_, seed) => madeUpStream(seed + 1, nowMs));
  const session = await openSession({ data: bench.path(), config: {}, threads: 1, now: () => nowMs });
  const rows: Figures[] = [];
  for (let day = 1; day <= DAYS; day++) {
    nowMs += DAY_MS;
    await sendTick(session);
    await run(session, { events: streams.flatMap((stream) => take(stream, SIGNALS_A_DAY)) });
    if (day % REPORT_EVERY_DAYS !== 0) continue;
    collectGarbage();
    const { heapUsed, rss } = process.memoryUsage();
    rows.push({
      '': `Day ${day}`,
      Signals: day * STREAMS * SIGNALS_A_DAY,
      ...(await stateOf(session)),
      'Live heap, MB': heapUsed / MB,
      'Resident, MB': rss / MB,
    });
  }
  await closeSession(session);
  return rows;
}

/** What a restore would load: the gates' timelines, and the tables, which hold the cards. */
async function stateOf({ log }: Session) {
  const timelines = new Set(
    BUSY_STAGES.flatMap(({ stores }) => stores.filter(({ kind }) => kind === 'timeline').map(({ name }) => name)),
  );
  const sizes = { 'Gate memory, MB': 0, 'Cards, MB': 0 };
  for (const { changelog } of BUSY_STAGES) {
    const live = new Map<string, number>();
    for await (const { page } of readToEnd(log, [{ topic: changelog.name, partition: 0, from: 0 }])) {
      for (const { key, value } of page.records) live.set(String(key), value?.length ?? 0);
    }
    for (const [key, bytes] of live)
      sizes[timelines.has(key.split(/[/#]/)[0]) ? 'Gate memory, MB' : 'Cards, MB'] += bytes / MB;
  }
  return sizes;
}
