import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../support/bench.js';
import { medians } from '../support/figures.js';
import { startServer } from '../support/server.js';
import { asOrgs, type Observation } from '../support/stream.js';

const BATCH_EVENTS = 1000;
const PRODUCERS = 4;

/** POST /api/events on the embedded log, each batch with an idempotency key, while all stages run. */
export function http(bench: Bench) {
  const stream = batchesOf(bench.stream);
  const large = batchesOf(asOrgs(bench.stream, bench.copies));
  return medians(bench.rounds, {
    'The stream, flat out': () => measure(bench, stream, Number.POSITIVE_INFINITY),
    [`As ${bench.copies} orgs, flat out`]: () => measure(bench, large, Number.POSITIVE_INFINITY),
    [`As ${bench.copies} orgs, at 20,000 a second`]: () => measure(bench, large, 20_000),
  });
}

function batchesOf(events: Iterable<Observation>): Buffer[] {
  const batches: Buffer[] = [];
  const lines: string[] = [];
  const cut = () => lines.length > 0 && batches.push(Buffer.from(lines.splice(0).join('\n')));
  for (const event of events) if (lines.push(JSON.stringify(event)) === BATCH_EVENTS) cut();
  cut();
  return batches;
}

async function measure(bench: Bench, batches: Buffer[], eventsASecond: number) {
  const { running, url, call } = await startServer(bench.path());
  // The log and the view are mapped files, which count as resident but which the system can drop.
  let ownMb = 0;
  const sampling = setInterval(() => (ownMb = Math.max(ownMb, running.memoryMb('RssAnon'))), 100);
  const startedMs = performance.now();
  let [next, published] = [0, 0];
  const rate = () => (published * 1000) / (performance.now() - startedMs);
  async function produce() {
    for (let index = next++; index < batches.length; index = next++) {
      await sleep(Math.max(0, startedMs + (index * BATCH_EVENTS * 1000) / eventsASecond - performance.now()));
      const answer = await call('/api/events', batches[index], { 'idempotency-key': `${index}` });
      published += answer.published;
    }
  }
  await Promise.all(Array.from({ length: PRODUCERS }, produce));
  const acknowledged = rate();
  while (/^sluice_lag_offsets.* [1-9]/m.test(await (await fetch(`${url}/metrics`)).text())) await sleep(100);
  clearInterval(sampling);
  const figures = {
    Events: published,
    'Acknowledged a second': acknowledged,
    'Processed a second': rate(),
    'CPU, s': running.cpuSeconds(),
    'Peak own memory, MB': ownMb,
    'With mapped files, MB': running.memoryMb('VmHWM'),
  };
  await running.stop();
  return figures;
}
