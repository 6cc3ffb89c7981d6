import { availableParallelism } from 'node:os';
import { readOrg } from '../events/intake/values.js';
import { DEFAULT_ORG } from '../events/org.js';
import type { Environment, Observation } from '../runtime/environment.js';
import { BadEvent, UsageError } from '../runtime/errors.js';
import { silentLogger } from '../runtime/logger.js';
import { Partitioner } from '../runtime/partitioner.js';
import { Supervisor } from '../runtime/supervisor.js';
import { View } from '../views/view.js';
import { connect } from './connect.js';
import { type Connection, connectionOf, loadConfig, type SluiceOptions } from './options.js';
import { type Outside, performersFor } from './performers.js';
import { Placement } from './placement.js';

/** An open log, with all that operations on it need. */
export interface Session extends Environment, Outside {
  org: string;
  /** Whose config it is, which `forOrg` does not change. */
  configOrg: string;
  /** The org was asked for, not assumed. */
  isOrgNamed: boolean;
  connection: Connection;
  partitioner: Partitioner;
  view: View;
  placement: Placement;
  supervisor: Supervisor;
  /** Each hears every observation for as long as it is in the set. */
  observers: Set<(observation: Observation) => void>;
}

export async function openSession(options: SluiceOptions): Promise<Session> {
  const { env = process.env, now = Date.now, logger = silentLogger, threads = availableParallelism() } = options;
  const org = orgOf(options.org);
  const outside = { ...(await loadConfig(options.config)), org: org.org, env, now, logger };
  const connection = connectionOf(options);
  const { viewFolder, ...connected } = await connect(connection, logger);
  const observers = new Set(options.observe ? [options.observe] : []);
  const observe = (observation: Observation) => {
    for (const observer of observers) observer(observation);
  };
  const environment = { ...connected, performers: performersFor(outside), now, logger, observe };
  const placement = new Placement(connection, environment, threads);
  const supervisor = new Supervisor(connected.log, (stage, run) => placement.launch(stage, run));
  observers.add(({ type }) => type === 'committed' && supervisor.nudge());
  const view = new View(viewFolder, connected.log, connected.wire);
  const partitioner = new Partitioner(connected.log.partitions);
  return {
    ...environment,
    ...outside,
    ...org,
    configOrg: org.org,
    connection,
    partitioner,
    view,
    placement,
    supervisor,
    observers,
  };
}

export async function closeSession({ supervisor, view, log }: Session): Promise<void> {
  await supervisor.stop();
  await view.close();
  await log.close();
}

export function orgOf(name: string | undefined): Pick<Session, 'org' | 'isOrgNamed'> {
  return { org: asUsage(() => readOrg(name, DEFAULT_ORG)), isOrgNamed: name !== undefined };
}

/** What would be a bad row in a file is a wrong call when it is an argument. */
export function asUsage<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof BadEvent ? new UsageError(error.message) : error;
  }
}
