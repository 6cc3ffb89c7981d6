import { UsageError } from '../errors.js';
import type { TopicSpec } from '../log.js';
import { SECOND_MS } from '../time.js';
import type { Cluster } from './cluster.js';
import { errorType, isTransient } from './failures.js';
import { listOffsets } from './fetch.js';
import { errorFromCode, exchangeOf, type Metadata, unparsed } from './protocol.js';
import { rulesOf, settingsOf, TOMBSTONE_RETENTION } from './topic-settings.js';

const DEFAULT_PARTITIONS = 4;
const DEFAULT_REPLICATION = 3;
const TOPIC_RESOURCE = 2;
const CREATION_TIMEOUT_MS = 30 * SECOND_MS;
const MOST_FAULTS_SHOWN = 10;

export interface Layout {
  partitions: number;
  /** By topic, without the prefix. */
  partitionCounts: Map<string, number>;
  tombstoneRetentionMs: number;
}

/** Checks the topics that exist, then creates the rest. Never alters one: a wrong setting is for its owner to judge. */
export async function ensureTopics(cluster: Cluster, specs: TopicSpec[], metadata: Metadata): Promise<Layout> {
  const { prefix } = cluster.options;
  const counts = countPartitions(metadata);
  const countOf = (spec: TopicSpec) => counts.get(prefix + spec.name);
  const existing = specs.filter(countOf);
  const model = existing.find((spec) => !spec.isBroadcast);
  const partitions = cluster.options.partitions ?? (model && countOf(model)) ?? DEFAULT_PARTITIONS;
  const wanted = (spec: TopicSpec) => (spec.isBroadcast ? 1 : partitions);

  const settings = await readSettings(cluster, existing);
  refuse(
    existing.flatMap((spec) => {
      const name = prefix + spec.name;
      const faults = rulesOf(spec).flatMap((rule) => {
        const actual = settings.get(name)?.get(rule.name);
        // Some hosted brokers hide the settings that they do not let anyone change.
        if (actual === undefined || rule.accepts(actual)) return [];
        return `${name} has ${rule.name}=${actual}, so ${rule.harm}: set ${rule.name}=${rule.value}`;
      });
      if (countOf(spec) === wanted(spec)) return faults;
      const cure = 'state is kept by partition, so use a new --prefix to change the number';
      return [`${name} has ${countOf(spec)} partitions, not ${wanted(spec)}: ${cure}`, ...faults];
    }),
  );

  if (existing.length < specs.length) {
    const replication = cluster.options.replication ?? Math.min(DEFAULT_REPLICATION, metadata.brokers.length);
    const missing = specs.filter((spec) => !countOf(spec));
    await create(cluster, missing, wanted, replication);
    // Another process may have got there first, with other settings.
    const layout = await ensureTopics(cluster, specs, await awaitTopics(cluster));
    // A partition is listed before its leader takes writes, and many producers repeat a whole request that half failed.
    const shards = missing.flatMap((spec) =>
      Array.from({ length: wanted(spec) }, (_, partition) => ({ topic: prefix + spec.name, partition })),
    );
    await cluster.persist(() => listOffsets(cluster, shards, 'end'));
    return layout;
  }
  const retentionsMs = specs
    .filter((spec) => spec.isCompacted)
    .map((spec) => Number(settings.get(prefix + spec.name)?.get(TOMBSTONE_RETENTION) ?? 0));
  const partitionCounts = new Map(specs.map((spec) => [spec.name, wanted(spec)]));
  return { partitions, partitionCounts, tombstoneRetentionMs: Math.min(...retentionsMs) };
}

function countPartitions({ topicMetadata }: Metadata): Map<string, number> {
  refuse(
    topicMetadata
      .filter(({ topicErrorCode }) => topicErrorCode && !isTransient(errorFromCode(topicErrorCode)))
      .map(({ topic, topicErrorCode }) => `${topic}: ${errorFromCode(topicErrorCode).message}`),
  );
  return new Map(topicMetadata.map(({ topic, partitionMetadata }) => [topic, partitionMetadata.length]));
}

async function readSettings(cluster: Cluster, specs: TopicSpec[]): Promise<Map<string, Map<string, string>>> {
  if (specs.length === 0) return new Map();
  const resources = specs.map((spec) => ({
    type: TOPIC_RESOURCE,
    name: cluster.options.prefix + spec.name,
    configNames: rulesOf(spec).map((rule) => rule.name),
  }));
  const described = await cluster.persist(() =>
    cluster.askAny((address) => cluster.send(address, 'DescribeConfigs', { resources })),
  );
  return new Map(
    described.resources.map(({ resourceName, configEntries }) => [
      resourceName,
      new Map(configEntries.map(({ configName, configValue }) => [configName, configValue])),
    ]),
  );
}

async function create(cluster: Cluster, specs: TopicSpec[], wanted: (spec: TopicSpec) => number, replication: number) {
  const topics = specs.map((spec) => ({
    topic: cluster.options.prefix + spec.name,
    numPartitions: wanted(spec),
    replicationFactor: replication,
    configEntries: settingsOf(spec, replication),
  }));
  const fields = { topics, timeout: CREATION_TIMEOUT_MS };
  await cluster.persist(async () => {
    const { topicErrors } = await cluster.askAny((address) =>
      cluster.exchange(address, (versions) => unparsed(exchangeOf(versions, 'CreateTopics', fields)), {
        holdMs: CREATION_TIMEOUT_MS,
      }),
    );
    for (const { topic, errorCode, errorMessage } of topicErrors) {
      const error = errorFromCode(errorCode);
      if (errorCode === 0 || errorType(error) === 'TOPIC_ALREADY_EXISTS') continue;
      if (isTransient(error)) throw error;
      throw new UsageError(`Kafka refused to create ${topic}: ${errorMessage ?? error.message}`);
    }
  });
  cluster.logger.info({ topics: topics.length, replication }, 'created topics');
}

/** A broker's metadata lags the controller that created the topics. */
function awaitTopics(cluster: Cluster): Promise<Metadata> {
  return cluster.persist(async () => {
    const metadata = await cluster.refresh();
    const late = metadata.topicMetadata.find((topic) => topic.topicErrorCode);
    if (late) throw errorFromCode(late.topicErrorCode);
    return metadata;
  });
}

function refuse(faults: string[]): void {
  if (faults.length === 0) return;
  const more = faults.length > MOST_FAULTS_SHOWN ? [`and ${faults.length - MOST_FAULTS_SHOWN} more`] : [];
  throw new UsageError(['these topics cannot be used:', ...faults.slice(0, MOST_FAULTS_SHOWN), ...more].join('\n  '));
}
