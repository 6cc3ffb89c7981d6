import { setTimeout as sleep } from 'node:timers/promises';
import { publish } from '../../src/app/publish.js';
import { closeSession, openSession } from '../../src/app/session.js';
import { eventsOf, partitionsOf } from '../../src/runtime/read-topic.js';
import { STAGES } from '../../topology/stages.js';
import { boardQueue } from '../../topology/topics.js';
import type { Bench } from '../support/bench.js';
import { medians, percentile } from '../support/figures.js';
import { Running, SLUICE } from '../support/processes.js';
import { madeUpStream, take } from '../support/stream.js';

const RATE = 1000;
const SEND_EVERY_MS = 20;
const WARM_UP_MS = 10_000;
const MEASURE_MS = 20_000;

/** From `publish` to a read-committed reader of board-queue, at a steady rate, with no LLM. */
export async function latency(bench: Bench) {
  const others = STAGES.map(({ name }) => name).filter((name) => !['ingest', 'triage'].includes(name));
  return medians(bench.rounds, {
    'Kafka, with ingest, triage and the rest in three processes': async () =>
      measure(bench, await bench.brokers(), ['ingest', 'triage', others.join()]),
    'The embedded log': () => measure(bench, null, [STAGES.map(({ name }) => name).join()]),
  });
}

async function measure(bench: Bench, brokers: string[] | null, deployments: string[]) {
  const [prefix, data] = [bench.name(), bench.path()];
  const session = await openSession({ data, config: {}, kafka: brokers ? { brokers, prefix } : undefined });
  const where = ['--data', data, ...(brokers ? ['--brokers', brokers.join(), '--prefix', prefix] : [])];
  const followers = deployments.map(
    (stages) => new Running([...SLUICE, 'run', '--follow', '--stage', stages, ...where]),
  );
  const stream = madeUpStream();
  await publish(session, take(stream, 100));
  while (Object.values(await session.log.ends([boardQueue.name]))[0].every((end) => end === 0)) await sleep(100);

  const startMs = performance.now();
  const delays: number[] = [];
  const sending = (async () => {
    const sends = [];
    for (let dueMs = 0; dueMs < WARM_UP_MS + MEASURE_MS; dueMs += SEND_EVERY_MS) {
      await sleep(startMs + dueMs - performance.now());
      // Each signal carries the time at which it was due, so a slow publisher counts against the result.
      sends.push(
        publish(
          session,
          take(stream, (RATE * SEND_EVERY_MS) / 1000).map((signal) => ({ ...signal, dueMs })),
        ),
      );
    }
    await Promise.all(sends);
  })();

  const reader = session.log.reader();
  const cursors = partitionsOf(session.log, boardQueue).map((partition) => ({
    topic: boardQueue.name,
    partition,
    from: 0,
  }));
  for (let latestMs = 0; latestMs < WARM_UP_MS + MEASURE_MS - SEND_EVERY_MS; ) {
    for (const follower of followers) follower.checkAlive();
    for (const [partition, page] of (await reader.read(cursors, 500, new AbortController().signal)).entries()) {
      cursors[partition].from = page.next;
      for (const { event } of await eventsOf(session.wire, boardQueue, partition, page)) {
        const { dueMs = 0 } = JSON.parse(event.metadata ?? '{}');
        if (dueMs >= WARM_UP_MS) delays.push(performance.now() - startMs - dueMs);
        latestMs = Math.max(latestMs, dueMs);
      }
    }
  }
  await Promise.all([sending, reader.close(), ...followers.map((follower) => follower.stop())]);
  await closeSession(session);
  return {
    Cards: delays.length,
    'Median, ms': percentile(delays, 0.5),
    'p99, ms': percentile(delays, 0.99),
    'Most, ms': percentile(delays, 1),
  };
}
