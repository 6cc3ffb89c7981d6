import { Kafka, logLevel } from 'kafkajs';
import { onTestFinished } from 'vitest';
import { type KafkaOptions, openKafkaLog } from '../../src/runtime/kafka/kafka-log.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { TOPICS } from './log.js';

process.env.KAFKAJS_NO_PARTITIONER_WARNING = '1';

export async function openLog(options: KafkaOptions, logger = silentLogger) {
  const log = await openKafkaLog(options, TOPICS, logger);
  onTestFinished(() => log.close());
  return log;
}

/** Stock kafkajs, standing for other people's programs. */
export function outsider(brokers: string[]) {
  const kafka = new Kafka({
    brokers,
    logLevel: logLevel.NOTHING,
    connectionTimeout: 10_000,
    retry: { retries: 12, initialRetryTime: 20, maxRetryTime: 1000 },
  });
  const connected = async (client) => {
    await client.connect();
    onTestFinished(() => client.disconnect());
    return client;
  };
  return {
    admin: () => connected(kafka.admin()),
    producer: (transactionalId?: string) =>
      connected(kafka.producer({ transactionalId, transactionTimeout: 600_000, retry: { retries: 12 } })),
    consumer: (groupId: string) => connected(kafka.consumer({ groupId, maxWaitTimeInMs: 100 })),
  };
}
