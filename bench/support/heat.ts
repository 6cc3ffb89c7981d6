import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { readSignal } from '../../src/events/intake/index.js';
import { openKafkaLog } from '../../src/runtime/kafka/kafka-log.js';
import { silentLogger } from '../../src/runtime/logger.js';
import { Partitioner } from '../../src/runtime/partitioner.js';
import { codecOf } from '../../src/runtime/wire/codec.js';
import { signals } from '../../topology/topics.js';
import type { Running } from './processes.js';
import type { Observation } from './stream.js';

export const PARTITIONS = 4;
const PATIENCE_MS = 180_000;
const RECORDS_AT_A_TIME = 2000;

export const ENCODINGS = {
  json: (signal: Observation) => Buffer.from(JSON.stringify(signal)),
  avro: (signal: Observation) => codecOf(signals.definition).encode(readSignal(signal, Date.now())),
};

/** One entrant's input topic and consumer group, as seen from outside. */
export class Heat {
  readonly topic: string;
  /** Where the input ends, over all partitions. */
  private end = 0;
  readonly admin: kafkajs.Admin;

  constructor(
    private readonly brokers: string[],
    private readonly prefix: string,
    private readonly group: string,
  ) {
    this.topic = prefix + signals.name;
    this.admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  }

  /** Writes as an outside producer would: keyed, and in no transaction. */
  async load(input: Iterable<Observation>, encode: (signal: Observation) => Buffer): Promise<void> {
    const log = await openKafkaLog(
      { brokers: this.brokers, prefix: this.prefix, partitions: PARTITIONS },
      [signals],
      silentLogger,
    );
    const partitioner = new Partitioner(PARTITIONS);
    const waiting = Array.from({ length: PARTITIONS }, () => []);
    const send = (partition: number) =>
      log.append([{ topic: signals.name, partition, records: waiting[partition].splice(0) }]);
    for (const signal of input) {
      const key = `${signal.org}:${signal.source}`;
      const partition = partitioner.of(key);
      if (waiting[partition].push({ key, value: encode(signal) }) === RECORDS_AT_A_TIME) await send(partition);
    }
    for (const [partition, records] of waiting.entries()) if (records.length > 0) await send(partition);
    this.end = (await log.ends([signals.name]))[signals.name].reduce((sum, end) => sum + end);
    await log.close();
  }

  /** Each change of the committed offsets, until they reach the input's end. */
  async watch(entrant: Running): Promise<{ ms: number; offsets: number }[]> {
    const samples = [{ ms: performance.now(), offsets: await this.committed() }];
    while (samples.at(-1).offsets < this.end) {
      entrant.checkAlive();
      if (performance.now() - samples.at(-1).ms > PATIENCE_MS)
        throw new Error(`${this.group} is stuck:\n${entrant.output}`);
      await sleep(100);
      const offsets = await this.committed();
      if (offsets !== samples.at(-1).offsets) samples.push({ ms: performance.now(), offsets });
    }
    return samples;
  }

  /** A member that is gone still holds its partitions until its session ends. That is no part of a restore. */
  async untilGroupIsEmpty(): Promise<void> {
    while ((await this.admin.describeGroups([this.group])).groups[0].members.length > 0) await sleep(250);
  }

  private async committed(): Promise<number> {
    const [{ partitions }] = await this.admin.fetchOffsets({ groupId: this.group, topics: [this.topic] });
    return partitions.reduce((sum, { offset }) => sum + Math.max(0, Number(offset)), 0);
  }
}
