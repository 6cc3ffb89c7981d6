import { randomBytes } from 'node:crypto';
import { UsageError } from './errors.js';
import type { Log } from './log.js';
import { readTopic } from './read-topic.js';
import { format } from './system-topics.js';
import { codecOf } from './wire/codec.js';
import type { Wire } from './wire/wire.js';

/** The format of topics, changelogs and the embedded log's files. Raising it needs a migration. */
export const FORMAT_VERSION = 1;

export function refuseNewerFormat(version: number, what: string): void {
  if (version <= FORMAT_VERSION) return;
  throw new UsageError(`${what} has format ${version}, and this release reads up to ${FORMAT_VERSION}: upgrade Sluice`);
}

/** Checks a log's format, and gives its id. A new log is stamped first; if two processes race, the first stamp wins. */
export async function identifyLog(log: Log, wire: Wire): Promise<string> {
  for (;;) {
    let id: string | undefined;
    for await (const stamps of readTopic({ log, wire }, format, { patienceMs: Number.POSITIVE_INFINITY })) {
      for (const { event } of stamps) refuseNewerFormat(event.formatVersion, 'the log');
      id ??= stamps[0]?.event.id;
    }
    if (id) return id;
    const value = codecOf(format.definition).encode({
      id: randomBytes(6).toString('hex'),
      formatVersion: FORMAT_VERSION,
    });
    await log.append([{ topic: format.name, partition: 0, records: [{ key: null, value }] }]);
  }
}
