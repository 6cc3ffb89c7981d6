import { describe } from 'vitest';
import { openKafkaLog } from '../../src/runtime/kafka/kafka-log.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { logContract } from '../runtime/log-contract.js';
import { freshKafka, hasKafka } from '../support/kafka.js';
import { TOPICS } from '../support/log.js';

describe.skipIf(!hasKafka)('the Kafka log', () => {
  logContract(async () => {
    const { brokers, prefix } = await freshKafka();
    return () => openKafkaLog({ brokers, prefix, partitions: 2 }, TOPICS, silentLogger);
  });
});
