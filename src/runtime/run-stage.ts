import type { Environment } from './environment.js';
import { UsageError } from './errors.js';
import type { ClaimOptions, Lease } from './log.js';
import type { Stage } from './stage.js';
import { StoreFailed } from './state/stores.js';
import { LeaseLost } from './task/committer.js';
import { runTask } from './task/run-task.js';
import { backoffMs, pause } from './waiting.js';

export type RunOptions = Pick<ClaimOptions, 'stop' | 'isStandby'>;

/** A task that ran this long before it lost its lease was healthy. */
const HEALTHY_MS = 5000;
/** A store that fails again and again, each time it is built anew, is on a broken disk. */
const MOST_REBUILDS = 3;

/** Runs every partition of the stage that the log gives this process, until stopped or until one fails for good. */
export async function runStage(stage: Stage, environment: Environment, options: RunOptions): Promise<void> {
  const { log, homes, logger } = environment;
  const failure = new AbortController();
  const stop = AbortSignal.any([options.stop, failure.signal]);
  const partitions = Array.from({ length: log.partitions }, (_, partition) => partition);
  const warmPartitions = partitions.filter((partition) => homes.has(stage.name, partition));
  const inputs = stage.inputs.filter(({ topic }) => !topic.isBroadcast).map(({ topic }) => topic.name);
  const losses = partitions.map(() => 0);

  async function hold(lease: Lease): Promise<void> {
    const { partition } = lease;
    const startedMs = performance.now();
    try {
      await runTask(stage, lease, environment);
    } catch (error) {
      const inARow = performance.now() - startedMs > HEALTHY_MS ? 0 : (losses[partition] ?? 0);
      if (error instanceof LeaseLost || (error instanceof StoreFailed && inARow < MOST_REBUILDS)) {
        const what = error instanceof LeaseLost ? 'a commit' : 'a local store';
        logger.warn({ stage: stage.name, partition, cause: error.message }, `${what} failed: restoring the task`);
        losses[partition] = inARow + 1;
        await pause(backoffMs(inARow, 10, HEALTHY_MS), lease.revoked);
      } else {
        failure.abort(error instanceof StoreFailed ? new UsageError(error.message) : error);
      }
    } finally {
      await lease.release();
    }
  }

  for await (const lease of log.claim(stage.name, { stop, isStandby: options.isStandby, warmPartitions, inputs })) {
    hold(lease).catch((error) => failure.abort(error));
  }
  failure.signal.throwIfAborted();
}
