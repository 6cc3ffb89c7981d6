import type { Log } from './log.js';
import type { Logger } from './logger.js';
import type { StoreHomes } from './state/state-folder.js';
import type { Count } from './system-topics.js';
import type { Wire } from './wire/wire.js';

export interface CallContext {
  /** The same on every attempt at this call, and on no other call of any log: fit for an idempotency key. */
  id: string;
  /** Aborted when the call is abandoned, or when the task ends: whoever runs it next then makes the call again. */
  stop: AbortSignal;
}

/**
 * Makes one service's calls. A failure that the stage should act on is an answer like any other. Throwing means an
 * outage: the call is made again, later and later, and what caused it stays unsettled.
 */
export type Performer = (request: unknown, context: CallContext) => Promise<unknown>;

/** What tasks report about themselves, for progress bars and metrics. Plain data, so it crosses threads. */
export type Observation = { stage: string; partition: number } & (
  | { type: 'restoring'; done: number; total: number }
  | { type: 'running'; restoreMs: number }
  | { type: 'committed'; commitMs: number; records: number; lag: number; counts: Count[] }
  | { type: 'stopped' }
);

/** All that a stage needs from the world. */
export interface Environment {
  log: Log;
  /** Sets this log's calls apart from any other's. It outlives a move to Kafka. */
  logId: string;
  wire: Wire;
  homes: StoreHomes;
  /** By service name. */
  performers: Record<string, Performer>;
  logger: Logger;
  /** The time of answers. */
  now(): number;
  observe(observation: Observation): void;
}
