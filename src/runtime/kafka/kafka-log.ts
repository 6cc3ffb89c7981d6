import { UsageError } from '../errors.js';
import { type Log, MAX_RECORD_BYTES, type TopicSpec, type Write } from '../log.js';
import type { Logger } from '../logger.js';
import { Appender } from './appender.js';
import { Claim } from './claim.js';
import { Cluster } from './cluster.js';
import { Unreachable } from './failures.js';
import { listOffsets } from './fetch.js';
import { Group } from './group.js';
import type { KafkaOptions } from './options.js';
import { KafkaReader } from './reader.js';
import { ensureTopics, type Layout } from './topics.js';
import { trim } from './trim.js';

export type { KafkaOptions } from './options.js';

/** Creates the topics that are missing. A broker that is out of reach now is an error; later it only stalls the log. */
export async function openKafkaLog(options: KafkaOptions, topics: TopicSpec[], logger: Logger): Promise<Log> {
  checkNames(options);
  const names = topics.map((topic) => options.prefix + topic.name);
  const cluster = new Cluster(options, names, logger);
  try {
    return kafkaLog(cluster, topics, await ensureTopics(cluster, topics, await cluster.refresh()));
  } catch (error) {
    cluster.close();
    if (!(error instanceof Unreachable)) throw error;
    throw new UsageError(`cannot reach Kafka (${error.message}): check --brokers, and the TLS and SASL settings`);
  }
}

function checkNames({ brokers, prefix }: KafkaOptions): void {
  if (!/^[\w.-]{0,200}$/.test(prefix)) {
    throw new UsageError('--prefix may hold up to 200 letters, digits, dots, hyphens and underscores');
  }
  const isAddress = (broker: string) => Number(/^(?:[\w.-]+|\[[\da-f:]+\]):(\d+)$/i.exec(broker)?.[1]) < 2 ** 16;
  // The value is not repeated: a URL given here could hold a password.
  if (brokers.length === 0 || !brokers.every(isAddress)) {
    throw new UsageError('--brokers takes host:port, or several with commas between, such as localhost:9092');
  }
}

function kafkaLog(cluster: Cluster, specs: TopicSpec[], layout: Layout): Log {
  const { prefix } = cluster.options;
  const compacted = new Set(specs.filter((spec) => spec.isCompacted).map((spec) => prefix + spec.name));
  const appender = new Appender(cluster);
  const groupOf = (stage: string) => new Group(cluster, layout, stage);
  const countOf = (topic: string) => {
    const count = layout.partitionCounts.get(topic);
    if (count === undefined) throw new Error(`the log has no topic ${topic}`);
    return count;
  };
  // Appends share transactions, so one that Kafka would refuse must not get as far as the others.
  const check = ({ topic, partition, records }: Write) => {
    if (partition >= countOf(topic)) throw new Error(`${topic} has no partition ${partition}`);
    if (records.some(({ key, value }) => Buffer.byteLength(key ?? '') + (value?.length ?? 0) > MAX_RECORD_BYTES)) {
      throw new Error(`a record for ${topic} is larger than ${MAX_RECORD_BYTES} bytes`);
    }
  };

  return {
    partitions: layout.partitions,
    tombstoneRetentionMs: layout.tombstoneRetentionMs,
    async ends(topics) {
      const unique = [...new Set(topics)];
      const shards = unique.flatMap((topic) =>
        Array.from({ length: countOf(topic) }, (_, partition) => ({ topic: prefix + topic, partition })),
      );
      const ends = await cluster.persist(() => listOffsets(cluster, shards, 'end'));
      return Object.fromEntries(unique.map((topic) => [topic, ends.splice(0, countOf(topic))]));
    },
    reader: () => new KafkaReader(cluster, compacted),
    async append(writes) {
      writes.forEach(check);
      return appender.append(writes);
    },
    claim: (stage, options) => new Claim(groupOf(stage), options).leases(),
    settled: (stage) => groupOf(stage).settled(),
    isOwned: async (stage) => (await groupOf(stage).clientIds()).length > 0,
    trim: (cursors, beforeMs) => trim(cluster, cursors, beforeMs),
    close: async () => cluster.close(),
  };
}
