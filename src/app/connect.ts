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
export async function connect({ data, kafka, registry }: Connection, logger: Logger): Promise<Connected> {
  const wire = new Wire(
    registry
      ? (await import('../runtime/kafka/registry.js')).openRegistry(registry, kafka?.prefix ?? '', logger)
      : null,
  );
  const log: Log = kafka
    ? await (await import('../runtime/kafka/kafka-log.js')).openKafkaLog(kafka, TOPIC_SPECS, logger)
    : new EmbeddedLog(join(data, 'log'));
  try {
    const logId = await identifyLog(log, wire);
    const state = join(data, 'state', logId);
    return { log, logId, wire, homes: new StateFolder(state), viewFolder: join(state, 'view') };
  } catch (error) {
    await log.close();
    throw error;
  }
}
