import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { STAGES, TOPIC_SPECS, TOPICS } from '../../topology/stages.js';
import { backUpLog, type Copy, restoreLog } from '../runtime/embedded/backup.js';
import { EmbeddedLog } from '../runtime/embedded/embedded-log.js';
import { moveLog } from '../runtime/embedded/move.js';
import type { MovedTopic } from '../runtime/embedded/topic-copy.js';
import { UsageError } from '../runtime/errors.js';
import type { TopicSpec } from '../runtime/log.js';
import { silentLogger } from '../runtime/logger.js';
import { newLogId, readStamp } from '../runtime/stamp.js';
import { format } from '../runtime/system-topics.js';
import { codecOf } from '../runtime/wire/codec.js';
import type { Wire } from '../runtime/wire/wire.js';
import { logFolderOf, openLog, openWire } from './connect.js';
import { connectionOf, type SluiceOptions } from './options.js';
import type { Progress } from './publish.js';

// These work on a data folder as a whole, so they take no open Sluice.

export type { Copy };

export interface Migration {
  /** How many records Kafka now holds. */
  records: number;
  /** The options that every command needs from now on. */
  options: string;
}

/** Copies the embedded log into a new folder, as it stands at one moment. Sluice may be running meanwhile. */
export async function backUp(folder: string, options: SluiceOptions = {}): Promise<Copy> {
  return backUpLog(embeddedOnly(options), resolve(folder));
}

/** Brings a backup back, into a data folder that has no log. Local state is rebuilt from it as it is needed. */
export async function restoreBackup(folder: string, options: SluiceOptions = {}): Promise<Copy> {
  return restoreLog(resolve(folder), embeddedOnly(options));
}

/** Moves the embedded log in `data` to `kafka`, with one partition a topic. After a crash, call it again. */
export async function migrate(options: SluiceOptions, onProgress?: (progress: Progress) => void): Promise<Migration> {
  const { kafka, ...connection } = connectionOf(options);
  const { logger = silentLogger } = options;
  const folder = logFolderOf(connection.data);
  if (!kafka) throw new UsageError('name the Kafka cluster to move to, with --brokers');
  if (!existsSync(folder)) throw new UsageError(`there is no log in ${folder} to move: check --data`);
  const to = `--brokers ${kafka.brokers.join()}${kafka.prefix && ` --prefix ${kafka.prefix}`}`;
  const toKafka = { ...connection, kafka: { ...kafka, partitions: 1 } };
  const stages = STAGES.map(({ name }) => name);

  const source = new EmbeddedLog(folder);
  const unlock = source.lockStages(stages);
  try {
    // A call that was made here after the seal could not be recorded, and would be made again.
    if (!unlock) throw new UsageError(`Sluice is running on ${connection.data}: stop it before the move`);
    const wire = await openWire(toKafka, logger);
    const target = await openLog(toKafka, logger);
    try {
      await wire.prepareToWrite(TOPICS);
      const records = await moveLog({
        source: source.files,
        callsId: (await readStamp(source))?.id ?? newLogId(),
        target,
        to,
        stages,
        topics: TOPIC_SPECS.filter((spec) => spec !== format).map((spec) => movedTopic(spec, wire)),
        onProgress: (done, total) => onProgress?.({ phase: 'reading', done, total }),
      });
      return { records, options: to };
    } finally {
      await target.close();
    }
  } finally {
    unlock?.();
    await source.close();
  }
}

function movedTopic(spec: TopicSpec, wire: Wire): MovedTopic {
  const isInput = STAGES.some(({ inputs }) => inputs.some(({ topic }) => topic === spec));
  const moved = { ...spec, isInput, convert: (value: Buffer) => value };
  const topic = TOPICS.find((each) => each === spec);
  if (!topic?.isPublic) return moved;
  // With a registry, outside readers expect its header. The bytes behind it are the same.
  const [own, wanted] = [codecOf(topic.definition).header, wire.headerOf(topic)];
  const convert = (value: Buffer) =>
    own.equals(value.subarray(0, own.length)) ? Buffer.concat([wanted, value.subarray(own.length)]) : value;
  return own.equals(wanted) ? moved : { ...moved, convert };
}

function embeddedOnly(options: SluiceOptions): string {
  const { data, kafka } = connectionOf(options);
  if (kafka)
    throw new UsageError('backups are of the embedded log: leave out --brokers, and let Kafka keep its replicas');
  return logFolderOf(data);
}
