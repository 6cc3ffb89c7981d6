import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/runtime/errors.js';
import { settingsOf } from '../../src/runtime/kafka/topic-settings.js';
import { freePorts } from '../support/kafka/java.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { openLog, outsider } from '../support/kafka-log.js';
import { TOPICS } from '../support/log.js';

it('names a broker that is out of reach', async () => {
  const [port] = await freePorts(1);
  const opening = openLog({ brokers: [`127.0.0.1:${port}`], prefix: '' });
  await expect(opening).rejects.toThrow(UsageError);
  await expect(opening).rejects.toThrow(new RegExp(`127.0.0.1:${port}.*ECONNREFUSED`));
});

it.each([
  [{ brokers: ['nameless'], prefix: '' }, '--brokers takes host:port'],
  [{ brokers: ['127.0.0.1:99999'], prefix: '' }, '--brokers takes host:port'],
  [{ brokers: [], prefix: '' }, '--brokers takes host:port'],
  [{ brokers: [], prefix: 'a b' }, '--prefix may hold'],
])('refuses %j', async (options, message) => {
  await expect(openLog(options)).rejects.toThrow(message);
});

describe.skipIf(!hasKafka)('topics on Kafka', () => {
  it('creates them once when several processes start together, and later takes their partition count', async () => {
    const kafka = await freshKafka();
    await Promise.all([1, 2, 3].map(() => openLog({ ...kafka, partitions: 3 })));
    const log = await openLog(kafka);
    expect(await log.ends(['changes', 'all'])).toEqual({ changes: [0, 0, 0], all: [0] });
    await expect(openLog({ ...kafka, partitions: 5 })).rejects.toThrow(`${kafka.prefix}in has 3 partitions, not 5`);
  });

  it('passes over a listed broker that is down', async () => {
    const { brokers, prefix } = await freshKafka();
    const [port] = await freePorts(1);
    expect((await openLog({ brokers: [`127.0.0.1:${port}`, ...brokers], prefix })).partitions).toBe(4);
  });

  it("gives the broker's reason when it cannot replicate", async () => {
    await expect(openLog({ ...(await freshKafka()), replication: 99 })).rejects.toThrow(/refused to create.*99/);
  });

  it.each([
    ['in', 'retention.ms', '604800000'],
    ['in', 'retention.bytes', '1000000'],
    ['in', 'cleanup.policy', 'compact'],
    ['in', 'message.timestamp.type', 'CreateTime'],
    ['in', 'max.message.bytes', '1048588'],
    ['in', 'unclean.leader.election.enable', 'true'],
    ['changes', 'cleanup.policy', 'compact,delete'],
    ['changes', 'delete.retention.ms', '1000'],
  ])('refuses %s with %s=%s, and creates nothing', async (name, setting, value) => {
    const kafka = await freshKafka();
    const topic = kafka.prefix + name;
    const others = settingsOf(
      TOPICS.find((spec) => spec.name === name),
      1,
    ).filter((entry) => entry.name !== setting);
    const admin = await outsider(kafka.brokers).admin();
    await admin.createTopics({
      topics: [{ topic, configEntries: [...others, { name: setting, value }] }],
      waitForLeaders: false,
    });
    const listed = async () => (await admin.listTopics()).filter((each) => each.startsWith(kafka.prefix));
    await expect.poll(listed).toEqual([topic]);
    await expect(openLog(kafka)).rejects.toThrow(`${topic} has ${setting}=${value}, so`);
    expect(await listed()).toEqual([topic]);
  });

  it('refuses a topic that has gained partitions', async () => {
    const kafka = await freshKafka();
    await openLog(kafka);
    const admin = await outsider(kafka.brokers).admin();
    await admin.createPartitions({ topicPartitions: [{ topic: `${kafka.prefix}all`, count: 2 }] });
    await expect.poll(() => openLog(kafka).catch(String)).toContain('all has 2 partitions, not 1');
  });
});
