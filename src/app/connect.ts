import { join } from 'node:path';
import { TOPIC_SPECS } from '../../topology/stages.js';
import { EmbeddedLog } from '../runtime/embedded/embedded-log.js';
import type { Environment } from '../runtime/environment.js';
import type { Log } from '../runtime/log.js';
import type { Logger } from '../runtime/logger.js';
import { identifyLog } from '../runtime/stamp.js';
import { StateFolder } from '../runtime/state/state-folder.js';
import { Wire } from '../runtime/wire/wire.js';
import type { Connection } from './options.js';

export type Connected = Pick<Environment, 'log' | 'logId' | 'wire' | 'homes'> & {
  /** Where the query view lies. */
  viewFolder: string;
};

/** Opens the log. Local state is kept by the log's id, so one folder can never mix two logs' state. */
export async function connect(connection: Connection, logger: Logger): Promise<Connected> {
  const wire = await openWire(connection, logger);
  const log = await openLog(connection, logger);
  try {
    if (log instanceof EmbeddedLog) log.files.refuseIfSealed();
    const { id, move } = await identifyLog(log);
    const state = join(connection.data, 'state', id);
    return { log, logId: move?.callsId ?? id, wire, homes: new StateFolder(state), viewFolder: join(state, 'view') };
  } catch (error) {
    await log.close();
    throw error;
  }
}

export async function openWire({ kafka, registry }: Connection, logger: Logger): Promise<Wire> {
  if (!registry) return new Wire();
  return new Wire((await import('../runtime/kafka/registry.js')).openRegistry(registry, kafka?.prefix ?? '', logger));
}

export async function openLog({ data, kafka }: Connection, logger: Logger): Promise<Log> {
  if (!kafka) return new EmbeddedLog(logFolderOf(data));
  return (await import('../runtime/kafka/kafka-log.js')).openKafkaLog(kafka, TOPIC_SPECS, logger);
}

export function logFolderOf(data: string): string {
  return join(data, 'log');
}
