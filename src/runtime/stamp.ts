import { randomBytes } from 'node:crypto';
import { UsageError } from './errors.js';
import type { Log } from './log.js';
import { readTopic } from './read-topic.js';
import { format, type Stamp } from './system-topics.js';
import { codecOf, UnknownSchema } from './wire/codec.js';
import { Wire } from './wire/wire.js';

/** The format of topics, changelogs and the embedded log's files. Raising it needs a migration. */
export const FORMAT_VERSION = 1;

export function refuseNewerFormat(version: number, what: string): void {
  if (version <= FORMAT_VERSION) return;
  throw new UsageError(`${what} has format ${version}, and this release reads up to ${FORMAT_VERSION}: upgrade Sluice`);
}

export function newLogId(): string {
  return randomBytes(6).toString('hex');
}

/** Checks a log's format, and gives its stamp. A new log is stamped first. */
export async function identifyLog(log: Log): Promise<Stamp> {
  for (;;) {
    const stamp = await readStamp(log);
    if (stamp?.move?.isDone === false)
      throw new UsageError('a move to this log has not finished: run the same sluice migrate again');
    if (stamp) return stamp;
    await appendStamp(log, { id: newLogId(), move: null });
  }
}

/** If two processes raced to stamp a log, the first won. A move into it overrules what came before. */
export async function readStamp(log: Log): Promise<Stamp | undefined> {
  let stamp: Stamp | undefined;
  try {
    for await (const stamps of readTopic({ log, wire: new Wire() }, format, { patienceMs: Number.POSITIVE_INFINITY })) {
      for (const { event } of stamps) {
        refuseNewerFormat(event.formatVersion, 'the log');
        if (!stamp || event.move) stamp = event;
      }
    }
  } catch (error) {
    throw error instanceof UnknownSchema
      ? new UsageError('a newer release has written the log: upgrade Sluice')
      : error;
  }
  return stamp;
}

export async function appendStamp(log: Log, stamp: Omit<Stamp, 'formatVersion'>): Promise<void> {
  const value = codecOf(format.definition).encode({ ...stamp, formatVersion: FORMAT_VERSION });
  await log.append([{ topic: format.name, partition: 0, records: [{ key: null, value }] }]);
}
