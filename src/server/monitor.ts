import type { StageStatus } from '../app/status.js';
import type { Observation } from '../runtime/environment.js';
import type { Logger } from '../runtime/logger.js';
import { pause } from '../runtime/waiting.js';
import { Metrics } from './metrics.js';

const LOG_PATIENCE_MS = 2000;

/** Hears from a process's tasks, and tells operators through logs, metrics and readiness. */
export class Monitor {
  readonly metrics = new Metrics();
  /** The stage of each task that is restoring. */
  private readonly restoring = new Map<string, string>();

  constructor(private readonly logger: Logger) {}

  readonly observe = (observation: Observation): void => {
    this.metrics.observe(observation);
    if (observation.type === 'committed') return;
    const { stage, partition } = observation;
    const task = `${stage}/${partition}`;
    if (observation.type === 'restoring') {
      if (!this.restoring.has(task)) this.logger.info({ stage, partition, offsets: observation.total }, 'restoring');
      this.restoring.set(task, stage);
      return;
    }
    this.restoring.delete(task);
    if (observation.type === 'stopped') this.logger.info({ stage, partition }, 'task stopped');
    else this.logger.info({ stage, partition, restoreMs: Math.round(observation.restoreMs) }, 'task running');
  };

  /** Why the process is not ready. A spare, whose stages others run, is ready: it must not hold up a rollout. */
  obstacles(statuses: StageStatus[] | null): string[] {
    if (!statuses) return ['the log does not answer'];
    return [
      ...statuses.filter(({ isOwned }) => !isOwned).map(({ stage }) => `${stage} has not started`),
      ...[...new Set(this.restoring.values())].map((stage) => `${stage} is restoring`),
    ];
  }
}

/** Asks the log, and gives null if it fails or is slow. An outage stalls a question, so callers share the open one. */
export function patiently<Answer>(ask: () => Promise<Answer>): () => Promise<Answer | null> {
  let asking: Promise<Answer | null> | undefined;
  return async () => {
    asking ??= ask()
      .catch(() => null)
      .finally(() => (asking = undefined));
    const answered = new AbortController();
    try {
      return await Promise.race([asking, pause(LOG_PATIENCE_MS, answered.signal).then(() => null)]);
    } finally {
      answered.abort();
    }
  };
}
