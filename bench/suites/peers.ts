import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { javaWithKafka } from '../../test/support/kafka/cluster.js';
import { run } from '../../test/support/kafka/java.js';
import type { Bench } from '../support/bench.js';
import { medians } from '../support/figures.js';
import { ENCODINGS, Heat, PARTITIONS } from '../support/heat.js';
import { Running, SLUICE, timeSluice } from '../support/processes.js';
import { asOrgs } from '../support/stream.js';

const PEER = resolve(import.meta.dirname, '../peer');
const STREAMS_TUNED = [
  'num.stream.threads=2',
  'commit.interval.ms=1000',
  'producer.batch.size=262144',
  'max.poll.records=5000',
  'buffered.records.per.partition=10000',
  'session.timeout.ms=10000',
];

/** The ingest stage beside Kafka Streams, exactly once, on one broker: throughput, then a restore from nothing. */
export async function peers(bench: Bench) {
  const brokers = await bench.brokers();
  const java = await javaWithKafka(['-XX:+UseParallelGC', '-Xmx1g'], PEER);
  const classes = bench.path();
  await run('javac', [
    '-proc:none',
    '-cp',
    java.at(-1),
    '-d',
    classes,
    join(PEER, 'Ingest.java'),
    join(PEER, 'StreamsIngest.java'),
  ]);

  const sluice = (encoding: keyof typeof ENCODINGS) => async () => {
    const [prefix, state] = [bench.name(), bench.path()];
    const where = ['--brokers', brokers.join(), '--prefix', prefix, '--data', state];
    await timeSluice(['topology', '--partitions', String(PARTITIONS), ...where]);
    const command = [...SLUICE, 'run', '--stage', 'ingest', '--follow', ...where];
    return race(bench, new Heat(brokers, prefix, `${prefix}ingest`), command, state, encoding);
  };
  const streams =
    (...settings: string[]) =>
    async () => {
      const [prefix, state] = [bench.name(), bench.path()];
      const name = `${prefix}peer`;
      const heat = new Heat(brokers, prefix, name);
      const topics = ['fresh', 'verdicts'].map((topic) => ({ topic: `${name}.${topic}`, numPartitions: PARTITIONS }));
      await heat.admin.createTopics({ topics, waitForLeaders: false });
      const main = ['StreamsIngest', brokers.join(), heat.topic, name, state, ...STREAMS_TUNED, ...settings];
      return race(bench, heat, ['java', ...java.slice(0, -1), `${java.at(-1)}:${classes}`, ...main], state, 'json');
    };
  return medians(bench.rounds, {
    'Sluice, JSON input': sluice('json'),
    'Sluice, Avro input': sluice('avro'),
    'Kafka Streams on RocksDB': streams(),
    'Kafka Streams in memory': streams('store=memory'),
  });
}

async function race(
  { stream, copies }: Bench,
  heat: Heat,
  command: string[],
  state: string,
  encoding: keyof typeof ENCODINGS,
) {
  const total = stream.length * copies;
  await heat.load(asOrgs(stream, copies), ENCODINGS[encoding]);
  const entrant = new Running(command);
  const samples = await heat.watch(entrant);
  const cost = { 'CPU µs each': (entrant.cpuSeconds() * 1e6) / total, 'Peak MB': entrant.memoryMb('VmHWM') };
  await entrant.stop();
  // The first fifth is warm-up, and the last commit may wait for a timer.
  const steady = samples.slice(0, -1).filter(({ offsets }) => offsets >= total / 5);
  const [first, last] = steady.length > 1 ? [steady[0], steady.at(-1)] : [samples[0], samples.at(-1)];

  rmSync(state, { recursive: true, force: true });
  await heat.untilGroupIsEmpty();
  await heat.load(asOrgs(stream.slice(-200), copies), ENCODINGS[encoding]);
  const restored = new Running(command);
  const restoring = await heat.watch(restored);
  await restored.stop();
  await heat.admin.disconnect();
  rmSync(state, { recursive: true, force: true });
  return {
    'Signals/s': ((last.offsets - first.offsets) * 1000) / (last.ms - first.ms),
    ...cost,
    'Whole run, s': (samples.at(-1).ms - samples[0].ms) / 1000,
    'Restore, s': (restoring.at(-1).ms - restoring[0].ms) / 1000,
  };
}
