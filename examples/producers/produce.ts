// Publishes one made-up scan and a decision as JSON, in one transaction.
import { Kafka, logLevel, Partitioners } from 'kafkajs';

const { SLUICE_BROKERS = 'localhost:9092', SLUICE_PREFIX = '' } = process.env;
const kafka = new Kafka({ brokers: SLUICE_BROKERS.split(','), logLevel: logLevel.NOTHING });
const producer = kafka.producer({
  transactionalId: `${SLUICE_PREFIX}typescript-scanner`,
  // Sluice cannot read past an open transaction, so let an abandoned one expire soon.
  transactionTimeout: 10_000,
  createPartitioner: Partitioners.DefaultPartitioner,
});

const scan = { source: 'typescript-scanner', cycle: 'c1' };
const key = `default:${scan.source}`;
const events = [
  { topic: 'signals', event: { ...scan, url: 'https://example.com/typescript', title: 'A tracer for event loops' } },
  { topic: 'scan-events', event: { ...scan, type: 'scan-completed' } },
  { topic: 'kill-decisions', event: { type: 'decision', subject: 'acme/typescript', decision: 'KILL' } },
];

await producer.connect();
const transaction = await producer.transaction();
for (const { topic, event } of events) {
  await transaction.send({ topic: SLUICE_PREFIX + topic, messages: [{ key, value: JSON.stringify(event) }] });
}
await transaction.commit();
await producer.disconnect();
